"""ABCD's window of losses, and the split of it at which Bernstein's bound is smallest.

Evidence is minus the bound's logarithm.
"""

import math

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.rng import Rng, subsets

SPLITS = 20
LEAST_SIDE = 30
LEAST_VARIANCE = 1e-10
SIZE, SPLIT = 0, 1
LOSS, SUM, SQUARES = range(3)


class LossWindow:
    """Holds rows of squared errors, and drops their third quarter when it is full."""

    def __init__(self, capacity: int, columns: int, bound: float) -> None:
        self.bound = bound
        self.errors, self.series = np.zeros((capacity, columns)), np.zeros((3, capacity + 1))
        self.places = np.zeros(2, np.int64)

    def add(self, errors: Floats) -> float:
        """Takes rows of squared errors, and returns the evidence at the best split."""
        return _add(errors, self.errors, self.series, self.places, self.bound)

    def permuted(self, rng: Rng, rounds: int) -> Floats:
        size = self.places[SIZE]
        return _reordered(self.series[LOSS], subsets(rng, rounds, size, size), self.bound)

    def rows_after_split(self) -> int:
        """Counts the rows after the best split that are surely consecutive."""
        return min(int(self.places[SIZE] - self.places[SPLIT]), len(self.errors) // 4)

    def by_column(self) -> Floats:
        size, split = self.places
        sides = self.errors[:split], self.errors[split:size]
        sums = [np.cumsum(side**power, axis=0)[-1].tolist() for side in sides for power in (1, 2)]
        return np.array([_evidence(split, size - split, *each, self.bound) for each in zip(*sums)])


@helper
def _exponent(rows: int, total: float, squares: float, gap: float, bound: float) -> float:
    variance = max(0.0, squares - total * total / rows) / (rows - 1)
    return rows * gap * gap / (2 * (variance + bound * gap / 3 + LEAST_VARIANCE))


@kernel("f8(i8, i8, f8, f8, f8, f8, f8)")
def _evidence(
    n1: int, n2: int, sum1: float, squares1: float, sum2: float, squares2: float, bound: float
) -> float:
    gap = abs(sum1 / n1 - sum2 / n2) / (n1 + n2)
    one = _exponent(n1, sum1, squares1, gap * n2, bound)
    other = _exponent(n2, sum2, squares2, gap * n1, bound)
    return min(one, other) - math.log(2 + 2 * math.exp(-abs(one - other)))


@helper
def _append(series: Floats, size: int, loss: float) -> None:
    series[LOSS, size] = loss
    series[SUM, size + 1] = series[SUM, size] + loss
    series[SQUARES, size + 1] = series[SQUARES, size] + loss * loss


@helper
def _best_split(series: Floats, size: int, bound: float) -> tuple[float, int]:
    best, best_split = -math.inf, 0
    for i in range(SPLITS if size >= 2 * LEAST_SIDE else 0):
        split = size - LEAST_SIDE - i * (size - 2 * LEAST_SIDE) // SPLITS
        total, squares = series[SUM, split], series[SQUARES, split]
        later, later_squares = series[SUM, size] - total, series[SQUARES, size] - squares
        evidence = _evidence(split, size - split, total, squares, later, later_squares, bound)
        if evidence > best:
            best, best_split = evidence, split
    return best, best_split


@kernel("f8(f8[:, ::1], f8[:, ::1], f8[:, ::1], i8[::1], f8)")
def _add(new: Floats, errors: Floats, series: Floats, places: Ints, bound: float) -> float:
    size, (capacity, columns) = places[SIZE], errors.shape
    for row in range(len(new)):
        if size == capacity:
            size = capacity // 2
            for later in range(capacity - capacity // 4, capacity):
                for column in range(columns):
                    errors[size, column] = errors[later, column]
                _append(series, size, series[LOSS, later])
                size += 1
        total = 0.0
        for column in range(columns):
            errors[size, column] = new[row, column]
            total += new[row, column]
        _append(series, size, total / columns)
        size += 1
    evidence, places[SPLIT] = _best_split(series, size, bound)
    places[SIZE] = size
    return evidence


@kernel("f8[::1](f8[::1], i8[:, ::1], f8)")
def _reordered(losses: Floats, orders: Ints, bound: float) -> Floats:
    rounds, size = orders.shape
    series, draws = np.zeros((3, size + 1)), np.empty(rounds)
    for round in range(rounds):
        for i in range(size):
            _append(series, i, losses[orders[round, i]])
        draws[round] = _best_split(series, size, bound)[0]
    return draws
