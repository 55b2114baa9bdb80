import math
from functools import partial

import numpy as np

from .windows import SMALL, above, additive_alarms, bins, counts

SPECS = ["hdddm", f"hdddm:{SMALL}", "hdddm:preset=paper,reference_size=100,window=100,stride=100"]
ROWS = slice(1500, 3600)


def fit(rows, window, **_):
    return lambda row: bins(row, math.isqrt(window))


def hellinger(past, codes, weight, window, **_):
    p, q = (counts(each, math.isqrt(window)) / len(each) for each in (past, codes))
    return np.linalg.norm(np.sqrt(p) - np.sqrt(q), axis=1).mean()


def published(past, rng, window, gamma, **_):
    batches, distances = [past], []

    def test(batch):
        distances.append(hellinger(np.concatenate(batches), batch, 1, window))
        batches.append(batch)
        steps = np.abs(np.diff(distances))
        if len(steps) > 2:
            return above(steps[-1], steps[:-1].mean() + gamma * steps[:-1].std())

    return test


alarms = partial(additive_alarms, fit, hellinger, published, "gamma")
