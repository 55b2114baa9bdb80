"""The Pólya tree test of two samples (Holmes, Caron, Griffin and Stephens 2015), on histograms."""

import numpy as np
from numpy import int64, uint64

from moadrift.core.contract import Floats
from moadrift.stats.compiling import helper, kernel


class PolyaTree:
    """A prior on distributions that halves the line `levels` times.

    `table[level]` holds ln Γ(x + count) - ln Γ(x), for x = a and x = 2a.
    """

    def __init__(self, levels: int, prior: float) -> None:
        self.strengths = prior * np.arange(1.0, levels + 1) ** 2
        self.table = np.empty((levels, 2, 0))

    def log_odds(self, first: Floats, second: Floats) -> Floats:
        """Gives the log odds of two distributions against one, for each pair and column."""
        most = int(first[0, 0].sum() + second[0, 0].sum()) + 2 * first.shape[2]
        if most > self.table.shape[2]:
            starts = np.outer(self.strengths, [1, 2])[..., None]
            self.table = np.zeros((len(starts), 2, most + 1))
            self.table[..., 1:] = np.log(starts + np.arange(most)).cumsum(axis=-1)
        return _log_odds(first, second, self.table)


@helper
def _evidence(table: Floats, level: int, left: int, right: int) -> float:
    """ln B(a + left, a + right) - ln B(a, a)."""
    halves = table[level, 0, uint64(left)] + table[level, 0, uint64(right)]
    return halves - table[level, 1, uint64(left + right)]


@kernel("f8[:, ::1](f8[:, :, ::1], f8[:, :, ::1], f8[:, :, ::1])")
def _log_odds(first: Floats, second: Floats, table: Floats) -> Floats:
    pairs, columns, bins = second.shape
    odds = np.empty((pairs, columns))
    one, other = np.empty(bins, np.int64), np.empty(bins, np.int64)
    for pair in range(pairs):
        for column in range(columns):
            for index in range(bins):
                one[index] = int64(first[min(pair, len(first) - 1), column, index] + 0.5)
                other[index] = int64(second[pair, column, index] + 0.5)
            total = 0.0
            for level in range(len(table) - 1, -1, -1):
                for node in range(1 << level):
                    l1, r1 = one[2 * node], one[2 * node + 1]
                    l2, r2 = other[2 * node], other[2 * node + 1]
                    apart = _evidence(table, level, l1, r1) + _evidence(table, level, l2, r2)
                    total += apart - _evidence(table, level, l1 + l2, r1 + r2)
                    one[node], other[node] = l1 + r1, l2 + r2
            odds[pair, column] = total
    return odds
