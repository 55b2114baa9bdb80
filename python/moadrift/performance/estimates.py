"""Corrects a metric's label-free value by the labels, into an estimate with an interval."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri

from moadrift.core.contract import Floats
from moadrift.performance import tracking
from moadrift.performance.metrics import Metric
from moadrift.performance.selection import label_rates
from moadrift.performance.tally import (
    ACTUAL,
    CELLS,
    EXPECTED,
    EXPECTED_OF_LABELLED,
    LABELLED,
    ROWS,
    SQUARES,
)
from moadrift.performance.tracking import ERRORS, WIDTHS

LEVEL = 0.95
DRAWS = 1000
SHARES = (np.arange(DRAWS) + 0.5) / DRAWS
NORMAL = ndtri(SHARES)
# A label stands for at most this many times as many rows as the average one does.
MOST_WEIGHT = 20
# The spread of the error among rows of a kind that is never labelled.
UNSEEN_SPREAD = 1.0
# Real losses have longer tails than the gamma law, which made intervals this much too narrow.
LOSS_WIDENING = 1.2
PRIOR_LABELS = 30
TINY = 1e-6


class Estimates(NamedTuple):
    """A value for each period; NaN where the metric is undefined."""

    estimate: Floats
    low: Floats
    high: Floats
    label_free: Floats
    covered: Floats
    """The share of rows that are of a kind which gets labels."""
    lasting: Floats
    """Draws of what the metric would be over many such rows, free of this period's luck."""


def estimates(
    metric: Metric, tallies: Floats, reference: Floats, positive: int | None = None
) -> Estimates:
    """Estimates a metric in consecutive periods. Each one's labels also inform its neighbours.

    With no label at all, the interval holds only while the model stays calibrated.

    Args:
        tallies: One for each period.
        reference: The reference's tally.
        positive: The positive one of two classes.

    Examples:
        >>> from moadrift.performance.metrics import METRICS
        >>> from moadrift.performance.outcomes import Classification, Outputs
        >>> predictions, periods = np.arange(2000.0) % 2, np.arange(2000) // 1000
        >>> labels = np.where(np.arange(2000) % 5, predictions, 1 - predictions)
        >>> outcomes = Classification(Outputs(predictions, labels), classes=2)
        >>> [reference] = outcomes.tally(Outputs(predictions, labels), 0 * periods, 1)
        >>> labels[1000:] = np.nan
        >>> tallies = outcomes.tally(Outputs(predictions, labels), periods, 2)
        >>> estimates(METRICS["accuracy"], tallies, reference).estimate.round(2)
        array([0.8, 0.8])
    """
    random = np.random.default_rng(0)
    with np.errstate(invalid="ignore", divide="ignore"):
        parts = [
            _part(metric, tallies[:, :, chosen], reference[None, :, chosen], random)
            for chosen in metric.outcomes(positive, reference.shape[1])
        ]
        draws, *others = (_mean_of_known(np.array(each)) for each in zip(*parts))
    low, middle, high = np.quantile(draws, [(1 - LEVEL) / 2, 0.5, (1 + LEVEL) / 2], axis=1)
    return Estimates(middle, low, high, *others)


class _Evidence:
    """What each period's labels say of the label-free value's error."""

    def __init__(self, metric: Metric, tallies: Floats, dispersion: float) -> None:
        self.metric, self.dispersion = metric, dispersion
        rows, labelled = tallies[:, ROWS], tallies[:, LABELLED]
        self.label_free, self.size = self._read(rows, tallies[:, EXPECTED])
        mass = metric.ratio(rows, tallies[:, EXPECTED])[1]
        mass = mass / _total(mass)[:, None, None, None]

        rates = label_rates(rows, labelled)
        least = _total(mass * rates)[:, None, None, None] / MOST_WEIGHT
        weights = np.nan_to_num(1 / np.maximum(rates, least), posinf=0)
        reach = mass * rates * weights
        usual_weight = _total(reach * weights) / _total(reach)
        pooled = np.nansum(_total(reach) * _total(labelled)) / max(1, labelled.sum())
        self.covered = np.where(_total(labelled) > 0, np.nan_to_num(_total(reach)), pooled)

        # The labels are compared with what was expected of those very rows.
        expected = self._read(weights * labelled, weights * tallies[:, EXPECTED_OF_LABELLED])[0]
        actual, trials = self._read(weights * labelled, weights * tallies[:, ACTUAL])
        self.trials = np.nan_to_num(trials / usual_weight)
        self.offset, self.actual = np.nan_to_num(self.link(expected)), np.nan_to_num(actual)
        self.known = np.nan_to_num(np.minimum(1, self.covered / usual_weight)) * (trials > 0)
        self.exact = self._read(labelled, tallies[:, ACTUAL])[0]
        self.complete = _total(mass * (rows > labelled)) == 0
        self.complete |= _total(rows - labelled) == 0

    def _read(self, rows: Floats, outcomes: Floats) -> tuple[Floats, Floats]:
        above, below = map(_total, self.metric.ratio(rows, outcomes))
        return above / below, below / self.dispersion

    def link(self, values: Floats) -> Floats:
        if self.metric.is_error:
            return np.log(np.maximum(values, 1e-300))
        return logit(np.clip(values, TINY, 1 - TINY))

    def value(self, linked: Floats) -> Floats:
        return np.exp(linked) if self.metric.is_error else expit(linked)

    def variance(self, values: Floats) -> Floats:
        """Gives the variance of one trial with this mean."""
        return values**2 if self.metric.is_error else values * (1 - values)

    def likelihoods(self, errors: Floats, trials: Floats) -> Floats:
        """Binomial for a share and gamma for a loss, with a line for each period."""
        linked, actual = self.offset[:, None] + errors, self.actual[:, None]
        if self.metric.is_error:
            logs = -linked - np.exp(self.link(actual) - linked)
        else:
            logs = actual * linked - np.logaddexp(0, linked)
        logs *= trials[:, None]
        return np.exp(logs - logs.max(axis=1, keepdims=True))

    @property
    def peak(self) -> tuple[Floats, Floats]:
        """The error that the labels show, and its standard deviation."""
        information = self.trials * (1 if self.metric.is_error else self.variance(self.actual))
        return self.link(self.actual) - self.offset, 1 / np.sqrt(np.maximum(information, 1))

    def coarse_likelihoods(self) -> Floats:
        """Gives those of the chain's errors, blunted so that no peak falls between two."""
        centre, spread = self.peak
        blunting = np.minimum(1, 2 * spread / np.interp(centre, ERRORS, WIDTHS)) ** 2
        return self.likelihoods(ERRORS, self.trials * blunting)

    def drawn_errors(self, priors: Floats) -> Floats:
        """Gives evenly spaced quantiles of each period's error, from its prior and its labels."""
        centre, spread = self.peak
        near = centre[:, None] + spread[:, None] * np.linspace(-6, 6, 49)
        errors = np.sort(np.c_[np.tile(ERRORS, (len(near), 1)), near])
        drawn = np.empty((len(near), DRAWS))
        for period, likelihood in enumerate(self.likelihoods(errors, self.trials)):
            own = errors[period]
            prior = np.interp(own, ERRORS, np.log(priors[period] / WIDTHS + 1e-300))
            density = np.exp(prior) * likelihood
            if not self.trials[period]:
                density[np.abs(own) > ERRORS[-1]] = 0
            below = np.r_[0, np.cumsum((density[1:] + density[:-1]) * np.diff(own))]
            drawn[period] = np.interp(SHARES * below[-1], below, own)
        return drawn


def _part(
    metric: Metric, tallies: Floats, reference: Floats, random: np.random.Generator
) -> list[Floats]:
    """Gives draws of one ratio for each period, and then the last three of `Estimates`."""
    usual = _dispersion(reference) if metric.is_error else 1.0
    dispersion = _dispersion(tallies, usual) if metric.is_error else 1.0
    before, now = (_Evidence(metric, each, dispersion) for each in (reference, tallies))
    first = tracking.start(before.coarse_likelihoods()[0])
    order = random.permutation(DRAWS)
    if now.trials.any():
        errors = now.drawn_errors(tracking.priors(first, now.coarse_likelihoods()))
        if metric.is_error:
            errors += (LOSS_WIDENING - 1) * (errors - errors[:, [DRAWS // 2]])
        covered = now.covered[:, None]
        # What no label shows is drawn alike for every class, since it may hit them all.
        errors = covered * errors[:, order] + (1 - covered) * UNSEEN_SPREAD * NORMAL
    else:
        errors = before.drawn_errors(tracking.start(np.ones(len(ERRORS)))[None])[:, order]
    centre, known = now.link(now.label_free)[:, None], now.known[:, None]
    rate = now.value(centre + errors)
    # The period's own rows scatter about that rate, and the labelled ones are known.
    size = now.size[:, None] * min(1, dispersion / usual)  # few labels miss the largest losses
    scatter = np.sqrt(now.variance(rate) / size) * random.permutation(NORMAL)
    labelled = np.where(known > 0, known * now.value(centre + now.peak[0][:, None]), 0)
    draws = labelled + (1 - known) * rate + np.sqrt(1 - known) * scatter
    draws[now.complete] = now.exact[now.complete, None]
    # Which rows came is luck too, and accounts for less than half of the variance.
    lasting = rate + scatter / np.sqrt(2)
    found = [draws, now.label_free, lasting]
    found = [metric.finish(np.clip(x, 0, None if metric.is_error else 1)) for x in found]
    found.insert(2, now.covered)
    shown = tallies[:, ACTUAL].any() or reference[:, ACTUAL].any() or tallies[:, ROWS, :, -1].any()
    for each in found:  # a class that no label or prediction has shown is none
        each[np.isnan(draws[:, 0]) | (not shown)] = np.nan
    return found


def _dispersion(tallies: Floats, prior: float = 1.0) -> float:
    """Gives the variance of a loss about what was expected of it, over its squared mean."""
    count, expected, actual = (tallies[:, x] for x in (LABELLED, EXPECTED_OF_LABELLED, ACTUAL))
    scale = (_total(actual) / _total(expected))[:, None, None, None]
    fitted = np.nan_to_num(scale * expected / count)
    residuals = _total(tallies[:, SQUARES] - 2 * fitted * actual + count * fitted**2)
    relative = np.nan_to_num(residuals * (_total(count) / _total(actual)) ** 2)
    freedom = np.maximum(0, _total(count) - 1).sum()
    return max(TINY, (relative.sum() + PRIOR_LABELS * prior) / (freedom + PRIOR_LABELS))


def _total(cells: Floats) -> Floats:
    return cells.sum(axis=CELLS)


def _mean_of_known(parts: Floats) -> Floats:
    return np.nansum(parts, axis=0) / (~np.isnan(parts)).sum(axis=0)
