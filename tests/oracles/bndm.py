from functools import partial

import numpy as np
from scipy import special, stats

from .windows import SMALL, above, additive_alarms, counts

SPECS = ["bndm", f"bndm:{SMALL}", "bndm:preset=paper,reference_size=100,window=100,stride=5"]
ROWS = slice(2300, 3590)  # the next test is so near its threshold that the draws decide


def fit(rows, levels, **_):
    ordered, quartile = np.sort(rows, axis=0), len(rows) // 4
    spread = ordered[-1 - quartile] - ordered[quartile]
    mean, cuts = rows.mean(axis=0), stats.norm.ppf(np.arange(1, 2**levels) / 2**levels)
    return lambda row: np.searchsorted(cuts, (row - mean) / np.where(spread > 0, spread, 1))


def log_odds(past, codes, weight, levels, prior, **_):
    one, other = counts(past, 2**levels), np.floor(weight * counts(codes, 2**levels) + 0.5)
    same = 0
    for level in range(levels):
        a, beta = prior * (level + 1) ** 2, special.betaln
        (l1, r1), (l2, r2) = (
            x.reshape(len(x), 2**level, 2, -1).sum(axis=3).T for x in (one, other)
        )
        apart = beta(a + l1, a + r1) + beta(a + l2, a + r2)
        same += (beta(a + l1 + l2, a + r1 + r2) + beta(a, a) - apart).sum(axis=0)
    return -same


def excess_odds(past, codes, weight, whole_past, window, **params):
    alike = log_odds(whole_past, whole_past, window / len(whole_past), **params)
    return (log_odds(past, codes, weight, **params) - alike).max()


def published(past, rng, threshold, **params):
    return lambda codes: above(log_odds(past, codes, 1, **params).max(), -special.logit(threshold))


alarms = partial(additive_alarms, fit, excess_odds, published, "threshold")
