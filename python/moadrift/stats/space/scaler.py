"""Turns features into bounded columns of like size, so that no outlier outweighs a window."""

import math
from collections.abc import Sequence

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.categories import MOST_BINS, Categories
from moadrift.stats.compiling import kernel
from moadrift.stats.order import LARGEST_MEASURE, strongest_first
from moadrift.stats.space.exact import snapped

Column = tuple[float, float, float]
"""A centre, a span, and what a missing value becomes. A span of 0 tests for equality."""

IS_MISSING: Column = (0.0, math.inf, 1.0)
EQUAL, UNEQUAL = -0.5, 0.5


class Scaler:
    """Scales numbers, and gives categories and missing values indicator columns.

    The reference's 1st to 99th percentile becomes -0.5 to 0.5, and values are clipped at ±1. Each
    bin of `Categories`, and the value of a constant feature, gets a column that is -0.5 where the
    feature has it and 0.5 elsewhere. A feature with gaps in the reference gets a column that is 1
    at a gap. In any other, a gap counts as a value that the reference lacks.

    Where categories are many, most can be unseen. Those are also dealt into the bins in turn, as
    they first appear, so that one which becomes common still shows.

    >>> scaler = Scaler(np.array([[0.0], [10], [np.nan]]))
    >>> scaler.apply(np.array([[0.0], [99], [np.nan]])).tolist()
    [[-0.5, 0.0], [1.0, 0.0], [0.0, 1.0]]
    """

    def __init__(self, reference: Floats, nominal: Sequence[bool] = ()) -> None:
        self.categories = Categories(reference, nominal) if any(nominal) else None
        has_gaps = (np.isnan(reference).sum(axis=0) > 0).tolist()
        measured = np.abs(reference) <= LARGEST_MEASURE
        ordered = np.where(measured, reference, np.inf).T.copy()
        ordered.sort()
        columns = []
        for feature, count in enumerate(measured.sum(axis=0).tolist()):
            if self.categories and nominal[feature]:
                own = _of_bins(self.categories.unseen[feature], has_gaps[feature])
            else:
                own = _of_numbers(ordered[feature, :count], has_gaps[feature])
            if has_gaps[feature] or not own:
                own.append(IS_MISSING)
            columns += [(feature, *column) for column in own]
        self.features, self.centres, self.spans, self.fills = map(np.array, zip(*columns))
        unseen = self.categories.unseen if self.categories else np.zeros(0)
        firsts = self.features.searchsorted(np.flatnonzero(unseen == MOST_BINS)).tolist()
        self.dealt: dict[int, dict[float, int]] = {first: {} for first in firsts}
        """For the first column of each such feature, the bins of its unseen categories."""

    def apply(self, rows: Floats, in_reference: bool = False) -> Floats:
        """Scales rows. Those `in_reference` get the share of unseen categories of new rows."""
        binned = self.categories.of(rows, in_reference) if self.categories else rows
        scaled = _apply(binned, self.features, self.centres, self.spans, self.fills)
        for first, bins in self.dealt.items():
            unseen = np.flatnonzero(binned[:, self.features[first]] == MOST_BINS)
            codes = rows[unseen, self.features[first]].tolist()
            columns = [first + bins.setdefault(code, len(bins) % MOST_BINS) for code in codes]
            scaled[unseen, columns] = EQUAL
        return scaled

    def features_of(self, strengths: Floats, least: float) -> tuple[int, ...]:
        """Names the features behind the columns of at least that strength, strongest first."""
        columns = strongest_first(strengths, strengths >= least)
        return tuple(dict.fromkeys(self.features[columns].tolist()))


def _of_bins(unseen: int, has_gaps: bool) -> list[Column]:
    seen = [(float(index), 0.0, UNEQUAL) for index in range(unseen)]
    return [*seen, (float(unseen), 0.0, UNEQUAL if has_gaps else EQUAL)]


def _of_numbers(ordered: Floats, has_gaps: bool) -> list[Column]:
    if len(ordered) == 0:
        return []
    low, high = ordered[len(ordered) // 100], ordered[-1 - len(ordered) // 100]
    usual, unusual = (0.0, 1.0) if high > low else (EQUAL, UNEQUAL)
    return [((low + high) / 2, high - low, usual if has_gaps else unusual)]


@kernel("f8[:, ::1](f8[:, ::1], i8[::1], f8[::1], f8[::1], f8[::1])")
def _apply(rows: Floats, features: Ints, centres: Floats, spans: Floats, fills: Floats) -> Floats:
    scaled = np.empty((len(rows), len(features)))
    for row in range(len(rows)):
        for column in range(len(features)):
            scaled[row, column] = rows[row, uint64(features[column])]
        # Apart from the gathering above, this loop vectorises.
        for column in range(len(features)):
            offset = scaled[row, column] - centres[column]
            value = offset / spans[column]
            value = value if value < 1 else 1.0
            value = snapped(value if value > -1 else -1.0)
            value = value if spans[column] else UNEQUAL if offset else EQUAL
            scaled[row, column] = fills[column] if math.isnan(offset) else value
    return scaled
