"""Kolmogorov-Smirnov gaps between a fixed reference and a sliding window of the same size.

A gap is the statistic times the window, so it is an integer. Two exact shortcuts make it fast.
The reference cuts the line into cells (its values and the spaces between them), and the gap is the
largest absolute prefix sum of the cells' surplus of reference values. And since a row moves a gap
by at most 1, a feature sleeps until its gap could have reached the limit.
"""

import copy
import math

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import rankable, rankables

# Every argument adds to the cost of a call, so the state is packed into three arrays.
RECENT, REFERENCE = 0, 1  # in `values[feature]`; `counts[feature]` is slots' cells, then surplus
COUNTED_TO, WAKE_AT, LIMIT = range(3)  # in `times`, by feature; its last column holds:
ROWS, NEXT_WAKE = 0, 1
NEVER = 2**62
STATE = "f8[:, :, ::1], i4[:, ::1], i8[:, ::1]"


class SlidingKs:
    """Follows consecutive features. It stops only while it `watch`es thresholds."""

    def __init__(self, window: int, watched: range) -> None:
        self.first_feature, features = watched.start, len(watched)
        self.values = np.zeros((features, 2, window))
        self.counts = np.zeros((features, 3 * window + 1), np.int32)
        self.times = np.zeros((3, features + 1), np.int64)
        self.times[NEXT_WAKE, -1] = NEVER

    def slide(self, rows: Floats) -> int:
        """Slides until some distance exceeds its threshold; returns that row, or -1."""
        slide = _slide_unlocked if len(rows) > 1 else _slide
        return slide(rows, self.first_feature, self.values, self.counts, self.times)

    def rows_asleep(self) -> int:
        """Counts the rows up to the first at which a distance could exceed its threshold."""
        return self.times.item(NEXT_WAKE, -1) - self.times.item(ROWS, -1)

    def copy(self) -> "SlidingKs":
        return copy.deepcopy(self)

    def distances(self) -> Floats:
        return _distances(self.values, self.counts, self.times)

    def window(self) -> Floats:
        """Gives the window's rows, oldest first."""
        return _window(self.values, self.counts, self.times)

    def take_reference(self, rows: Floats) -> None:
        """Compares with these rows, which are as many as the window's, and stops watching."""
        self.values[:, REFERENCE] = np.sort(rankables(rows))
        _recount(self.values, self.counts, self.times)

    def watch(self, thresholds: Floats) -> None:
        _watch(thresholds, self.values, self.counts, self.times)


@helper
def _count(recent: Floats, reference: Floats, cells: Ints, surplus: Ints) -> None:
    """Moves slots to their new values' cells, by binary searches that run side by side."""
    # Unsigned indices spare numba's check for negative ones.
    for slot in range(len(cells)):
        surplus[uint64(cells[slot])] += 1
        cells[slot] = 0
    length = len(reference)
    while length > 1:
        half = length >> 1
        for slot in range(len(cells)):
            cells[slot] += half * (reference[uint64(cells[slot] + half - 1)] < recent[slot])
        length -= half
    for slot in range(len(cells)):
        nearest = reference[uint64(cells[slot])]
        cells[slot] = 2 * cells[slot] + (nearest < recent[slot]) + (nearest <= recent[slot])
        surplus[uint64(cells[slot])] -= 1


@helper
def _gap(feature: int, values: Floats, counts: Ints, times: Ints) -> int:
    window, rows = values.shape[2], times[ROWS, -1]
    recent, reference, own = values[feature, RECENT], values[feature, REFERENCE], counts[feature]
    counted = max(times[COUNTED_TO, feature], rows - window)
    while counted < rows:
        start = counted % window
        end = min(window, start + rows - counted)
        _count(recent[start:end], reference, own[start:end], own[window:])
        counted += end - start
    times[COUNTED_TO, feature] = rows
    total = highest = lowest = 0
    for cell in range(window, counts.shape[1]):
        total += counts[feature, uint64(cell)]
        highest = max(highest, total)
        lowest = min(lowest, total)
    return max(highest, -lowest)


@kernel(f"i8(f8[:, ::1], i8, {STATE})")
def _slide(rows: Floats, first: int, values: Floats, counts: Ints, times: Ints) -> int:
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


@kernel(f"f8[::1]({STATE})", nogil=True)
def _distances(values: Floats, counts: Ints, times: Ints) -> Floats:
    distances = np.empty(len(values))
    for feature in range(len(values)):
        distances[feature] = _gap(feature, values, counts, times) / values.shape[2]
    return distances


@kernel(f"f8[:, ::1]({STATE})")
def _window(values: Floats, counts: Ints, times: Ints) -> Floats:
    features, _, window = values.shape
    rows, slot = np.empty((window, features)), times[ROWS, -1] % window
    for row in range(window):
        for feature in range(features):
            value = values[feature, RECENT, uint64(slot)]
            rows[row, feature] = math.nan if value == math.inf else value
        slot = 0 if slot + 1 == window else slot + 1
    return rows


@kernel(f"void({STATE})", nogil=True)
def _recount(values: Floats, counts: Ints, times: Ints) -> None:
    features, _, window = values.shape
    times[NEXT_WAKE, -1] = NEVER
    for feature in range(features):
        # The whole window waits in the first cell to be counted anew.
        counts[feature] = 0
        counts[feature, window] = -window
        first = 0  # of the reference's equal values, which share a cell
        for slot in range(window):
            if values[feature, REFERENCE, slot] > values[feature, REFERENCE, first]:
                first = slot
            counts[feature, window + 2 * first + 1] += 1
        times[COUNTED_TO, feature] = times[ROWS, -1] - window


@kernel(f"void(f8[::1], {STATE})")
def _watch(thresholds: Floats, values: Floats, counts: Ints, times: Ints) -> None:
    features, _, window = values.shape
    for feature in range(features):
        limit = times[LIMIT, feature] = int(min(2.0, thresholds[feature]) * window) + 1
        gap = _gap(feature, values, counts, times)
        times[WAKE_AT, feature] = times[ROWS, -1] + max(1, limit - gap)
    times[NEXT_WAKE, -1] = times[WAKE_AT, :-1].min()
