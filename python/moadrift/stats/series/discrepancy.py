"""Rank statistics between a fixed reference and a sliding window, and their null quantiles.

Where a half-line holds the shares a and b of the two samples, and m = (a + b) / 2, the relativized
discrepancy φ is the largest |a - b| / √min(m, 1 - m), and Ξ the largest |a - b| / √(m (1 - m)).
Wilcoxon's statistic is given as the size of the rank-biserial correlation.
"""

import math
from functools import lru_cache

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.calibration import z_quantile
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import count_below, rankable, rankables

FORMS = ("phi", "xi", "wilcoxon")
PHI, XI, WILCOXON = range(3)
LARGEST = (math.sqrt(2), 2.0, 1.0)
# A row moves the square of any of the three by at most this, divided by the window.
STEEPEST = 8
BISECTIONS = 14
REFERENCE, WINDOW = range(2)


class WindowPair:
    """Takes its first rows as the reference, and slides a window over the later ones.

    The reference cuts each feature's line into cells: its values, and the spaces between them. A
    feature is measured again only once it could have passed the `limit`.

    >>> pair = WindowPair(XI, size=4, window=4, width=1, limit=0)
    >>> pair.follow(np.arange(8.0)[:, None], ends=np.array([7, 8])).ravel().tolist()
    [0.0, 2.0]
    """

    def __init__(self, form: int, size: int, window: int, width: int, limit: float) -> None:
        self.form, self.limit, self.missing, self.slid = form, limit, size, 0
        self.reference = np.zeros((width, size))
        self.cells = np.zeros((width, window), np.int32)
        self.counts = np.zeros((width, 2, 2 * size + 1), np.int32)
        self.latest, self.wake = np.zeros((2, width))

    def gather(self, rows: Floats) -> None:
        """Adds at most `missing` rows to the reference."""
        self.reference[:, self.missing - len(rows) : self.missing] = rankables(rows)
        self.missing -= len(rows)
        if not self.missing:
            self.reference.sort()
            _count_reference(self.reference, self.counts)

    def follow(self, rows: Floats, ends: Ints) -> Floats:
        """Measures each feature at each of `ends`, which close the rows; 0 until both are full."""
        if taken := min(self.missing, len(rows)):
            self.gather(rows[:taken])
            rows, ends = rows[taken:], ends - taken
        state = self.reference, self.cells, self.counts, self.latest, self.wake
        found = _follow(rows, ends, self.form, self.limit, self.slid, *state)
        self.slid += len(rows)
        return found


@lru_cache
def critical_value(form: int, size: int, window: int, alpha: float) -> float:
    """Gives what the statistic of two samples of one distribution exceeds with chance `alpha`.

    >>> round(critical_value(XI, size=200, window=200, alpha=0.05), 2)
    0.31
    """
    if form == WILCOXON:
        return z_quantile(alpha / 2) * math.sqrt((size + window + 1) / (3 * size * window))
    # No normal tail reaches ten deviations.
    low, high = 0.0, min(2.0, 10 * math.sqrt(1 / size + 1 / window))
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if _tail(form, size, window, middle) > alpha else (low, middle)
    return high


@helper
def _square(form: int, a: int, n: int, b: int, m: int) -> float:
    """Squares the discrepancy of a half-line that holds a of n values, and b of m."""
    gap, inside = float(a * m - b * n), float(a * m + b * n)
    outside = 2.0 * n * m - inside
    spread = min(inside, outside) * (n * m / 2) if form == PHI else inside * outside / 4
    return gap * gap / max(spread, 1.0)


@kernel("f8(i8, i8, i8, f8)")
def _tail(form: int, n: int, m: int, limit: float) -> float:
    """Gives the exact chance of passing the limit, by following all orders of the pooled values."""
    chances, passed, first = np.zeros(m + 2), 0.0, 0
    chances[0] = 1
    for a in range(n + 1):
        b = first
        while chances[b] > 0:
            if _square(form, a, n, b, m) > limit * limit:
                passed += chances[b]
                chances[b] = 0
                first += b == first
            else:
                step = chances[b] * (m - b) / max(1, n + m - a - b)
                chances[b + 1] += step
                chances[b] -= step
            b += 1
    return passed


@helper
def _cell(reference: Floats, value: float) -> int:
    below = count_below(reference, value)
    return 2 * below + (reference[min(below, len(reference) - 1)] == value)


@kernel("void(f8[:, ::1], i4[:, :, ::1])")
def _count_reference(reference: Floats, counts: Ints) -> None:
    for feature, column in enumerate(reference):
        for value in column:
            counts[feature, REFERENCE, _cell(column, value)] += 1


@helper
def _largest_square(form: int, counts: Ints, n: int, m: int) -> float:
    a = b = wins = 0
    largest = 0.0
    for cell in range(counts.shape[1]):
        a += counts[REFERENCE, cell]
        b += counts[WINDOW, cell]
        if form == WILCOXON:
            wins += counts[WINDOW, cell] * (2 * a - counts[REFERENCE, cell])
        else:
            largest = max(largest, _square(form, a, n, b, m))
    return (wins / (n * m) - 1) ** 2 if form == WILCOXON else largest


@kernel(
    "f8[:, ::1](f8[:, :], i8[::1], i8, f8, i8,"
    " f8[:, ::1], i4[:, ::1], i4[:, :, ::1], f8[::1], f8[::1])"
)
def _follow(
    rows: Floats, ends: Ints, form: int, limit: float, slid: int,
    reference: Floats, cells: Ints, counts: Ints, latest: Floats, wake: Floats,
) -> Floats:  # fmt: skip
    (width, size), window = reference.shape, cells.shape[1]
    found = np.empty((len(ends), width))
    for feature in range(width):
        column, held, row, slot = reference[feature], counts[feature, WINDOW], 0, slid % window
        for test, end in enumerate(ends):
            while row < end:
                held[uint64(cells[feature, slot])] -= slid + row >= window
                cell = cells[feature, slot] = _cell(column, rankable(rows[row, feature]))
                held[uint64(cell)] += 1
                row, slot = row + 1, 0 if slot + 1 == window else slot + 1
            if slid + row >= max(window, wake[feature]):
                square = _largest_square(form, counts[feature], size, window)
                latest[feature] = math.sqrt(square)
                wake[feature] = slid + row + (limit * limit - square) * window / STEEPEST
            found[test, feature] = latest[feature]
    return found
