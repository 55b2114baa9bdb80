from functools import partial

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import rbf_kernel

from .windows import SMALL, above, gamma_quantile, level, scaler, window_alarms

SPECS = ["mmd", f"mmd:{SMALL}", "mmd:preset=paper,reference_size=300,stride=5"]
ROWS = slice(2300, 3600)
TOLERANCE = 1e-4


def pair_mean(gram):
    return gram[~np.eye(len(gram), dtype=bool)].mean()


def prepare(reference, rng, **params):
    reference_size, window = params["reference_size"], params["window"]
    scaled = scaler(reference)
    old = scaled(reference)
    apart = np.sort([distance for distance in pdist(old, "sqeuclidean") if distance > 0])
    kernel = partial(rbf_kernel, gamma=0.5 / apart[len(apart) // 2])

    def resampled(pool, leniency):
        gram, size = kernel(pool), round(1 / (1 / reference_size + 1 / window))
        means = (gram.sum(axis=1) - 1) / (len(pool) - 1)
        centred = (gram - means - means[:, None] + means.mean()) * (1 - np.eye(len(pool)))
        samples = ([rng.below(len(pool)) for _ in range(size)] for _ in range(300))
        alpha = leniency * level(window / 2, **params)
        return gamma_quantile([pair_mean(centred[np.ix_(each, each)]) for each in samples], alpha)

    threshold, own = resampled(old, 1), pair_mean(kernel(old))

    def test(new):
        nonlocal threshold
        statistic = own + pair_mean(kernel(new)) - 2 * kernel(old, new).mean()
        if statistic > threshold:
            threshold = max(threshold, resampled(np.concatenate([old, new]), 4))
        return above(statistic, threshold)

    return scaled, test


alarms = partial(window_alarms, prepare)
