"""A one-class SVM with a Gaussian kernel (Schölkopf et al. 2001), fitted by SMO."""

import math

import numpy as np

from moadrift.core.contract import Flags, Floats
from moadrift.stats.compiling import kernel
from moadrift.stats.space.exact import gaussian, on_grid, squared_distances

TOLERANCE = 1e-4
# A row on the boundary, as the copy of a support vector is, counts as inside.
BOUNDARY = 1e-3
STEPS_PER_ROW = 100


class OneClassSvm:
    """An outline of the rows that leaves a share `nu` of them outside."""

    def __init__(self, rows: Floats, nu: float, gamma: float) -> None:
        weights = np.clip(nu * len(rows) - np.arange(len(rows)), 0, 1)
        self.offset = _solve(gaussian(squared_distances(rows, rows), gamma), weights)
        self.support, self.weights = rows[weights > 0], on_grid(weights[weights > 0])
        self.gamma = gamma

    def outliers(self, rows: Floats) -> Flags:
        decisions = gaussian(squared_distances(rows, self.support), self.gamma) @ self.weights
        return decisions < self.offset - BOUNDARY


@kernel("f8(f8[:, ::1], f8[::1])")
def _solve(gram: Floats, weights: Floats) -> float:
    """Solves the dual by sequential minimal optimisation, and returns the offset.

    The working pair is the maximal violating one: weight moves from the row of the highest
    decision value that has some, to that of the lowest that has room.
    """
    count = len(weights)
    decisions = np.zeros(count)
    for row in range(count):
        for i in range(count):
            decisions[i] += weights[row] * gram[row, i]
    lowest = highest = 0.0
    for _ in range(STEPS_PER_ROW * count):
        up = down = 0
        lowest, highest = math.inf, -math.inf
        for i in range(count):
            if decisions[i] < lowest and weights[i] < 1:
                up, lowest = i, decisions[i]
            if decisions[i] > highest and weights[i] > 0:
                down, highest = i, decisions[i]
        if highest - lowest < TOLERANCE:
            break
        wanted = (highest - lowest) / (2 - 2 * gram[up, down])
        moved = min(wanted, 1 - weights[up], weights[down])
        weights[up] += moved
        weights[down] -= moved
        for i in range(count):
            decisions[i] += moved * (gram[up, i] - gram[down, i])
    return (lowest + highest) / 2
