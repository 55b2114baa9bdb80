"""A weighted vote among a few members."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel


@kernel("f8[::1](f8[:, :], f8[:, :], f8[:])")
def support(labels: Floats, weights: Floats, chosen: Floats) -> Floats:
    """`labels` and `weights` are by member and row."""
    sums = np.zeros(len(chosen))
    for member in range(len(labels)):
        for row in range(len(chosen)):
            if labels[member, row] == chosen[row]:
                sums[row] += weights[member, row]
    return sums


@kernel("f8[::1](f8[:, :], f8[:, :])")
def winners(labels: Floats, weights: Floats) -> Floats:
    """A tie goes to the earliest member's label, so no order of the classes matters."""
    best, most = labels[0].copy(), support(labels, weights, labels[0])
    for member in range(1, len(labels)):
        sums = support(labels, weights, labels[member])
        for row in range(len(best)):
            if sums[row] > most[row]:
                best[row], most[row] = labels[member, row], sums[row]
    return best
