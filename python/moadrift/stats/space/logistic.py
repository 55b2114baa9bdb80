"""Tells two samples apart by logistic regression, with a penalty of half the squared weights."""

import math

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.rng import Rng, subsets
from moadrift.stats.space.exact import dot, snapped

MOST_STEPS = 50
# Fitting ends when the gradient is this share of its first length.
TOLERANCE = 0.003


def cross_validated_aucs(rows: Floats, old: int, rng: Rng) -> tuple[float, float, float]:
    """Gives the AUC of two shuffled, stratified folds, then of both together.

    The first `old` rows are one sample.
    """
    scores = _scores(rows, old, rng)
    scores.sort()
    return _aucs(scores)


@helper
def _fit(rows: Floats, old: int, chosen: Ints) -> Floats:
    """Fits by Polak-Ribière conjugate gradients, with a Newton step along each direction.

    The last weight is the intercept.
    """
    count, width = len(chosen), rows.shape[1]
    weights, direction = np.zeros(width + 1), np.zeros(width + 1)
    gradient, previous = np.zeros(width + 1), np.zeros(width + 1)
    scores, probabilities, changes = np.zeros(count), np.empty(count), np.empty(count)
    slopes = direction[:width]
    first_norm = last_norm = 0.0
    for step in range(MOST_STEPS):
        gradient, previous = previous, gradient
        for j in range(width + 1):
            gradient[j] = 0.0
        for i in range(count):
            probabilities[i] = snapped(1 / (1 + math.exp(-scores[i])))
            row = chosen[i]
            error = probabilities[i] - (row >= old)
            for j in range(width):
                gradient[j] += error * rows[row, j]
            gradient[width] += error
        norm = polak_ribiere = 0.0
        for j in range(width + 1):
            gradient[j] += weights[j]
            norm += gradient[j] * gradient[j]
            polak_ribiere += gradient[j] * (gradient[j] - previous[j])
        first_norm = first_norm if step else norm
        if norm <= TOLERANCE * TOLERANCE * first_norm:
            break
        beta = max(0.0, polak_ribiere / last_norm) if step else 0.0
        last_norm = norm
        slope = curvature = 0.0
        for j in range(width + 1):
            direction[j] = snapped(beta * direction[j] - gradient[j])
            slope += gradient[j] * direction[j]
            curvature += direction[j] * direction[j]
        if curvature == 0:
            break
        for i in range(count):
            changes[i] = dot(rows, chosen[i], slopes) + direction[width]
            curvature += probabilities[i] * (1 - probabilities[i]) * changes[i] * changes[i]
        step_size = -slope / curvature
        for j in range(width + 1):
            weights[j] += step_size * direction[j]
        for i in range(count):
            scores[i] += step_size * changes[i]
    for j in range(width + 1):
        weights[j] = snapped(weights[j])
    return weights


@kernel("f8[:, :, ::1](f8[:, ::1], i8, u8[::1])")
def _scores(rows: Floats, old: int, rng: Rng) -> Floats:
    """Gives the out-of-fold scores by fold and sample, padded with infinity."""
    count, width = rows.shape
    fold_of = np.zeros(count, np.int64)
    for first, size in ((0, old), (old, count - old)):
        for row in subsets(rng, 1, size, size // 2)[0]:
            fold_of[first + row] = 1
    scores = np.full((2, 2, (max(old, count - old) + 1) // 2), np.inf)
    for fold in range(2):
        chosen, size = np.empty(count, np.int64), 0
        for row in range(count):
            chosen[size] = row
            size += fold_of[row] != fold
        weights, filled = _fit(rows, old, chosen[:size]), np.zeros(2, np.int64)
        for row in range(count):
            if fold_of[row] == fold:
                sample = int(row >= old)
                scores[fold, sample, filled[sample]] = dot(rows, row, weights[:width]) + weights[-1]
                filled[sample] += 1
    return scores


@helper
def _wins(old: Floats, new: Floats) -> tuple[float, int]:
    """Counts the pairs in which the new score is higher, a tie as half, and all pairs."""
    below = up_to = wins = count = size = 0
    for score in old:
        size += score < math.inf
    for score in new:
        if score < math.inf:
            while below < size and old[below] < score:
                below += 1
            while up_to < size and old[up_to] <= score:
                up_to += 1
            wins, count = wins + below + up_to, count + 1
    return wins / 2, count * size


@kernel("UniTuple(f8, 3)(f8[:, :, ::1])")
def _aucs(scores: Floats) -> tuple[float, float, float]:
    wins, pairs = np.empty(4), np.empty(4)
    for i in range(4):
        wins[i], pairs[i] = _wins(scores[i // 2, 0], scores[i % 2, 1])
    return wins[0] / pairs[0], wins[3] / pairs[3], wins.sum() / pairs.sum()
