from functools import partial

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist

from .windows import above, halves, level, permutation_threshold, scaler, subset, window_alarms

SPECS = ["ldd", "ldd:preset=paper", "ldd:preset=paper,neighbourhood=0.3,alpha=0.001,window=60"]
ROWS = slice(2300, 3400)


def degrees_of(pool, neighbourhood):
    """Gives each row's degree as a function of which rows are new."""
    distances = cdist(pool, pool, "sqeuclidean").round(9)
    near = distances <= np.sort(distances)[:, [int(neighbourhood * len(pool)) - 1]]

    def degrees(is_new):
        new, old = near[:, is_new].mean(axis=1), near[:, ~is_new].mean(axis=1)
        return np.where(is_new, old, new) / np.where(is_new, new, old) - 1

    return degrees


def prepare(reference, rng, neighbourhood, alpha, **params):
    fitting, past = (reference, reference) if alpha else halves(reference)
    scaled = scaler(fitting)

    def test(window):
        degrees = degrees_of(np.concatenate([scaled(past), window]), neighbourhood)
        places = np.arange(len(past) + len(window))
        is_new = places >= len(past)
        if alpha:
            spread = degrees(np.isin(places, subset(rng, len(places), len(window)))).std()
            fall = max(-degrees(is_new)[~is_new].min(), degrees(is_new)[is_new].max())
            return above(fall, stats.norm.isf(alpha, scale=spread))

        def mean_squares(orders):
            return [np.mean((each / (each + 2)) ** 2) for each in map(degrees, orders)]

        threshold = permutation_threshold(mean_squares, is_new, level(len(window), **params))
        return above(mean_squares([is_new])[0], threshold)

    return scaled, test


alarms = partial(window_alarms, prepare)
