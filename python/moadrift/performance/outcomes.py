"""Learns from a reference what to expect of an unlabelled row, and tallies rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.performance.tally import STRATA, SUMS, Outputs, bin_edges, summed

# A probability is believed as much as this many labelled rows, which decides where there are none.
PRIOR_ROWS, PRIOR_POINTS = 10, 41
LEAST_PROBABILITY = 1e-9
MOST_ROWS, MOST_VALUES = 50_000, 1_000_000


class Classification:
    """Calibrates each class's score, apart for the rows where that class was predicted.

    More than two classes first get temperature scaling, which one class's curve cannot mimic.
    Classes that the reference lacks share one more outcome, the last.

    Args:
        reference: Rows that the model was not trained on. With no labels, scores are believed.
        classes: The number of classes.
        bins: A multiple of 16. Only ROC AUC gains from more.
    """

    def __init__(self, reference: Outputs, classes: int, bins: int = STRATA) -> None:
        self.classes, self.bins = classes, bins
        self.shape = SUMS, classes + 1, 2, bins
        self.power = _best_power(reference) if classes > 2 else 1.0
        self.curves: list[list[Floats]] = []
        self.edges: list[Floats] = []
        self.usual: list[Floats] = []
        """Stands in for a missing score, in each half."""
        tempered = self._tempered(reference)
        for code in range(classes + 1):
            predicted, scores, actual = self._against_rest(tempered, code)
            scored = ~np.isnan(scores)
            halves = [scores[scored & (predicted == half)] for half in (0, 1)]
            usual = np.array([np.median(x) if len(x) else half for half, x in enumerate(halves)])
            scores = np.where(scored, scores, usual[predicted])
            is_probability = scores.min() >= 0 and scores.max() <= 1
            low, high = (0, 1) if is_probability else (scores.min(), scores.max())
            prior = np.linspace(low, high, PRIOR_POINTS)
            known = [(predicted == half) & ~np.isnan(actual) for half in (0, 1)]
            self.curves.append([_calibration(scores[x], actual[x], prior) for x in known])
            self.usual.append(usual)
            self.edges.append(bin_edges(self._filled(reference, code)[1], bins))

    def tally(self, outputs: Outputs, groups: Ints, count: int) -> Floats:
        """Gives a tally for each of `count` groups, such as periods."""
        tallies, tempered = np.zeros((count, *self.shape)), self._tempered(outputs)
        for code, curves in enumerate(self.curves):
            predicted, scores, actual = self._filled(tempered, code)
            expected = np.where(predicted, *(np.interp(scores, *each) for each in curves[::-1]))
            if tempered is not outputs:  # the bins keep the order of the scores as logged
                scores = self._filled(outputs, code)[1]
            cells = (2 * groups + predicted) * self.bins + self.edges[code].searchsorted(scores)
            sums = summed(cells, count * 2 * self.bins, expected, actual)
            tallies[:, :, code] = sums.reshape(SUMS, count, 2, -1).swapaxes(0, 1)
        return tallies

    def _tempered(self, outputs: Outputs) -> Outputs:
        if self.power == 1 or outputs.scores is None:
            return outputs
        return outputs._replace(scores=_raised(outputs.scores, self.power))

    def _filled(self, outputs: Outputs, code: int) -> tuple[Ints, Floats, Floats]:
        predicted, scores, actual = self._against_rest(outputs, code)
        return predicted, np.where(np.isnan(scores), self.usual[code][predicted], scores), actual

    def _against_rest(self, outputs: Outputs, code: int) -> tuple[Ints, Floats, Floats]:
        """Gives whether the class was predicted, its score, and whether it was the label."""
        predictions, labels, scores, _ = outputs
        predicted = np.minimum(predictions, self.classes) == code
        actual = np.where(
            predicted, labels == predictions, np.minimum(labels, self.classes) == code
        )
        scored = scores is not None and code < self.classes
        own = scores[:, code] if scores is not None and scored else predicted.astype(float)
        return (
            predicted.astype(np.int64),
            np.where(np.isfinite(own), own, np.nan),
            np.where(np.isnan(labels), np.nan, actual),
        )


def _raised(scores: Floats, power: float) -> Floats:
    raised = np.clip(scores, LEAST_PROBABILITY, 1) ** power
    return raised / raised.sum(axis=1, keepdims=True)


def _best_power(reference: Outputs) -> float:
    """Fits temperature scaling, which mends all classes' probabilities together."""
    from scipy.optimize import minimize_scalar

    if reference.scores is None or ((reference.scores < 0) | (reference.scores > 1)).any():
        return 1.0
    usable = (reference.labels < reference.scores.shape[1]) & (reference.scores >= 0).all(axis=1)
    scores, labels = reference.scores[usable], reference.labels[usable].astype(int)

    def loss(power: float) -> float:
        return -np.log(_raised(scores, power)[np.arange(len(labels)), labels]).sum()

    enough = len(labels) > PRIOR_ROWS * scores.shape[1]
    return float(minimize_scalar(loss, bounds=(0.1, 5)).x) if enough else 1.0


def _calibration(scores: Floats, actual: Floats, prior: Floats) -> Floats:
    """Gives the corners of an isotonic curve, which joins the middles of its steps."""
    from scipy.optimize import isotonic_regression

    weights = np.r_[np.ones(len(scores)), np.full(len(prior), PRIOR_ROWS / len(prior))]
    outcomes = np.r_[actual, np.linspace(0, 1, len(prior))]
    values, places = np.unique(np.r_[scores, prior], return_inverse=True)
    totals = np.bincount(places, weights)
    fit = isotonic_regression(np.bincount(places, weights * outcomes) / totals, weights=totals)
    starts = fit.blocks[:-1]
    return np.array([np.add.reduceat(values * totals, starts) / fit.weights, fit.x[starts]])


class Regression:
    """Learns a row's absolute and squared error from its features and its prediction.

    Args:
        reference: Labelled rows that the model was not trained on.
        nominal: Which features are categories. Each is replaced by its mean error.
    """

    bins = STRATA
    shape = SUMS, 2, 1, bins

    def __init__(self, reference: Outputs, nominal: Sequence[bool] = ()) -> None:
        known = np.flatnonzero(~np.isnan(reference.labels))
        most = min(MOST_ROWS, max(1000, MOST_VALUES // _inputs(reference.of(known[:1])).size))
        reference = reference.of(np.sort(np.random.default_rng(0).permutation(known)[:most]))
        self.errors = np.abs(reference.labels - reference.predictions)
        inputs = _inputs(reference)
        self.category_errors = {
            int(column): _mean_errors(inputs[:, column], self.errors)
            for column in 1 + np.flatnonzero(nominal)
        }
        self.used = np.flatnonzero(np.isfinite(inputs).any(axis=0))
        self.inputs = self._coded(reference)
        sizes = self._sizes(self.inputs)
        self.scales = np.array([(self.errors**x).sum() / (sizes**x).sum() for x in (1, 2)])
        self.edges = bin_edges(sizes, self.bins)

    def tally(self, outputs: Outputs, groups: Ints, count: int) -> Floats:
        """Gives a tally for each of `count` groups: of absolute errors, and of squared ones."""
        sizes = self._sizes(self._coded(outputs))
        errors = np.abs(outputs.labels - outputs.predictions)
        cells = groups * self.bins + self.edges.searchsorted(sizes)
        sums = [
            summed(cells, count * self.bins, scale * sizes**power, errors**power)
            for power, scale in enumerate(self.scales, 1)
        ]
        return np.reshape(sums, (2, SUMS, count, 1, self.bins)).transpose(2, 1, 0, 3, 4).copy()

    def _coded(self, outputs: Outputs) -> Floats:
        inputs = _inputs(outputs)
        for column, means in self.category_errors.items():
            codes = np.nan_to_num(inputs[:, column] + 1).astype(int)
            inputs[:, column] = means[np.minimum(codes, len(means) - 1)]
        return inputs[:, self.used]

    def _sizes(self, inputs: Floats) -> Floats:
        if not (len(inputs) and self.errors.any()):
            return np.ones(len(inputs))
        return self._model.predict(inputs)

    @cached_property
    def _model(self) -> Any:
        """Fitted again after loading, so that a saved state holds no pickle."""
        from sklearn.ensemble import HistGradientBoostingRegressor

        model = HistGradientBoostingRegressor(
            loss="poisson",
            max_iter=50,
            max_leaf_nodes=8,
            min_samples_leaf=50,
            early_stopping=False,
            random_state=0,
        )
        return model.fit(self.inputs, self.errors)


def _mean_errors(codes: Floats, errors: Floats) -> Floats:
    """Gives a shrunken mean for a missing category, for each code, and for any new one."""
    places, prior = np.nan_to_num(codes + 1).astype(int), PRIOR_ROWS * errors.mean()
    sums, counts = (np.bincount(places, each, places.max() + 2) for each in (errors, None))
    return (sums + prior) / (counts + PRIOR_ROWS)


def _inputs(outputs: Outputs) -> Floats:
    features = () if outputs.features is None else (outputs.features,)
    inputs = np.column_stack([outputs.predictions, *features])
    return np.where(np.isfinite(inputs), inputs, np.nan)
