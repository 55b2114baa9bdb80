"""Follows the label-free estimate's error through the periods, as a hidden Markov chain.

The error is in log odds for a share, and in logarithms for a loss. It is a level that wanders,
plus a part that lasts one period. Both have heavy tails, so that a sudden fall is not smoothed
away. How large they are is learnt from the labels, as weights on a grid of sizes.
"""

from functools import cache

import numpy as np
from scipy.special import stdtr

from moadrift.core.contract import Floats

ERRORS = 0.8 * np.sinh(np.linspace(-3, 3, 121))
"""The values that the error can take, which lie closest together near 0."""
WIDTHS = np.gradient(ERRORS)
SIZES = np.array([0.01, 0.03, 0.07, 0.15, 0.3, 0.6])
FIRST_SIZE = 0.3
DEGREES_OF_FREEDOM = 3


def start(likelihood: Floats) -> Floats:
    """Gives the error's probabilities in the reference, from the likelihood of its labels."""
    return _normalised(_moves(FIRST_SIZE)[len(ERRORS) // 2] * likelihood)


def priors(first: Floats, likelihoods: Floats) -> Floats:
    """Gives each period's probabilities of the errors, from the labels of all other periods."""
    moves = np.array([_moves(size) for size in SIZES])
    back = moves.transpose(0, 2, 1)
    # Axes: the period, the size of the level's step, that of the passing part, and the level.
    seen = (likelihoods @ back).swapaxes(0, 1)[:, None]
    levels = np.empty((len(likelihoods), len(SIZES), len(SIZES), len(ERRORS)))
    # The passing part's size has a flat prior, which keeps few labels from ruling it out.
    ahead = np.broadcast_to(SIZES[:, None] * first, levels.shape[1:])
    for period, likelihood in enumerate(seen):
        levels[period] = _normalised(ahead @ moves)
        ahead = levels[period] * likelihood
    behind = np.ones(levels.shape[1:])
    for period in reversed(range(len(seen))):
        levels[period] *= behind
        behind = _normalised((behind * seen[period]) @ back)
    found = (levels.sum(axis=1).swapaxes(0, 1) @ moves).sum(axis=0)
    return found / found.sum(axis=1, keepdims=True)


@cache
def _moves(size: float) -> Floats:
    """Gives the probabilities of a step from each error to each other, under Student's t."""
    edges = np.r_[-np.inf, (ERRORS[1:] + ERRORS[:-1]) / 2, np.inf]
    return np.diff(stdtr(DEGREES_OF_FREEDOM, (edges - ERRORS[:, None]) / size))


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum()
