"""G-tests of each feature's category counts, and of its share of missing values.

A test of a table with two lines is conditional on its totals. Most cells of a feature with many
categories are too small for the chi-square limit, so G's exact mean and variance fix the
chi-square's shift and its degrees of freedom.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.features.two_sample import FIRST, SECOND, SortedBatch, merge
from moadrift.stats.order import LARGEST_MEASURE

# A larger reference is shrunk to this many windows of rows: more would add little power.
MOST_WINDOWS = 10
LEAST_P_VALUE = 1e-300
# The test of a missing share comes on top of the feature's own, so it gets a part of the level.
MISSING_STRICTNESS = 4
# From this expected count on, Williams's correction gives a cell's moments.
LARGE_CELL = 3
BINOMIAL_TERMS = 24
# A cell is one number, its total times this plus its count in the second sample, so that it sorts.
TOTAL = 1 << 32


class CountTests:
    """Tests windows against a reference's categories and missing values.

    >>> reference = np.tile([[1.0, 0.5], [2, 0.7]], (50, 1))
    >>> window = np.tile([[1.0, 0.5], [3, np.nan]], (50, 1))
    >>> (CountTests(reference, nominal=[True, False]).p_values(window) < 1e-9).tolist()
    [True, False, False, True]
    """

    def __init__(self, reference: Floats, nominal: Sequence[bool], enabled: bool = True) -> None:
        self.enabled, self.size = enabled, len(reference)
        self.nominal = np.flatnonzero(np.logical_and(nominal, enabled))
        self.missing, self.categories = missing_counts(reference), self.sorted_codes(reference)

    def sorted_codes(self, rows: Floats) -> SortedBatch:
        return SortedBatch.of(rows.take(self.nominal, axis=1), range(len(self.nominal)))

    def is_idle(self, rows: Floats) -> bool:
        """Says whether no window of these rows has anything to test."""
        if not self.enabled:
            return True
        if len(self.nominal) or np.count_nonzero(self.missing):
            return False
        return not np.count_nonzero(missing_counts(rows))

    def scores(self, of_values: Floats, rows: Floats, scale: Callable[[Floats], Floats]) -> Floats:
        """Joins a detector's own scores with these tests', whose -ln p it brings to its `scale`.

        The result has a score for each feature's values, then one for each missing share.
        """
        width = len(of_values)
        if self.is_idle(rows):
            return np.concatenate([of_values, np.zeros(width)])
        p_values = self.p_values(rows)
        p_values[width:] *= MISSING_STRICTNESS
        found = scale(-np.log(np.minimum(1, np.maximum(LEAST_P_VALUE, p_values))))
        scores = np.concatenate([of_values, found[width:]])
        scores[self.nominal] = found[self.nominal]
        return scores

    def p_values(self, rows: Floats) -> Floats:
        """Tests each feature's categories, then each missing share. Numbers get 1."""
        from scipy.special import chdtrc

        counts = self.missing, self.size, missing_counts(rows), len(rows)
        return chdtrc(
            *_chi_squares(self.nominal, *self.categories, *self.sorted_codes(rows), *counts)
        )

    def describe(self, rows: Floats) -> tuple[Floats, Floats]:
        """Gives each nominal feature's G, and Cramér's V less its bias."""
        codes, (g, v) = self.sorted_codes(rows), np.full((2, len(self.nominal)), np.nan)
        for i, (n, m) in enumerate(zip(self.categories.measured, codes.measured)):
            if n and m:
                cells = _cells(self.categories.columns[i], codes.columns[i], int(n + m))
                total, count = np.divmod(cells, TOTAL)
                share = m / (n + m)
                pearson = ((count - share * total) ** 2 / total).sum() / (share * (1 - share))
                g[i] = sum(_deviance(*cell, share) for cell in zip(count, total))
                v[i] = math.sqrt(max(0, pearson - (len(cells) - 1)) / (n + m))
        return g, v


@kernel("i8[::1](f8[:, ::1])")
def missing_counts(rows: Floats) -> Ints:
    """Counts each feature's missing and infinite values."""
    counts = np.zeros(rows.shape[1], np.int64)
    for row in range(len(rows)):
        for feature in range(len(counts)):
            counts[feature] += not abs(rows[row, feature]) <= LARGEST_MEASURE
    return counts


@kernel("i8[::1](f8[::1], f8[::1], i8)")
def _cells(first: Floats, second: Floats, values: int) -> Ints:
    """Counts the categories of two sorted columns, and pools those that occur only once."""
    steps = np.zeros((3, values + 1))
    categories = merge(first, second, values, steps)
    cells, kept, pooled = np.empty(categories + 1, np.int64), 0, 0
    for g in range(1, categories + 1):
        count = int(steps[SECOND, g] - steps[SECOND, g - 1])
        total = count + int(steps[FIRST, g] - steps[FIRST, g - 1])
        if total == 1:
            pooled += TOTAL + count
        else:
            cells[kept] = total * TOTAL + count
            kept += 1
    cells[kept] = pooled
    # Sums in this order do not depend on the codes, even in their last bit.
    return np.sort(cells[: kept + (pooled > 0)])


@helper
def _deviance(count: int, total: int, share: float) -> float:
    """Gives a cell's part of G, where `share` of its total is expected to be the count."""
    rest = total - count
    inside = count * math.log(count / (total * share)) if count else 0.0
    outside = rest * math.log(rest / (total * (1 - share))) if rest else 0.0
    return 2 * (inside + outside)


@helper
def _deviance_moments(total: int, share: float) -> tuple[float, float, float]:
    """Gives the mean and variance of a cell's deviance, and its covariance with the count."""
    if total * share >= LARGE_CELL:
        mean = 1 + (1 / (share * (1 - share)) - 1) / (6 * total)
        return mean, 2 * mean * mean, 0.0
    mean = square = covariance = 0.0
    probability = math.exp(total * math.log(1 - share))
    for count in range(min(total, BINOMIAL_TERMS) + 1):
        deviance = _deviance(count, total, share)
        mean += probability * deviance
        square += probability * deviance * deviance
        covariance += probability * deviance * (count - total * share)
        probability *= (total - count) / (count + 1) * share / (1 - share)
    return mean, square - mean * mean, covariance


@kernel("UniTuple(f8, 2)(i8[::1], f8)")
def _chi_square(cells: Ints, share: float) -> tuple[float, float]:
    """Gives the degrees of freedom, and G shifted to have that mean."""
    if len(cells) < 2 or not 0 < share < 1:
        return 1.0, 0.0
    # Fixing the samples' sizes takes away one degree of freedom, and the variance they explain.
    excess, freedom = 1.0, -1.0
    mean = variance = covariance = deviance = with_size = rows = 0.0
    for i, cell in enumerate(cells):
        total, count = divmod(cell, TOTAL)
        if i == 0 or total != cells[i - 1] // TOTAL:
            mean, variance, covariance = _deviance_moments(total, min(share, 1 - share))
        if i == 0 or cell != cells[i - 1]:
            deviance = _deviance(count, total, share)
        excess += deviance - mean
        freedom += variance / 2
        with_size += covariance
        rows += total
    freedom = max(1.0, freedom - with_size * with_size / (2 * rows * share * (1 - share)))
    return freedom, max(0.0, freedom + excess)


@kernel("f8[:, ::1](i8[::1], f8[:, ::1], f8[::1], f8[:, ::1], f8[::1], i8[::1], i8, i8[::1], i8)")
def _chi_squares(
    nominal: Ints, firsts: Floats, ns: Floats, seconds: Floats, ms: Floats,
    missing_before: Ints, rows_before: int, missing: Ints, rows: int,
) -> Floats:  # fmt: skip
    width, both = len(missing), rows_before + rows
    results = np.zeros((2, 2 * width))
    results[0] = 1
    for i, feature in enumerate(nominal):
        cells = _cells(firsts[i], seconds[i], int(ns[i] + ms[i]))
        results[0, feature], results[1, feature] = _chi_square(cells, ms[i] / (ns[i] + ms[i]))
    for feature in range(width):
        total = missing_before[feature] + missing[feature]
        if 0 < total < both:
            cell = total * TOTAL + missing[feature]
            cells = np.array([cell, both * TOTAL + rows - cell])
            results[0, width + feature], results[1, width + feature] = _chi_square(
                cells, rows / both
            )
    return results
