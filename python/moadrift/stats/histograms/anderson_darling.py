"""The two-sample Anderson-Darling statistic on binned values (Scholz and Stephens 1987, eq. 7)."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import helper, kernel

LARGE_SAMPLE_DEVIATION = math.sqrt(2 * (math.pi**2 / 3 - 3))
LEAST = -1 / LARGE_SAMPLE_DEVIATION
"""The standardised statistic of equal samples."""


@helper
def _statistic(first: Floats, second: Floats) -> float:
    m = n = 0.0
    for index in range(len(first)):
        m, n = m + first[index], n + second[index]
    both = m + n
    total = first_below = below = 0.0
    for index in range(len(first)):
        tied = first[index] + second[index]
        middle = below + tied / 2
        spread = middle * (both - middle) - both * tied / 4
        if spread > 1e-6:
            total += tied * (both * (first_below + first[index] / 2) - m * middle) ** 2 / spread
        first_below, below = first_below + first[index], below + tied
    return total * (both - 1) / (both * m * n) if m and n else 0.0


@kernel("f8[:, ::1](f8[:, :, ::1], f8[:, :, ::1], i8)")
def largest(first: Floats, second: Floats, bins: int) -> Floats:
    """Gives each pair and column its largest standardised statistic in a group of `bins`."""
    pairs, columns, all_bins = second.shape
    statistics = np.empty((pairs, columns))
    for pair in range(pairs):
        for column in range(columns):
            one, other = first[min(pair, len(first) - 1), column], second[pair, column]
            most = 0.0
            for at in range(0, all_bins, bins):
                most = max(most, _statistic(one[at : at + bins], other[at : at + bins]))
            statistics[pair, column] = (most - 1) / LARGE_SAMPLE_DEVIATION
    return statistics
