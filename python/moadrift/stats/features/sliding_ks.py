"""Kolmogorov-Smirnov gaps between a fixed reference and a sliding window of the same size.

A gap is the statistic times the window, so it is an integer. Two exact shortcuts make it fast.
The reference cuts the line into cells (its values and the spaces between them), and the gap is the
largest absolute prefix sum of the cells' surplus of reference values. And since a row moves a gap
by at most 1, a feature sleeps until its gap could have reached the limit.
"""

import copy
import math

import numpy as np
from numba import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.features.dependence import inflation, of_indicators
from moadrift.stats.order import rankable

# Every argument adds to the cost of a call, so the state is packed into three arrays.
RECENT, REFERENCE = 0, 1  # in `values[feature]`; `counts[feature]` is slots' cells, then surplus
COUNTED_TO, WAKE_AT, LIMIT = range(3)  # in `times`, by feature; its last column holds:
ROWS, NEXT_WAKE = 0, 1
STATE = "f8[:, :, ::1], i4[:, ::1], i8[:, ::1]"


class SlidingKs:
    """`critical` is the distance to exceed if the reference's rows are independent."""

    def __init__(self, window: int, watched: range, critical: float, dependent: bool) -> None:
        self.window, self.first_feature, features = window, watched.start, len(watched)
        self.critical, self.allows_dependence = critical, dependent
        self.values = np.zeros((features, 2, window))
        self.counts = np.zeros((features, 3 * window + 1), np.int32)
        self.times = np.zeros((3, features + 1), np.int64)
        self.times[NEXT_WAKE, -1] = window
        self.has_reference = False

    def slide(self, rows: Floats) -> int:
        """Slides until some gap reaches its limit; returns that row, or -1."""
        slide = _slide_unlocked if len(rows) > 1 else _slide
        row: int = slide(rows, self.first_feature, self.values, self.counts, self.times)
        if row < 0 or self.has_reference:
            return row
        self.renew_reference()
        later = self.slide(rows[row + 1 :])
        return later if later < 0 else row + 1 + later

    def copy(self) -> "SlidingKs":
        return copy.deepcopy(self)

    def distances(self) -> Floats:
        return _gaps(self.values, self.counts, self.times) / self.window

    def renew_reference(self) -> None:
        """Makes the window the reference."""
        self.values[:, REFERENCE] = np.sort(self.values[:, RECENT])
        state = self.values, self.counts, self.times
        self.thresholds: Floats = _recount(self.critical, self.allows_dependence, *state)
        self.has_reference = True


@helper
def _cell(values: Floats, feature: int, slot: int) -> int:
    # Unsigned indices spare numba's check for negative ones.
    value, length = values[feature, RECENT, slot], values.shape[2]
    below = 0
    while length > 1:
        half = length >> 1
        below += half * (values[feature, REFERENCE, uint64(below + half - 1)] < value)
        length -= half
    nearest = values[feature, REFERENCE, uint64(below)]
    return 2 * below + (nearest < value) + (nearest <= value)


@helper
def _gap(feature: int, values: Floats, counts: Ints, times: Ints) -> int:
    window, rows = values.shape[2], times[ROWS, -1]
    slot = times[COUNTED_TO, feature] % window
    for _ in range(rows - times[COUNTED_TO, feature]):
        cell = _cell(values, feature, uint64(slot))
        counts[feature, uint64(window + counts[feature, uint64(slot)])] += 1
        counts[feature, uint64(window + cell)] -= 1
        counts[feature, uint64(slot)] = cell
        slot = 0 if slot + 1 == window else slot + 1
    times[COUNTED_TO, feature] = rows
    total = highest = lowest = 0
    for cell in range(window, counts.shape[1]):
        total += counts[feature, uint64(cell)]
        highest = max(highest, total)
        lowest = min(lowest, total)
    return max(highest, -lowest)


@kernel(f"i8(f8[:, ::1], i8, {STATE})")
def _slide(rows: Floats, first: int, values: Floats, counts: Ints, times: Ints) -> int:
    """Also stops at the row that first fills the window."""
    features, _, window = values.shape
    slot = times[ROWS, -1] % window
    for row in range(len(rows)):
        for feature in range(features):
            values[feature, RECENT, uint64(slot)] = rankable(rows[row, uint64(first + feature)])
        slot = 0 if slot + 1 == window else slot + 1
        times[ROWS, features] += 1
        now = times[ROWS, features]
        if now < times[NEXT_WAKE, features]:
            continue
        if now == window:
            return row
        earliest = now + window
        for feature in range(features):
            if times[WAKE_AT, feature] == now:
                gap = _gap(feature, values, counts, times)
                times[WAKE_AT, feature] = now + times[LIMIT, feature] - gap
            earliest = min(earliest, times[WAKE_AT, feature])
        times[NEXT_WAKE, features] = earliest
        if earliest <= now:
            return row
    return -1


@kernel(f"i8(f8[:, ::1], i8, {STATE})", nogil=True)
def _slide_unlocked(rows: Floats, first: int, values: Floats, counts: Ints, times: Ints) -> int:
    return _slide(rows, first, values, counts, times)


@kernel(f"i8[::1]({STATE})", nogil=True)
def _gaps(values: Floats, counts: Ints, times: Ints) -> Ints:
    gaps = np.empty(len(values), np.int64)
    for feature in range(len(values)):
        gaps[feature] = _gap(feature, values, counts, times)
    return gaps


@kernel(f"f8[::1](f8, b1, {STATE})", nogil=True)
def _recount(critical: float, dependent: bool, values: Floats, counts: Ints, times: Ints) -> Floats:
    """Returns each feature's threshold."""
    features, _, window = values.shape
    now, thresholds, ranks = times[ROWS, -1], np.empty(features), np.empty(window)
    times[NEXT_WAKE, -1] = now + window
    for feature in range(features):
        slot = now % window
        for age in range(window):
            counts[feature, slot] = _cell(values, feature, slot)
            ranks[age] = counts[feature, slot] >> 1
            slot = 0 if slot + 1 == window else slot + 1
        for cell in range(window, counts.shape[1]):
            counts[feature, cell] = 0
        memory = of_indicators(inflation(ranks)) if dependent else 1.0
        # However long the memory, two samples that do not overlap exceed the threshold.
        thresholds[feature] = min(critical * math.sqrt(memory), 1 - 0.5 / window)
        times[LIMIT, feature] = int(thresholds[feature] * window) + 1
        times[COUNTED_TO, feature], times[WAKE_AT, feature] = now, now + times[LIMIT, feature]
        times[NEXT_WAKE, -1] = min(times[NEXT_WAKE, -1], times[WAKE_AT, feature])
    return thresholds
