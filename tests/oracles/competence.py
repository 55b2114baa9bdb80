from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist

from .windows import above, halves, level, permutation_threshold, scaler, subset, window_alarms

SPECS = [
    "competence",
    "competence:preset=paper",
    "competence:preset=paper,reference_size=60,window=40,stride=20,neighbourhood=0.1,alpha=0.2",
]
ROWS = slice(2300, 3400)


def distance_of(pool, radius):
    """Gives the distance as a function of which rows are new."""
    distances = cdist(pool, pool, "sqeuclidean").round(9)
    near = (distances < radius) | (distances == 0)
    related_sets = {frozenset(np.flatnonzero(line).tolist()) for line in near}
    closures = np.array([[row in each for each in related_sets] for row in range(len(pool))])
    shares = closures / closures.sum(axis=1, keepdims=True)

    def distance(is_new):
        gaps = is_new @ shares / is_new.sum() - ~is_new @ shares / (~is_new).sum()
        return 2 * gaps[gaps > 0].sum()

    return distance


def prepare(reference, rng, neighbourhood, alpha, **params):
    fitting, past = (reference, reference) if alpha else halves(reference)
    scaled = scaler(fitting)
    pairs = np.sort(pdist(scaled(fitting), "sqeuclidean").round(9))
    radius = pairs[int(neighbourhood * len(pairs))]

    def test(window):
        distance = distance_of(np.concatenate([scaled(past), window]), radius)
        places = np.arange(len(past) + len(window))
        is_new = places >= len(past)
        observed = distance(is_new)
        if not alpha:
            threshold = permutation_threshold(
                lambda orders: [*map(distance, orders)], is_new, level(len(window), **params)
            )
            return above(observed, threshold)
        reached = 0
        for drawn in range(1, 501):
            picks = subset(rng, len(places), len(window))
            reached += distance(np.isin(places, picks)) >= observed - 1e-12
            if drawn % 20 == 0 and reached / 500 >= alpha:
                return None
        return observed

    return scaled, test


alarms = partial(window_alarms, prepare)
