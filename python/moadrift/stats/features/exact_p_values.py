"""The p-values that SciPy gives by default, for comparing two tables.

A stream's own tests use limiting distributions, which are cheaper and hold under ties.
"""

import math

import numpy as np

from moadrift.core.contract import Flags, Floats
from moadrift.stats.compiling import kernel
from moadrift.stats.features.two_sample import SortedBatch

LARGEST_EXACT_KS = 10_000


def ks(distance: float, n: int, m: int) -> float:
    if max(n, m) > LARGEST_EXACT_KS:
        from scipy.stats import kstwo

        return float(kstwo.sf(distance, round(n * m / (n + m))))
    return _ks_paths(round(distance * n * m), n, m)


def cramer_von_mises(statistics: Floats, n: Floats, m: Floats) -> Floats:
    """Standardised for the sample sizes, then Anderson and Darling's series for the limit."""
    from scipy import special

    size = n + m
    variance = (
        (size + 1) * (4 * n * m * size - 3 * (n**2 + m**2) - 2 * n * m) / (180 * size**2 * n * m)
    )
    limit = 1 / 6 + (statistics - (1 + 1 / size) / 6) / np.sqrt(45 * variance)
    x = np.clip(limit, 0.003, 10)[:, None]
    k = np.arange(12)
    q = (4 * k + 1) ** 2 / (16 * x)
    weights = special.poch(k + 1, -0.5) * np.sqrt(4 * k + 1) / (math.pi**1.5 * np.sqrt(x))
    return np.maximum(0, 1 - (weights * np.exp(-q) * special.kv(0.25, q)).sum(axis=1))


def from_scipy(test: str, small: Flags, p_values: Floats, *samples: SortedBatch) -> Floats:
    """For the features with few values, SciPy's enumeration replaces the limit."""
    for feature in np.flatnonzero(small & (np.minimum(*(x.measured for x in samples)) >= 2)):
        import scipy.stats

        values = (x.values(int(feature)) for x in samples)
        p_values[feature] = getattr(scipy.stats, test)(*values).pvalue
    return p_values


@kernel("f8(i8, i8, i8)")
def _ks_paths(gap: int, n: int, m: int) -> float:
    """The share of orderings whose gap, |i m - j n| after i and j values, reaches this one."""
    if gap == 0:
        return 1.0
    if n == m:  # by reflection
        p_value, ratio, step = 0.0, 1.0, gap // n
        for k in range(1, n + 1):
            ratio *= (n - k + 1) / (n + k)
            if k % step == 0:
                p_value += 2 * ratio if k // step % 2 else -2 * ratio
        return min(1.0, p_value)
    reached = np.ones(m + 2)  # for paths to (i, j), at j + 1
    for i in range(n + 1):
        low, high = max(0, (i * m - gap) // n + 1), min(m, (i * m + gap - 1) // n)
        reached[max(0, low - m // n - 2) : low + 1] = 1
        for j in range(low, high + 1):
            reached[j + 1] = (i * reached[j + 1] + j * reached[j]) / (i + j) if i + j else 0.0
    return reached[m + 1]
