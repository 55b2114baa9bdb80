"""Five two-sample tests on one merge of sorted samples. Each gives a statistic and a p-value."""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import LARGEST_MEASURE

SERIES_TERMS = 40
KS, MANN_WHITNEY, CRAMER_VON_MISES, ENERGY, WASSERSTEIN = range(5)
# Merged samples are steps: each distinct value, and how many of each sample are up to it. They
# start with an entry of no values, so that step g lies between g - 1 and g.
VALUE, FIRST, SECOND = range(3)


class SortedBatch(NamedTuple):
    """Each feature's measured values in order, followed by infinity as an end mark."""

    columns: Floats
    measured: Floats

    @classmethod
    def of(cls, rows: Floats, features: range) -> "SortedBatch":
        columns, measured = _by_feature(rows, features.start, len(features))
        columns.sort()
        return cls(columns, measured)

    def values(self, feature: int) -> Floats:
        return self.columns[feature, : int(self.measured[feature])]


class Outcome(NamedTuple):
    statistic: Floats
    p_value: Floats


def run(test: int, first: SortedBatch, second: SortedBatch) -> Outcome:
    """A feature with under two values on either side has no statistic, and a p-value of 1."""
    return Outcome(*_run(test, *first, *second))


@kernel("Tuple((f8[:, ::1], f8[::1]))(f8[:, ::1], i8, i8)", nogil=True)
def _by_feature(rows: Floats, first: int, width: int) -> tuple[Floats, Floats]:
    columns, measured = np.empty((width, len(rows) + 1)), np.zeros(width)
    for feature in range(width):
        count = 0
        for row in range(len(rows)):
            value = rows[row, uint64(first + feature)]
            is_measured = abs(value) <= LARGEST_MEASURE
            columns[feature, row] = value if is_measured else math.inf
            count += is_measured
        columns[feature, -1], measured[feature] = math.inf, count
    return columns, measured


@kernel("f8[::1](f8[:, ::1], f8[::1])")
def spreads(columns: Floats, measured: Floats) -> Floats:
    """Each sorted feature's standard deviation."""
    results = np.zeros(len(columns))
    for feature, count in enumerate(measured):
        total = squares = 0.0
        for row in range(int(count)):
            value = columns[feature, row] - columns[feature, 0]
            total, squares = total + value, squares + value * value
        results[feature] = math.sqrt(max(0.0, squares - total * total / count) / count)
    return results


@helper
def _chi_square_tail(square: float) -> float:
    """Gives the p-value of a chi-square with one degree of freedom."""
    return math.erfc(math.sqrt(square / 2)) if square > 0 else 1.0


@helper
def merge(xs: Floats, ys: Floats, total: int, x: Floats) -> int:
    """Writes the steps of two sorted columns, of `total` values in all, to `x`, and counts them."""
    step, i, previous = 0, 0, -math.inf
    for taken in range(total):
        first, second = xs[uint64(i)], ys[uint64(taken - i)]
        i += first < second
        value = min(first, second)
        step += value > previous
        x[VALUE, uint64(step)], x[FIRST, uint64(step)] = value, i
        x[SECOND, uint64(step)], previous = taken + 1 - i, value
    return step


@helper
def _gap(x: Floats, g: int, n: float, m: float) -> float:
    """The difference between the two empirical distributions, from a step to the next."""
    return (x[FIRST, g] * m - x[SECOND, g] * n) * (1 / (n * m))


@helper
def _pooled(x: Floats, g: int, n: float, m: float) -> float:
    return (x[FIRST, g] + x[SECOND, g]) * (1 / (n + m))


@helper
def _gap_scale(n: float, m: float) -> float:
    """Under exchange of the samples, a gap has variance pooled (1 - pooled) times this."""
    return (n + m) * (n + m) / (n * m * (n + m - 1))


@helper
def _ks(x: Floats, steps: int, n: float, m: float) -> tuple[float, float]:
    widest = 0.0
    for g in range(1, steps + 1):
        widest = max(widest, abs(x[FIRST, g] * m - x[SECOND, g] * n))
    square = widest * widest / (n * m * (n + m))
    p_value, j = 0.0, 1
    while j <= SERIES_TERMS and 2 * (j * j - 1) * square < SERIES_TERMS:
        p_value += (2 if j % 2 else -2) * math.exp(-2 * j * j * square)
        j += 1
    return widest / (n * m), 1.0 if square < 0.03 else min(1.0, p_value)


@helper
def _mann_whitney(x: Floats, steps: int, n: float, m: float) -> tuple[float, float]:
    wins = ties = 0.0
    for g in range(1, steps + 1):
        tied = x[FIRST, g] + x[SECOND, g] - x[FIRST, g - 1] - x[SECOND, g - 1]
        wins += (x[FIRST, g] - x[FIRST, g - 1]) * 0.5 * (x[SECOND, g - 1] + x[SECOND, g])
        ties += tied * tied * tied - tied
    variance = n * m / 12 * (n + m + 1 - ties / ((n + m) * (n + m - 1)))
    excess = abs(wins - n * m / 2) - 0.5
    return wins, _chi_square_tail(excess * excess / variance) if excess > 0 else 1.0


@helper
def _cramer_von_mises(x: Floats, steps: int, n: float, m: float) -> float:
    """Anderson's statistic from mid-ranks, as SciPy has it."""
    total = 0.0
    for g in range(1, steps + 1):
        j, k = x[FIRST, g] - x[FIRST, g - 1], x[SECOND, g] - x[SECOND, g - 1]
        ahead_of_first, ahead_of_second = x[SECOND, g] - k / 2, x[FIRST, g] - j / 2
        total += n * j * (ahead_of_first**2 + (j * j - 1) / 12) + m * k * (
            ahead_of_second**2 + (k * k - 1) / 12
        )
    return total / (n * m * (n + m)) - (4 * n * m - 1) / (6 * (n + m))


@helper
def _squared_gaps(
    x: Floats, steps: int, n: float, m: float, by_distance: bool
) -> tuple[float, float]:
    """A weighted sum of squared gaps: by distance for energy, by share for Cramér-von Mises.

    Its exact mean and variance given the pooled values fix a shifted, scaled chi-square of one
    degree, whose tail is the heaviest that such a sum can have.
    """
    observed = mean = half_variance = earlier = 0.0
    for g in range(1, steps):
        h, gap = _pooled(x, g, n, m), _gap(x, g, n, m)
        weight = x[VALUE, g + 1] - x[VALUE, g] if by_distance else h - _pooled(x, g - 1, n, m)
        observed += weight * gap * gap
        mean += weight * h * (1 - h)
        half_variance += weight * (1 - h) * (1 - h) * (2 * earlier + weight * h * h)
        earlier += weight * h * h
    excess = observed / _gap_scale(n, m) - mean
    return observed, _chi_square_tail(1 + excess / math.sqrt(half_variance))


@helper
def _wasserstein(x: Floats, steps: int, n: float, m: float) -> tuple[float, float]:
    """Far out, the distance is the difference of the means, with the pooled values' variance.

    Its square is taken as that chi-square, shifted to have the right expected distance.
    """
    distance = expected = variance = earlier = 0.0
    for g in range(1, steps):
        h, weight = _pooled(x, g, n, m), x[VALUE, g + 1] - x[VALUE, g]
        distance += weight * abs(_gap(x, g, n, m))
        expected += weight * math.sqrt(h * (1 - h))
        variance += weight * (1 - h) * (2 * earlier + weight * h)
        earlier += weight * h
    square = distance * distance / _gap_scale(n, m)
    return distance, _chi_square_tail((square - 2 / math.pi * (expected**2 - variance)) / variance)


@kernel("UniTuple(f8[::1], 2)(i8, f8[:, ::1], f8[::1], f8[:, ::1], f8[::1])", nogil=True)
def _run(
    test: int, firsts: Floats, ns: Floats, seconds: Floats, ms: Floats
) -> tuple[Floats, Floats]:
    statistics, p_values = np.full(len(ns), math.nan), np.ones(len(ns))
    x = np.zeros((3, firsts.shape[1] + seconds.shape[1]))
    for feature in range(len(ns)):
        n, m = ns[feature], ms[feature]
        if min(n, m) < 2:
            continue
        steps = merge(firsts[feature], seconds[feature], int(n + m), x)
        if test == KS:
            statistic, p_value = _ks(x, steps, n, m)
        elif test == MANN_WHITNEY:
            statistic, p_value = _mann_whitney(x, steps, n, m)
        elif test == WASSERSTEIN:
            statistic, p_value = _wasserstein(x, steps, n, m)
        else:
            total, p_value = _squared_gaps(x, steps, n, m, test == ENERGY)
            statistic = (
                math.sqrt(2 * total) if test == ENERGY else _cramer_von_mises(x, steps, n, m)
            )
        statistics[feature], p_values[feature] = statistic, p_value
    return statistics, p_values
