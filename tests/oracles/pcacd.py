import math
from functools import partial

import numpy as np

from .windows import SMALL, above, additive_alarms, bins, coordinates, counts, scaler

SPECS = [
    "pcacd",
    f"pcacd:{SMALL}",
    "pcacd:preset=paper,reference_size=200,window=200,stride=10,threshold=2",
]
ROWS = slice(2300, 3600)
TOLERANCE = 0.005  # a row may fall into the next bin of a component


def fit(rows, variance, window, **_):
    of = coordinates(rows, variance)
    scaled = scaler(np.array([of(row) for row in rows]))
    return lambda row: bins(scaled(of(row)), math.isqrt(window))


def area(past, codes, weight, window, **_):
    p, q = (counts(each, math.isqrt(window)) / len(each) for each in (past, codes))
    return np.abs(p - q).sum(axis=1).max() / 2


def published(past, rng, window, threshold, **_):
    areas, sums = [], [0]

    def test(codes):
        areas.append(area(past, codes, 1, window))
        sums.append(sums[-1] + areas[-1] - np.mean(areas) - 0.01)
        return above(sums[-1] - min(sums), threshold)

    return test


alarms = partial(additive_alarms, fit, area, published, "threshold")
