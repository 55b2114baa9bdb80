from functools import partial

import numpy as np
from scipy import stats
from scipy.spatial.distance import mahalanobis

from .windows import SMALL, above, additive_alarms, centres, mean_difference, nearest

SPECS = ["spll", f"spll:{SMALL}", "spll:preset=paper"]
ROWS = slice(2300, 3600)
TOLERANCE = 1e-3


def fit(rows, clusters, **_):
    means = centres(rows, clusters)
    within = rows - means[[nearest(row, means) for row in rows]]
    inverse = np.linalg.inv(np.cov(within.T, bias=True) + np.eye(rows.shape[1]) / 512)
    return lambda row: min(mahalanobis(row, mean, inverse) ** 2 for mean in means)


def published(freedom, past, rng, alpha, **_):
    def test(codes):
        tail = min(stats.chi2.cdf(codes.mean(), freedom), stats.chi2.sf(codes.mean(), freedom))
        return above(-np.log10(tail), -np.log10(alpha))

    return test


def alarms(block, **params):
    rule = partial(published, block.rows.shape[1])
    return additive_alarms(fit, mean_difference, rule, "alpha", block, **params)
