"""The one ordering of feature values that rank-based statistics use."""

import math
import sys

from moadrift.stats.compiling import helper

LARGEST = sys.float_info.max


@helper
def rankable(value: float) -> float:
    """Makes missing values tie with each other above everything else, and -0.0 equal to 0.0."""
    if value <= LARGEST:
        return value + 0.0
    return math.inf if math.isnan(value) else LARGEST
