"""A Gaussian on each row, each with a full covariance of its own (Song et al., KDD 2007)."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.space.exact import on_grid

# Added to every variance. A kernel explains only a few rows, and would collapse onto them.
RIDGE = 1 / 512
MOST_ROUNDS = 40
TOLERANCE = 0.01
# A log density this far below the largest adds nothing, and underflow is slow.
NEGLIGIBLE = 40


class KernelDensity:
    """Fits the covariances by EM, until the leave-one-out log-likelihood changes by under 1%.

    A kernel's log density is a quadratic in the row, so one matrix product gives them all.

    >>> density = KernelDensity(np.linspace(-0.5, 0.5, 101)[:, None])
    >>> np.exp(density.log_densities(np.array([[0.0], [2]]))).round(2).tolist()
    [0.87, 0.0]
    """

    def __init__(self, rows: Floats) -> None:
        terms, weights, earlier = _monomials(rows), 1 - np.eye(len(rows)), math.inf
        for _ in range(1 + MOST_ROUNDS):
            self.quadratics = _quadratics(rows, weights @ terms)
            logs = self.quadratics @ terms.T
            np.fill_diagonal(logs, -math.inf)
            totals = _log_sums(logs)
            likelihood = totals.sum() - len(rows) * math.log(len(rows) - 1)
            if abs(likelihood - earlier) < TOLERANCE * abs(earlier):
                break
            logs -= totals
            # Only a kernel's relative weights count. The grid keeps the twins' last bits out.
            weights, earlier = on_grid(np.exp(logs - logs.max(axis=1, keepdims=True))), likelihood

    def log_densities(self, rows: Floats) -> Floats:
        return _log_sums(self.quadratics @ _monomials(rows).T) - math.log(len(self.quadratics))


def _monomials(rows: Floats) -> Floats:
    """Gives the products of each pair among 1 and a row's values."""
    extended = np.column_stack([np.ones(len(rows)), rows])
    first, second = np.tril_indices(extended.shape[1])
    return extended[:, first] * extended[:, second]


def _quadratics(centres: Floats, sums: Floats) -> Floats:
    """Gives each kernel's coefficients, from its weighted sums of the rows' monomials."""
    count, width = centres.shape
    first, second = np.tril_indices(width + 1)
    moments = np.empty((count, width + 1, width + 1))
    moments[:, first, second] = moments[:, second, first] = sums / sums[:, :1]
    # This takes 1 and a row's values to the row's offset from a kernel's centre.
    offsets = np.concatenate([-centres[:, :, None], np.tile(np.eye(width), (count, 1, 1))], axis=2)
    roots = np.linalg.cholesky(offsets @ moments @ offsets.swapaxes(1, 2) + RIDGE * np.eye(width))
    whitened = np.linalg.solve(roots, offsets)
    products = (whitened.swapaxes(1, 2) @ whitened)[:, first, second]
    quadratics = products * np.where(first == second, -0.5, -1)
    quadratics[:, 0] -= np.log(math.sqrt(math.tau) * roots.diagonal(0, 1, 2)).sum(axis=1)
    return quadratics


def _log_sums(logs: Floats) -> Floats:
    """Sums over the kernels. SciPy's `logsumexp` takes several times as long."""
    largest = logs.max(axis=0)
    return largest + np.log(np.exp(np.maximum(logs - largest, -NEGLIGIBLE)).sum(axis=0))
