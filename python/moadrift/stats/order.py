"""The one ordering of feature values that rank-based statistics use."""

import math
import sys

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel

LARGEST = sys.float_info.max
# Arithmetic leaves out values that are missing or beyond this, where squares overflow.
LARGEST_MEASURE = 1e100


@helper
def rankable(value: float) -> float:
    """Makes missing values tie with each other above everything else, and -0.0 equal to 0.0."""
    if value <= LARGEST:
        return value + 0.0
    return math.inf if math.isnan(value) else LARGEST


@kernel("f8[:, ::1](f8[:, :])", nogil=True)
def rankables(rows: Floats) -> Floats:
    """By feature."""
    columns = np.empty((rows.shape[1], len(rows)))
    for (row, feature), value in np.ndenumerate(rows):
        columns[feature, row] = rankable(value)
    return columns


@helper
def count_below(ordered: Floats, value: float) -> int:
    """How many of the sorted values are less. Unsigned indices spare numba's check of the sign."""
    below, length = 0, len(ordered)
    while length > 1:
        half = length >> 1
        below += half * (ordered[uint64(below + half - 1)] < value)
        length -= half
    return below + (ordered[uint64(below)] < value)


def strongest_first(strengths: Floats, chosen: NDArray[np.bool_]) -> Ints:
    """The chosen places. The twins' last bits differ, so single precision decides the order."""
    order = np.argsort(-strengths.astype(np.float32), kind="stable")
    return order[chosen[order]]
