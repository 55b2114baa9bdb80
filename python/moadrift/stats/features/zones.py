"""Counts of each feature below, between and above its quartiles. See `Zones.java`."""

import math

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import rankable, rankables

PER_FEATURE = 3

# The reference stops growing here, so that it cannot follow a slow drift.
MOST_BATCHES = 20


class Zones:
    """The batch that sets the zones is not counted, so the test holds for any distribution."""

    def __init__(self, batch: Floats) -> None:
        columns, quarter = rankables(np.ascontiguousarray(batch)), len(batch) // 4
        columns.sort()
        self.lower, self.upper = columns[:, quarter].copy(), columns[:, -1 - quarter].copy()
        self.reference = np.zeros((batch.shape[1], PER_FEATURE), np.int64)
        self.batches = 0

    def test(self, batch: Floats) -> Floats:
        """Each feature's largest G statistic of a zone that has gained. The batch then counts."""
        scores = _test(batch, self.lower, self.upper, self.reference, self.batches)
        self.batches = min(MOST_BATCHES, self.batches + 1)
        return scores


@helper
def _fit(hits: int, rows: int) -> float:
    """The log-likelihood of so many hits at their own share."""
    if hits == 0 or hits == rows:
        return 0.0
    return hits * math.log(hits / rows) + (rows - hits) * math.log(1 - hits / rows)


@kernel("f8[::1](f8[:, :], f8[::1], f8[::1], i8[:, ::1], i8)")
def _test(batch: Floats, lower: Floats, upper: Floats, reference: Ints, batches: int) -> Floats:
    size, width = batch.shape
    counts = np.zeros_like(reference)
    for row in range(size):
        for feature in range(width):
            value = rankable(batch[row, feature])
            counts[feature, int(value >= lower[feature]) + int(value > upper[feature])] += 1
    scores, before = np.zeros(width), batches * size
    for feature in range(width):
        for zone in range(PER_FEATURE):
            new, old = counts[feature, zone], reference[feature, zone]
            if new * batches > old:
                gain = 2 * (_fit(new, size) + _fit(old, before) - _fit(new + old, size + before))
                scores[feature] = max(scores[feature], gain)
            if batches < MOST_BATCHES:
                reference[feature, zone] += new
    return scores
