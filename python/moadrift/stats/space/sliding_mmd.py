"""The unbiased squared MMD between a reference and a sliding window.

The kernel's width is the median distance between distinct rows of the reference.
"""

import math

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.space.exact import (
    dot,
    gaussian,
    snapped,
    squared_distance,
    squared_distances,
    squares,
)

ACROSS, LATER = 0, 1  # a row's kernel sums: with the reference, and with later rows of the window


class SlidingMmd:
    def __init__(self, reference: Floats, window: int) -> None:
        self.reference, size = reference, len(reference)
        distances = squared_distances(reference, reference)
        apart = distances[distances > 0]
        middle = len(apart) // 2
        self.gamma = 0.5 / np.partition(apart, middle)[middle] if len(apart) else 0.5
        self.own_mean = (gaussian(distances, self.gamma).sum() - size) / (size * (size - 1))
        self.rows, self.sums = np.zeros((window, reference.shape[1])), np.zeros((2, window))
        self.by_column, self.squares, self.seen = reference.T.copy(), squares(reference), 0

    def slide(self, rows: Floats) -> Floats:
        """The statistic after each row, which is valid once the window is full."""
        products = rows @ self.by_column
        statistics = _slide(
            rows, products, self.squares, self.gamma, self.seen, self.rows, self.sums
        )
        self.seen += len(rows)
        return statistics + self.own_mean

    def of_picks(self, pool: Floats, picks: Ints) -> Floats:
        """The statistic of each line of picked rows against the whole pool."""
        gram = gaussian(squared_distances(pool, pool), self.gamma)
        means = (gram.sum(axis=1) - 1) / (len(pool) - 1)
        gram -= means + (means[:, None] - means.mean())
        # A row that is picked twice stands for two different rows.
        np.fill_diagonal(gram, 0)
        return _pair_means(gram, picks)


@kernel("f8[::1](f8[:, ::1], f8[:, ::1], f8[::1], f8, i8, f8[:, ::1], f8[:, ::1])")
def _slide(
    rows: Floats, products: Floats, squares: Floats, gamma: float, seen: int, held: Floats,
    sums: Floats,
) -> Floats:  # fmt: skip
    """The statistic's two terms that depend on the window."""
    terms, window = np.empty(len(rows)), len(held)
    for row in range(len(rows)):
        slot, own, across = (seen + row) % window, dot(rows, row, rows[row]), 0.0
        for other in range(len(squares)):
            across += snapped(math.exp(-gamma * (own + squares[other] - 2 * products[row, other])))
        for feature in range(rows.shape[1]):
            held[slot, feature] = rows[row, feature]
        sums[ACROSS, slot], sums[LATER, slot] = across, 0.0
        all_across = all_later = 0.0
        for other in range(min(window, seen + row + 1)):
            if other != slot:
                distance = squared_distance(rows[row], held[other])
                sums[LATER, other] += snapped(math.exp(-gamma * distance))
            all_across += sums[ACROSS, other]
            all_later += sums[LATER, other]
        within = all_later / (window * (window - 1))
        terms[row] = 2 * (within - all_across / (window * len(squares)))
    return terms


@kernel("f8[::1](f8[:, ::1], i8[:, ::1])")
def _pair_means(gram: Floats, picks: Ints) -> Floats:
    rounds, count = picks.shape
    means = np.empty(rounds)
    for round in range(rounds):
        total = 0.0
        for i in range(count):
            for j in range(i):
                total += gram[uint64(picks[round, i]), uint64(picks[round, j])]
        means[round] = 2 * total / (count * (count - 1))
    return means
