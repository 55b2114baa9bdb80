import math
from functools import partial
from itertools import count

import numpy as np
from scipy import stats

from .windows import SMALL, additive_alarms, counts

SPECS = ["kdq", f"kdq:{SMALL}", "kdq:preset=paper,reference_size=300,window=300,leaf=20"]
ROWS = slice(2300, 3600)


def tree(rows, features, low, high, depth, leaf, numbers):
    """A leaf's number, or a cut with the two trees under it."""
    halved = depth // len(features)
    if len(rows) <= leaf or halved == 10 or (halved and (rows == rows[0])[:, features].all()):
        return next(numbers)
    feature = features[depth % len(features)]
    cut = (low[feature] + high[feature]) / 2
    upper, at_cut = rows[:, feature] > cut, np.arange(len(low)) == feature
    halves = (
        (rows[~upper], low, np.where(at_cut, cut, high)),
        (rows[upper], np.where(at_cut, cut, low), high),
    )
    return feature, cut, [tree(x, features, *cell, depth + 1, leaf, numbers) for x, *cell in halves]


def descend(node, row):
    return node if isinstance(node, int) else descend(node[2][int(row[node[0]] > node[1])], row)


def alarms(block, group, leaf, **params):
    width, cells = block.rows.shape[1], 0

    def fit(rows, **_):
        nonlocal cells
        groups = [range(width)[i : i + (group or width)] for i in range(0, width, group or width)]
        edge, numbers = np.full(width, 0.5), [count() for _ in groups]
        trees = [tree(rows, x, -edge, edge, 0, leaf, each) for x, each in zip(groups, numbers)]
        cells = max(map(next, numbers))
        return lambda row: [descend(each, row) for each in trees]

    def divergence(past, codes, weight=1, **_):
        smoothed = counts(past, cells) + 0.5, weight * counts(codes, cells) + 0.5
        return stats.entropy(*smoothed[:: 1 if params["alpha"] else -1], axis=1).max()

    return additive_alarms(
        fit, divergence, partial(published, divergence), "alpha", block, **params
    )


def published(divergence, past, rng, window, alpha, persistence, **_):
    def sample():
        return past[[rng.below(len(past)) for _ in range(window)]]

    draws = sorted(divergence(sample(), sample()) for _ in range(500))
    limit, run = draws[math.ceil((1 - alpha) * 500) - 1], []

    def test(codes):
        statistic = divergence(past, codes)
        run[:] = [*run, statistic] if statistic > limit else []
        return statistic if len(run) > persistence * window else None

    return test
