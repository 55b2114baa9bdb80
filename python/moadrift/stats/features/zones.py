"""Histograms of a few zones for each feature, and a G-test for a zone that has filled up."""

import math
from collections.abc import Sequence

import numpy as np

from moadrift.core.contract import Flags, Floats, Ints
from moadrift.stats.categories import Categories
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import rankable, rankables

NUMERIC_ZONES = 3
# The commonest categories have a zone each, which rare ones share, and unseen ones have the last.
NOMINAL_ZONES = 8
MISSING_ZONE = NOMINAL_ZONES

# The reference stops growing here, so that it cannot follow a slow drift.
MOST_BATCHES = 20


class Zones:
    """Counts numbers below, between and above the quartiles of one batch, or else categories.

    A missing value has a zone of its own, and among numbers it also counts as the highest. The
    batch that sets the zones is not counted, so the test holds for any distribution.
    """

    def __init__(self, batch: Floats, nominal: Sequence[bool]) -> None:
        self.nominal = np.array(nominal)
        self.categories = Categories(batch, nominal, NOMINAL_ZONES - 1)
        columns, quarter = rankables(np.ascontiguousarray(batch)), len(batch) // 4
        columns.sort()
        self.lower, self.upper = columns[:, quarter].copy(), columns[:, -1 - quarter].copy()
        self.reference = np.zeros((batch.shape[1], MISSING_ZONE + 1), np.int64)
        self.batches = 0

    def test(self, batch: Floats) -> Floats:
        """Gives each feature's largest G of a zone that has gained. The batch then counts."""
        rows = self.categories.of(batch)
        scores = _test(rows, self.nominal, self.lower, self.upper, self.reference, self.batches)
        self.batches = min(MOST_BATCHES, self.batches + 1)
        return scores


@helper
def _log_likelihood(hits: int, rows: int) -> float:
    """Gives that of so many hits at their own share."""
    if hits == 0 or hits == rows:
        return 0.0
    return hits * math.log(hits / rows) + (rows - hits) * math.log(1 - hits / rows)


@kernel("f8[::1](f8[:, :], b1[::1], f8[::1], f8[::1], i8[:, ::1], i8)")
def _test(
    batch: Floats, nominal: Flags, lower: Floats, upper: Floats, reference: Ints, batches: int
) -> Floats:
    size, width = batch.shape
    counts = np.zeros_like(reference)
    for row in range(size):
        for feature in range(width):
            value = rankable(batch[row, feature])
            if value == math.inf:
                counts[feature, MISSING_ZONE] += 1
            if not nominal[feature]:
                counts[feature, int(value >= lower[feature]) + int(value > upper[feature])] += 1
            elif value < math.inf:
                counts[feature, int(value)] += 1
    scores, before = np.zeros(width), batches * size
    for feature in range(width):
        for zone in range(MISSING_ZONE + 1):
            new, old = counts[feature, zone], reference[feature, zone]
            if new * batches > old:
                apart = _log_likelihood(new, size) + _log_likelihood(old, before)
                gain = 2 * (apart - _log_likelihood(new + old, size + before))
                scores[feature] = max(scores[feature], gain)
            if batches < MOST_BATCHES:
                reference[feature, zone] += new
    return scores
