from functools import partial

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist

from .windows import above, scaler, subset, window_alarms

SPECS = ["nndvi:preset=paper", "nndvi:preset=paper,neighbours=5,alpha=0.05,stride=50"]
ROWS = slice(2300, 3400)


def prepare(reference, rng, neighbours, alpha, **_):
    scaled, z, halfway = scaler(reference), stats.norm.isf(alpha), -np.inf

    def test(window):
        nonlocal halfway
        pool = np.concatenate([scaled(reference), window])
        distances = cdist(pool, pool, "sqeuclidean")
        links = distances <= np.sort(distances)[:, [neighbours]]

        def variation(picked):
            u, v = np.delete(links, picked, axis=0).mean(axis=0), links[picked].mean(axis=0)
            return np.mean(np.abs(u - v) / (u + v))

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
