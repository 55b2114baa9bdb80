"""Turns features into bounded columns of like size, so that no outlier outweighs a window.

The reference's 1st to 99th percentile becomes -0.5 to 0.5. Values are clipped at ±1, and a missing
one is 1. A category, or the one value of a constant feature, gets a column that is -0.5 where the
feature has that value and 0.5 elsewhere.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.order import LARGEST_MEASURE, strongest_first
from moadrift.stats.space.exact import snapped

MOST_CATEGORIES = 16


class Scaler:
    def __init__(self, reference: Floats, nominal: Sequence[bool] = ()) -> None:
        measured = np.abs(reference) <= LARGEST_MEASURE
        ordered = np.where(measured, reference, np.inf).T.copy()
        ordered.sort()
        columns = [
            (feature, *column)
            for feature, count in enumerate(measured.sum(axis=0).tolist())
            for column in _columns(ordered[feature, :count], bool(nominal and nominal[feature]))
        ]
        self.features, self.centres, self.spans = (np.array(part) for part in zip(*columns))

    def apply(self, rows: Floats) -> Floats:
        return _apply(rows, self.features, self.centres, self.spans)

    def features_of(self, strengths: Floats, least: float) -> tuple[int, ...]:
        """The features behind the columns of at least that strength, strongest first."""
        columns = strongest_first(strengths, strengths >= least)
        return tuple(dict.fromkeys(self.features[columns].tolist()))


def _columns(ordered: Floats, nominal: bool) -> Iterator[tuple[float, float]]:
    """Each column's centre and span. A span of 0 marks one that tells whether it is the centre."""
    if len(ordered) == 0:
        yield 0.0, math.inf
    elif nominal:
        categories, counts = np.unique(ordered, return_counts=True)
        for place in np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]:
            yield categories[place], 0.0
    else:
        low, high = ordered[len(ordered) // 100], ordered[-1 - len(ordered) // 100]
        yield (low + high) / 2, high - low


@kernel("f8[:, ::1](f8[:, ::1], i8[::1], f8[::1], f8[::1])")
def _apply(rows: Floats, features: Ints, centres: Floats, spans: Floats) -> Floats:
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
            scaled[row, column] = value if spans[column] else 0.5 if offset else -0.5
    return scaled
