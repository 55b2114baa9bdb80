"""Bins of equal frequency, with further ones for values outside the reference's range."""

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.categories import Categories
from moadrift.stats.compiling import kernel
from moadrift.stats.order import LARGEST_MEASURE, count_below, rankable


class QuantileBins:
    """Gives `inner` bins, one below, one above, and a last for missing values.

    A feature with few values has a bin for each. The range leaves out `trimmed` values at each end.

    >>> bins = QuantileBins(np.arange(8.0)[:, None], (False,), inner=2, trimmed=0)
    >>> bins.of(np.array([[-1], [0], [3], [4], [8], [np.nan]])).ravel().tolist()
    [0, 1, 1, 2, 3, 4]
    """

    def __init__(self, rows: Floats, nominal: tuple[bool, ...], inner: int, trimmed: int) -> None:
        self.count, self.categories = inner + 3, Categories(rows, nominal)
        self.edges = np.full((rows.shape[1], inner + 2), LARGEST_MEASURE)
        for edges, column in zip(self.edges, self.categories.of(rows, in_reference=True).T):
            if len(values := np.sort(column[np.abs(column) <= LARGEST_MEASURE])) > 2 * trimmed:
                values = values[trimmed : len(values) - trimmed]
                if len(distinct := np.unique(values)) <= inner:
                    values = distinct
                edges[0] = np.nextafter(values[0], -np.inf)
                edges[1:-1] = values[(np.arange(1, inner + 1) * len(values) - 1) // inner]

    def of(self, rows: Floats, in_reference: bool = False) -> Ints:
        return _bins(self.categories.of(rows, in_reference), self.edges)


@kernel("i8[:, ::1](f8[:, :], f8[:, ::1])")
def _bins(rows: Floats, edges: Floats) -> Ints:
    bins = np.empty(rows.shape, np.int64)
    for feature in range(len(edges)):
        its_edges = edges[feature]
        for row in range(len(rows)):
            bins[row, feature] = count_below(its_edges, rankable(rows[row, feature]))
    return bins
