"""A one-class SVM with a Gaussian kernel (Schölkopf et al. 2001), fitted pair by pair."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel
from moadrift.stats.space.exact import gaussian, on_grid, squared_distances
from moadrift.stats.space.points import Flags

TOLERANCE = 1e-4
# A row on the boundary, as the copy of a support vector is, counts as inside.
BOUNDARY = 1e-3
STEPS_PER_ROW = 100


class OneClassSvm:
    def __init__(self, rows: Floats, nu: float, gamma: float) -> None:
        weights = np.clip(nu * len(rows) - np.arange(len(rows)), 0, 1)
        self.offset = _solve(gaussian(squared_distances(rows, rows), gamma), weights)
        self.support, self.weights = rows[weights > 0], on_grid(weights[weights > 0])
        self.gamma = gamma

    def outliers(self, rows: Floats) -> Flags:
        likeness = gaussian(squared_distances(rows, self.support), self.gamma) @ self.weights
        return likeness < self.offset - BOUNDARY


@kernel("f8(f8[:, ::1], f8[::1])")
def _solve(gram: Floats, weights: Floats) -> float:
    """Moves weight from the most typical row that has some to the least typical that has room."""
    count = len(weights)
    likeness = np.zeros(count)
    for row in range(count):
        for i in range(count):
            likeness[i] += weights[row] * gram[row, i]
    lowest = highest = 0.0
    for _ in range(STEPS_PER_ROW * count):
        taker = giver = 0
        lowest, highest = math.inf, -math.inf
        for i in range(count):
            if likeness[i] < lowest and weights[i] < 1:
                taker, lowest = i, likeness[i]
            if likeness[i] > highest and weights[i] > 0:
                giver, highest = i, likeness[i]
        if highest - lowest < TOLERANCE:
            break
        wanted = (highest - lowest) / (2 - 2 * gram[taker, giver])
        moved = min(wanted, 1 - weights[taker], weights[giver])
        weights[taker] += moved
        weights[giver] -= moved
        for i in range(count):
            likeness[i] += moved * (gram[taker, i] - gram[giver, i])
    return (lowest + highest) / 2
