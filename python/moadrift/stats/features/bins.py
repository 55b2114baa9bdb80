"""Bins of equal frequency in some rows. A category is its own bin, and missing values are one."""

import numpy as np

from moadrift.core.contract import Flags, Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.order import LARGEST_MEASURE, count_below

MOST_CATEGORIES = 255  # further categories share the last bin


class Bins:
    def __init__(self, rows: Floats, nominal: tuple[bool, ...], bins: int) -> None:
        self.nominal = np.array(nominal)
        self.edges = np.full((rows.shape[1], bins - 1), np.inf)
        for edges, column in zip(self.edges, rows.T):
            if len(values := np.sort(column[np.abs(column) <= LARGEST_MEASURE])):
                # An edge at the largest value would put it, if common, in one bin with the rest.
                below_largest = np.searchsorted(values, values[-1]) - 1
                places = np.minimum(below_largest, np.arange(1, bins) * len(values) // bins - 1)
                edges[:] = values[np.maximum(0, places)]

    def of(self, rows: Floats) -> Ints:
        """By feature and row. Bin 0 is for missing values."""
        return _of(rows, self.edges, self.nominal)


@kernel("i8[:, ::1](f8[:, ::1], f8[:, ::1], b1[::1])")
def _of(rows: Floats, edges: Floats, nominal: Flags) -> Ints:
    bins = np.zeros((rows.shape[1], len(rows)), np.int64)
    for feature in range(len(bins)):
        its_edges = edges[feature]
        for row in range(len(rows)):
            value = rows[row, feature]
            if abs(value) <= LARGEST_MEASURE:
                category = int(min(abs(value), MOST_CATEGORIES))
                bins[feature, row] = 1 + (
                    category if nominal[feature] else count_below(its_edges, value)
                )
    return bins
