from functools import partial

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist

from .windows import above, halves, level, permutation_threshold, scaler, subset, window_alarms

SPECS = ["nndvi", "nndvi:preset=paper", "nndvi:preset=paper,neighbours=5,alpha=0.05,stride=50"]
ROWS = slice(2300, 3400)


def variation_of(pool, neighbours):
    """Gives the statistic as a function of the rows that count as the window."""
    distances = cdist(pool, pool, "sqeuclidean").round(9)
    links = distances <= np.sort(distances)[:, [neighbours]]

    def variation(picked):
        u, v = np.delete(links, picked, axis=0).mean(axis=0), links[picked].mean(axis=0)
        return np.mean(np.abs(u - v) / (u + v))

    return variation


def calibrated(reference, neighbours, **params):
    fitting, held = halves(reference)
    scaled, alpha = scaler(fitting), level(params["window"], **params)

    def test(window):
        variation = variation_of(np.concatenate([scaled(held), window]), neighbours)
        places = np.arange(len(held) + len(window))
        threshold = permutation_threshold(
            lambda orders: [variation(order[len(held) :]) for order in orders], places, alpha
        )
        return above(variation(places[len(held) :]), threshold)

    return scaled, test


def prepare(reference, rng, neighbours, alpha, **params):
    if not alpha:
        return calibrated(reference, neighbours, **params)
    scaled, z, halfway = scaler(reference), stats.norm.isf(alpha), -np.inf

    def test(window):
        nonlocal halfway
        pool = np.concatenate([scaled(reference), window])
        variation = variation_of(pool, neighbours)

        def permuted(rounds):
            return [variation(subset(rng, len(pool), len(window))) for _ in range(rounds)]

        statistic = variation(np.arange(len(reference), len(pool)))
        if statistic > halfway:
            draws = permuted(24)
            halfway = np.mean(draws) + z / 2 * np.std(draws)
            if statistic > halfway:
                return above(
                    statistic, stats.norm.isf(alpha, *stats.norm.fit(draws + permuted(476)))
                )

    return scaled, test


alarms = partial(window_alarms, prepare)
