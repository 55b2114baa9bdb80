"""Stands for a whole table by a bounded number of rows."""

import numpy as np

from moadrift.core.contract import Ints

GOLDEN_RATIO = 0.6180339887498949


def spread_evenly(count: int, size: int) -> Ints:
    """One position from each of `count` equal stretches of `size` rows: a stratified sample.

    Positions within the stretches follow the golden ratio, so they fall into step with no cycle.

    >>> spread_evenly(4, 100).tolist()
    [0, 40, 55, 96]
    """
    strata = np.arange(count)
    starts, ends = strata * size // count, (strata + 1) * size // count
    return starts + (strata * GOLDEN_RATIO % 1 * (ends - starts)).astype(np.int64)
