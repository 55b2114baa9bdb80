"""Each feature's count of measured values, their mean, and their sample variance."""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel
from moadrift.stats.order import LARGEST_MEASURE


class Moments(NamedTuple):
    measured: Floats
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, rows: Floats, features: range) -> "Moments":
        return cls(*_moments(rows, features.start, len(features)))


@kernel("UniTuple(f8[::1], 3)(f8[:, ::1], i8, i8)", nogil=True)
def _moments(rows: Floats, first: int, width: int) -> tuple[Floats, Floats, Floats]:
    count, total, squares = np.zeros(width), np.zeros(width), np.zeros(width)
    # Sums around the first value are exact for a constant, and safe for a large mean.
    origin = np.zeros(width)
    for feature in range(width):
        for row in range(len(rows)):
            if abs(rows[row, uint64(first + feature)]) <= LARGEST_MEASURE:
                origin[feature] = rows[row, uint64(first + feature)]
                break
    for row in range(len(rows)):
        for feature in range(width):
            measured = abs(rows[row, uint64(first + feature)]) <= LARGEST_MEASURE
            value = rows[row, uint64(first + feature)] - origin[feature] if measured else 0.0
            count[feature] += measured
            total[feature] += value
            squares[feature] += value * value
    shift = total / count
    return count, origin + shift, np.maximum(0.0, squares - shift * total) / (count - 1)


@kernel("f8(f8[::1], f8[::1])")
def correlation(first: Floats, second: Floats) -> float:
    """Pearson's; 0 if either series is constant."""
    sum_x = sum_y = xx = yy = xy = 0.0
    for i in range(len(first)):
        x, y = first[i] - first[0], second[i] - second[0]
        sum_x, sum_y, xx, yy, xy = sum_x + x, sum_y + y, xx + x * x, yy + y * y, xy + x * y
    spreads = (xx - sum_x * sum_x / len(first)) * (yy - sum_y * sum_y / len(first))
    return (xy - sum_x * sum_y / len(first)) / math.sqrt(spreads) if spreads > 0 else 0.0
