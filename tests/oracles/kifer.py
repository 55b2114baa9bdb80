from functools import cache

import numpy as np
from scipy import optimize, stats

SMALL = "reference_size=30,window=20,false_alarm_interval=1000,dependence=ignore,stride=3"
SPECS = [
    "kifer",
    "kifer:preset=paper",
    *(f"kifer:{SMALL},pairs=2,form={form}" for form in ("phi", "xi", "wilcoxon")),
]
ROWS = slice(2550, 3250)
# The limits are found to four digits, and scale the longer pairs' statistics.
TOLERANCE = 1e-3


def discrepancy(form, a, b):
    mean = (a + b) / 2
    spread = np.minimum(mean, 1 - mean) if form == "phi" else mean * (1 - mean)
    return np.abs(a - b) / np.sqrt(np.maximum(spread, 1e-12))


def statistic(form, first, second):
    if form == "wilcoxon":
        return abs(np.sign(first[:, None] - second).mean())
    cuts = np.r_[first, second]
    a, b = (np.sort(x).searchsorted(cuts, "right") / len(x) for x in (first, second))
    return discrepancy(form, a, b).max()


@cache
def critical_value(form, n, m, alpha):
    """For the discrepancies, counts the orders of the pooled values that stay within a limit."""
    if form == "wilcoxon":
        return stats.norm.isf(alpha / 2) * ((n + m + 1) / (3 * n * m)) ** 0.5
    a = np.arange(n + 1)
    steps = [discrepancy(form, a / n, np.clip(taken - a, 0, m) / m) for taken in range(n + m + 1)]

    def tail(limit):
        chances = (a == 0) * 1.0
        for taken in range(n + m):
            moving = chances * (n - a) / (n + m - taken)
            chances = (chances - moving + np.roll(moving, 1)) * (steps[taken + 1] <= limit)
        return 1 - chances.sum()

    return optimize.bisect(lambda limit: tail(limit) - alpha, 0, 2, xtol=1e-5) + 1e-5


def level(exposed, stride, span, tests):
    def excess(alpha):
        clump = 1 + max(0, span - stride) / stride / max(2, stats.norm.isf(alpha)) ** 2
        return alpha / (1 - tests * alpha) - clump * stride / exposed / tests

    return optimize.brentq(excess, 1e-12, 0.99 / tests, xtol=1e-15)


def alarms(block, reference_size, window, stride, form, pairs, alpha, horizon, **params):
    sizes = [(reference_size * 2**i, window * 2**i) for i in range(pairs)]
    if alpha:
        exposed, tests = horizon / -np.log(1 - alpha), 1
    else:
        exposed = sum(max(0, params["false_alarm_interval"] - n - m) for n, m in sizes)
        tests = block.rows.shape[1]

    def limit(n, m):
        return critical_value(form, n, m, level(exposed, stride, m + m * m / n, tests))

    start = 0
    for end in range(1, len(block) + 1):
        held = block.rows[start:end]
        if len(held) < sum(sizes[0]) or (len(held) - sum(sizes[0])) % stride:
            continue
        excess = max(
            max(statistic(form, column[:n], column[-m:]) for column in held.T) / limit(n, m)
            for n, m in sizes
            if len(held) >= n + m
        )
        if excess > 1:
            yield end - 1, excess * limit(*sizes[0])
            start = end
