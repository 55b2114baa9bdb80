"""The Kolmogorov-Smirnov test of two samples of one size. A gap is its distance times that size."""

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.order import rankable


def largest_usual_gap(size: int, level: float) -> int:
    """The largest gap whose p-value is above the level.

    That p-value is 2 C(2n, n - gap) / C(2n, n), less terms of the order of its fourth power.
    """
    p_value = 2.0
    for gap in range(size):
        p_value *= (size - gap) / (size + gap + 1)
        if p_value <= level:
            return gap
    return size


def gaps(rows: Floats, starts: Ints, older: int, picks: Ints) -> Floats:
    """By test and feature: the rows from a start on, against picks among the `older` before it."""
    samples = _samples(rows, starts, older, picks)
    samples.sort()
    return _gaps(samples)


@kernel("f8[:, :, :, ::1](f8[:, ::1], i8[::1], i8, i8[:, ::1])")
def _samples(rows: Floats, starts: Ints, older: int, picks: Ints) -> Floats:
    tests, size = picks.shape
    samples = np.empty((tests, rows.shape[1], 2, size))
    for test in range(tests):
        for i in range(size):
            old, new = uint64(starts[test] - older + picks[test, i]), uint64(starts[test] + i)
            for feature in range(rows.shape[1]):
                samples[test, feature, 0, i] = rankable(rows[old, feature])
                samples[test, feature, 1, i] = rankable(rows[new, feature])
    return samples


@kernel("f8[:, ::1](f8[:, :, :, ::1])")
def _gaps(samples: Floats) -> Floats:
    """A gap exceeds g wherever one sample's value lies below the other's g places earlier."""
    tests, width, _, size = samples.shape
    gaps = np.empty((tests, width))
    for test in range(tests):
        for feature in range(width):
            gap = 0
            for side in range(2):
                one, other = samples[test, feature, side], samples[test, feature, 1 - side]
                for i in range(gap, size):
                    gap += one[uint64(i)] < other[uint64(i - gap)]
            gaps[test, feature] = gap
    return gaps
