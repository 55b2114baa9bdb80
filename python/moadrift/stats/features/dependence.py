"""How much a series' memory inflates the variance of a statistic of it.

That is (1 + r) / (1 - r), where r is the correlation between each rank and the next.
"""

import math
from typing import Any

import numpy as np
from numba.extending import register_jitable

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import count_below, rankables

PARTS = 5
PARTS_MARGIN = 0.05
HIGHEST = 0.99


def inflations(rows: Floats, allowed: bool) -> Floats:
    """By feature. All are 1 unless dependence is `allowed` for."""
    if not allowed:
        return np.ones(rows.shape[1])
    columns = rankables(rows)
    return _inflations(columns, np.sort(columns))


class Allowance:
    """The inflations of a reference's features. However long a feature's memory, it has none for
    rows that lie wholly above or below the reference, or no change could ever be found."""

    def __init__(self, reference: Floats, allowed: bool) -> None:
        self.inflations = inflations(reference, allowed)
        self.dependent = np.flatnonzero(self.inflations > 1)
        values = reference[:, self.dependent]
        self.lowest, self.highest = np.fmin.reduce(values), np.fmax.reduce(values)

    def against(self, rows: Floats) -> Floats:
        if len(self.dependent) == 0:
            return self.inflations
        return _unless_apart(rows, self.inflations, self.dependent, self.lowest, self.highest)


@kernel("f8[::1](f8[:, :], f8[::1], i8[::1], f8[::1], f8[::1])")
def _unless_apart(
    rows: Floats, inflations: Floats, dependent: Ints, lowest: Floats, highest: Floats
) -> Floats:
    left = inflations.copy()
    for i, feature in enumerate(dependent):
        reaches_up = reaches_down = False
        for row in range(len(rows)):
            reaches_up |= rows[row, feature] >= lowest[i]
            reaches_down |= rows[row, feature] <= highest[i]
            if reaches_up and reaches_down:
                break
        else:
            left[feature] = 1
    return left


@register_jitable
def of_indicators(inflation: Any) -> Any:
    """The memory of whether a value lies below some point, which a KS statistic depends on."""
    return 1 + math.log(2) * (inflation - 1)


@helper
def _next_correlation(ranks: Floats, start: int, end: int) -> float:
    """Corrected for the bias of a short series."""
    total = squares = steps = 0.0
    for i in range(start, end):
        total += ranks[i]
        squares += ranks[i] * ranks[i]
        steps += 0.0 if i == start else (ranks[i] - ranks[i - 1]) ** 2
    spread = squares - total * total / (end - start)
    if not spread > 0:
        return 0.0
    r = 1 - steps / (2 * spread)
    return r + 2 * r / (end - start)


@kernel("f8(f8[::1])")
def inflation(ranks: Floats) -> float:
    """The ranks are in order of time. It is 1 unless the memory is beyond doubt."""
    size = len(ranks)
    doubt, whole = 4 / math.sqrt(size), _next_correlation(ranks, 0, size)
    if whole <= doubt:
        return 1.0
    # One step in the series also correlates it, but not most of its parts.
    parts = np.empty(PARTS)
    for part in range(PARTS):
        place = part
        value = _next_correlation(ranks, part * size // PARTS, (part + 1) * size // PARTS)
        while place > 0 and parts[place - 1] > value:
            parts[place] = parts[place - 1]
            place -= 1
        parts[place] = value
    r = min(HIGHEST, whole, parts[PARTS // 2] + PARTS_MARGIN)
    return 1.0 if r <= doubt else (1 + r) / (1 - r)


@kernel("f8[::1](f8[:, ::1], f8[:, ::1])", nogil=True)
def _inflations(columns: Floats, ordered: Floats) -> Floats:
    results, ranks = np.empty(len(columns)), np.empty(columns.shape[1])
    for feature in range(len(columns)):
        in_order = ordered[feature]
        for row in range(len(ranks)):
            ranks[row] = count_below(in_order, columns[feature, row])
        results[feature] = inflation(ranks)
    return results
