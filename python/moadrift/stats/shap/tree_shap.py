"""Exact path-dependent SHAP values of shallow trees (Lundberg et al. 2020), from tables."""

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.shap.forest import DEPTH, Condition, Leaf

# Values are rounded to multiples of 1 / GRID, so that the order of a sum cannot change their bin.
GRID = 2.0**30
SIMPSON = ((0.0, 1 / 6), (0.5, 4 / 6), (1.0, 1 / 6))


class TreeShap:
    """Holds each leaf's Shapley values for every pattern of its conditions that a row can meet.

    A leaf is reached with the product, over its features, of `met` for those that are known and
    `share` for the others. A feature's Shapley value is `met - share` times the integral, over t
    from 0 to 1, of the others' product of `share + t (met - share)` (Owen 1972). That is a cubic at
    most, for which Simpson's rule is exact.
    """

    def __init__(self, leaves: list[Leaf]) -> None:
        # A condition that always holds gets nothing, and changes no other's value.
        padding = [(0, *Condition())] * DEPTH
        paths = np.array(
            [([(f, *x) for f, x in leaf.path.items()] + padding)[:DEPTH] for leaf in leaves]
        )
        self.conditions = paths[..., :3].astype(np.int64)
        self.values = np.array([leaf.values for leaf in leaves])
        shares = paths[:, None, :, 3]
        gains = (np.arange(2**DEPTH)[:, None] >> np.arange(DEPTH) & 1) - shares
        others = ~np.eye(DEPTH, dtype=bool)
        self.table = gains * sum(
            weight * np.where(others, (shares + t * gains)[..., None, :], 1).prod(axis=-1)
            for t, weight in SIMPSON
        )

    def of(self, bins: Ints) -> Floats:
        """Gives the SHAP values by row, feature and class."""
        return _shap_values(bins, self.conditions, self.table, self.values)


@kernel("f8[:, :, ::1](i8[:, ::1], i8[:, :, ::1], f8[:, :, ::1], f8[:, ::1])")
def _shap_values(bins: Ints, conditions: Ints, table: Floats, values: Floats) -> Floats:
    """Goes leaf by leaf, with the rows innermost, which lets the processor take several at once."""
    columns, rows = bins.T.copy(), len(bins)
    sums = np.zeros((len(columns), values.shape[1], rows))
    patterns, weights = np.empty(rows, np.int64), np.empty(rows)
    for leaf in range(len(conditions)):
        patterns[:] = 0
        for step in range(DEPTH):
            feature, low, high = (
                conditions[leaf, step, 0],
                conditions[leaf, step, 1],
                conditions[leaf, step, 2],
            )
            for row in range(rows):
                bin = columns[uint64(feature), row]
                patterns[row] |= ((low <= bin) & (bin <= high)) << step
        for step in range(DEPTH):
            feature = uint64(conditions[leaf, step, 0])
            for row in range(rows):
                weights[row] = table[leaf, uint64(patterns[row]), step]
            for label in range(values.shape[1]):
                value = values[leaf, label]
                for row in range(rows):
                    sums[feature, label, row] += weights[row] * value
    shap = np.empty((rows, len(columns), values.shape[1]))
    for (feature, label, row), total in np.ndenumerate(sums):
        shap[row, feature, label] = np.rint(total * GRID) / GRID
    return shap
