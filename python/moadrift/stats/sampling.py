"""Stands for a whole table by a bounded number of rows."""

from collections.abc import Sequence

import numpy as np

from moadrift.core.contract import Floats, Ints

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


def sample_rows(table: Floats, most: int) -> Floats:
    """Takes at most so many rows from across the table, in their order."""
    return table[spread_evenly(min(most, len(table)), len(table))]


def quantiles(table: Floats, most: int, nominal: Sequence[bool]) -> Floats:
    """Shrinks each column to at most so many values with the same distribution.

    Numbers are evenly spaced order statistics. Categories have no order, and are sampled.

    >>> quantiles(np.arange(100.0)[::-1, None], 4, nominal=[False]).ravel().tolist()
    [12.0, 37.0, 62.0, 87.0]
    """
    shrunk = sample_rows(table, most)
    if len(table) > most:
        places = (2 * np.arange(most) + 1) * len(table) // (2 * most)
        for feature in np.flatnonzero(np.logical_not(nominal)):
            shrunk[:, feature] = np.sort(table[:, feature])[places]
    return shrunk
