"""The first alarm on independent numbers, with every window summed afresh and SciPy's quantiles.

Levels are exact normal scores, which the detector approximates from 31 quantiles, and nothing is
allowed for correlated scores. Hence the tolerance.
"""

from itertools import combinations

import numpy as np
from scipy.stats import chi2, norm

SPECS = ["multiscale"]
ROWS = slice(1500, 3030)
TOLERANCE = 0.25
REFERENCE = 256


def scores(rows):
    """By kind, with 0.4 for a standard deviation."""
    reference = rows[:REFERENCE]
    below = (reference[:, None] < rows).sum(axis=0) + (reference[:, None] <= rows).sum(axis=0)
    levels = 0.4 * norm.ppf((below + 1) / (2 * REFERENCE + 2))
    clipped = np.clip(levels, -0.52, 0.52).T
    products = [3.75 * one * other for one, other in combinations(clipped, 2)]
    repeats = np.r_[[np.zeros(rows.shape[1])], rows[1:] == rows[:-1]]
    return [levels, 1.25 * levels**2, np.transpose(products)], repeats


def evidence(values, length):
    """Bernstein's two-sample statistic for the latest rows against all before them."""
    earlier, share = values[:-length], length / len(values)
    surplus = values[-length:].sum(axis=0) - length * values.mean(axis=0)
    variance = earlier.var(axis=0) + 1 / len(earlier)
    skew = np.sign(surplus) * ((earlier - earlier.mean(axis=0)) ** 3).mean(axis=0) / variance
    tail = (np.maximum(0, skew) + 1 / len(earlier) / variance) / 3
    return surplus**2 / (length * (1 - share) * variance + np.abs(surplus) * tail)


def alarms(block, false_alarm_interval, **_):
    pooled, repeats = scores(block.rows)
    varying = sum(kind.shape[1] for kind in pooled) + repeats.any(axis=0).sum()
    for end in range(REFERENCE + 8, len(block) + 1, 4):
        ratios = [0]
        for size in (size for size in 4 * 2 ** np.arange(6) if end % size == 0):
            alpha = 2 * size / 9 / false_alarm_interval
            for length in size * np.array([2, 3, 4, 6] if size == 4 else [4, 6]):
                if end - length >= REFERENCE:
                    found = [evidence(kind[:end], length) for kind in (*pooled, repeats)]
                    ratios.append(max(map(max, found)) / chi2.isf(alpha / 3 / varying, 1))
                    limits = [chi2.isf(2 * alpha / 9, kind.shape[1]) for kind in pooled]
                    limits[2] *= 1 + 6 / (8 if size == 4 else 4 * size)
                    ratios += [sum(each) / limit for each, limit in zip(found, limits)]
        if max(ratios) > 1:
            yield end - 1, max(ratios)
            return
