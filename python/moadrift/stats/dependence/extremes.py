"""Notices a feature that has left its past range or is stuck, which no autocorrelation excuses."""

import math

import numpy as np
from numpy.typing import NDArray

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel

# A feature is stuck when it repeats one value this many times longer than it ever did.
STUCK_RATIO = 4

# Each is a maximum, so the lowest value is kept negated.
LOWEST, HIGHEST, LONGEST_RUN = range(3)
# New extremes wait for one to two windows before they count as known.
KNOWN, WAITING, NEWEST = range(3)


class Extremes:
    """Each feature's range and its longest run of one value, and how the latest rows compare."""

    def __init__(self, width: int, window: int) -> None:
        self.window, self.rows = window, 0
        self.maxima = np.full((3, 3, width), -np.inf)
        self.last = np.full(width, np.nan)
        self.run = np.zeros(width)
        self.outside = np.zeros(width)
        """A CUSUM of the rows outside the known range, less those inside."""

    def add(self, values: Floats, binned: Floats, learning: bool) -> None:
        """Runs are those of the `values`, and ranges those of the same rows with binned codes."""
        state = self.maxima, self.last, self.run, self.outside
        _add(values, binned, learning, self.rows, self.window, *state)
        self.rows += len(values)

    def unprecedented(self) -> NDArray[np.bool_]:
        """The features that have been out of range, or stuck, for half a window."""
        stuck = self.run > STUCK_RATIO * self.maxima[KNOWN, LONGEST_RUN]
        return np.maximum(self.outside, np.where(stuck, self.run, 0)) >= self.window / 2

    def accept(self) -> None:
        """Makes everything so far known, including the runs that are still going on."""
        self.maxima[KNOWN] = self.maxima.max(axis=0)
        self.run[:], self.outside[:] = -np.inf, 0


@kernel("void(f8[:, :], f8[:, :], b1, i8, i8, f8[:, :, ::1], f8[::1], f8[::1], f8[::1])")
def _add(
    values: Floats, binned: Floats, learning: bool, seen: int, window: int,
    maxima: Floats, last: Floats, run: Floats, outside: Floats,
) -> None:  # fmt: skip
    known, newest = maxima[KNOWN], maxima[NEWEST]
    for row in range(len(values)):
        for i in range(len(last)):
            value, place = values[row, i], binned[row, i]
            repeats = value == last[i] or (math.isnan(value) and math.isnan(last[i]))
            run[i], last[i] = run[i] + 1 if repeats else 1.0, value
            newest[LONGEST_RUN, i] = max(newest[LONGEST_RUN, i], run[i])
            if math.isfinite(place):
                beyond = -place > known[LOWEST, i] or place > known[HIGHEST, i]
                outside[i] = min(window, max(0.0, outside[i] + (1 if beyond else -1)))
                newest[LOWEST, i] = max(newest[LOWEST, i], -place)
                newest[HIGHEST, i] = max(newest[HIGHEST, i], place)
        if (seen + row + 1) % window == 0:
            if learning:
                known[:] = np.maximum(known, maxima[WAITING])
            maxima[WAITING] = newest
            newest[:] = -math.inf
