"""The entropy of counts is (f(total) - sum of f(count)) / total, with f(c) = c log2 c."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel


@kernel("f8[::1](i8)")
def entropy_table(most: int) -> Floats:
    """f from 0 to `most`."""
    table = np.zeros(most + 1)
    for count in range(1, most + 1):
        table[count] = count * math.log(count) / math.log(2)
    return table
