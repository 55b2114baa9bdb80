"""Estimates each row's probability of having been labelled, from where the labels lie."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.performance.tally import CELLS, STRATA

# Under selection, a stratum gets no labels at all if it lacks this many that were due.
NEVER_LABELLED = 5


def label_rates(rows: Floats, labelled: Floats) -> Floats:
    """Gives the probability for each period and cell.

    It is the period's share of labels, times a factor for the stratum that all periods share,
    times one for this period alone. Factors that chance would explain are 1.
    """
    bins = rows.shape[-1]
    rows, labelled = (x.reshape(*x.shape[:-1], STRATA, -1).sum(axis=-1) for x in (rows, labelled))
    rates = _share(labelled, rows)
    found, expected = labelled.sum(axis=0), (rates * rows).sum(axis=0)
    factors = _factors(found, expected)
    never = (factors < 1) & (found == 0) & (expected > NEVER_LABELLED)
    rates = rates * np.where(never, 0, factors)
    rates = rates * _share(labelled, rates * rows)
    rates = rates * _factors(labelled, rates * rows)
    return np.minimum(rates, 1).repeat(bins // STRATA, axis=-1)


def _share(part: Floats, whole: Floats) -> Floats:
    totals = [each.sum(axis=CELLS, keepdims=True) for each in (part, whole)]
    return totals[0] / np.maximum(totals[1], 1e-9)


def _factors(found: Floats, expected: Floats) -> Floats:
    """Gives the ratios of two counts, shrunk towards 1 under a gamma-Poisson model."""
    excess = ((found - expected) ** 2 - found).sum()
    squares = (expected**2).sum()
    if excess <= 2 * np.sqrt(2 * squares):  # two standard deviations, if there is no selection
        return np.ones_like(found)
    prior = squares / excess
    return (found + prior) / (expected + prior)
