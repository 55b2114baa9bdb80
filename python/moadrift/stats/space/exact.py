"""Arithmetic on multiples of 2⁻¹⁶, whose sums of products are exact in any order.

So each twin may use its fastest routine, and both still get the same bits, ties included.
"""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import helper, kernel

STEPS = 65536.0


def on_grid(values: Floats) -> Floats:
    return _on_grid(values.ravel()).reshape(values.shape)


def squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def squared_distances(rows: Floats, others: Floats) -> Floats:
    distances = (-2 * rows) @ others.T
    distances += squares(rows)[:, None]
    distances += squares(others)
    return distances


def gaussian(distances: Floats, gamma: float) -> Floats:
    """The kernel, from squared distances."""
    return on_grid(np.exp(-gamma * distances))


@helper
def snapped(value: float) -> float:
    return np.rint(value * STEPS) * (1 / STEPS)


@kernel("f8[::1](f8[::1])")
def _on_grid(values: Floats) -> Floats:
    rounded = np.empty(len(values))
    for i in range(len(values)):
        rounded[i] = snapped(values[i])
    return rounded


@kernel("f8(f8[:, ::1], i8, f8[::1])", fastmath=True)
def dot(rows: Floats, row: int, vector: Floats) -> float:
    total = 0.0
    for i in range(len(vector)):
        total += rows[row, i] * vector[i]
    return total


@kernel("f8(f8[::1], f8[::1])", fastmath=True)
def squared_distance(one: Floats, other: Floats) -> float:
    total = 0.0
    for i in range(len(one)):
        total += (one[i] - other[i]) ** 2
    return total
