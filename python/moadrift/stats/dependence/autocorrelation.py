"""Tests whether each feature's rows are independent, by the method of batch means."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import LARGEST_MEASURE

SHORTEST_BATCH = 8
GROWTH = 4
# For independent rows, about a third of the squared t statistics exceed this.
LARGE_SQUARE = 1.1
USUAL_SHARE = 0.35
STANDARD_ERRORS = 5
# Hardly any exceed this, so a few suffice, if they are more than a real change would make.
HUGE_SQUARE = 9
FEWEST_HUGE = 6
# At this many, earlier comparisons count half, so that a stream can turn autocorrelated.
MOST_COMPARISONS = 512
ROUNDING = 1e-12

LEVEL, SPREAD, MISSING = SCORES = range(3)
COUNT, SUM, SQUARES = range(3)
CURRENT, PREVIOUS = range(2)
COMPARED, LARGE, HUGE = range(3)


class Autocorrelation:
    """Compares the means of consecutive batches of 8, 32, 128... rows, up to a third of `span`.

    A feature has three scores: its value, the distance within each pair of rows, and whether it is
    missing. A score is autocorrelated once most of its t statistics at some length are large,
    beyond doubt. A real change moves only one or two of them.

    `inflation`, by score and feature, is 1 until then, and afterwards roughly the t statistics'
    standard deviation: the root of the variance inflation factor.
    """

    def __init__(self, width: int, span: int) -> None:
        lengths = 1
        while 3 * SHORTEST_BATCH * GROWTH**lengths <= span:
            lengths += 1
        self.rows = 0
        self.origin, self.last = np.full((2, width), np.nan)
        self.sums = np.zeros((lengths, 2, len(SCORES), 3, width))
        self.votes = np.zeros((lengths, len(SCORES), 3, width))
        self.inflation = np.ones((len(SCORES), width))

    def add(self, rows: Floats) -> None:
        _add(rows, self.rows, self.origin, self.last, self.sums, self.votes, self.inflation)
        self.rows += len(rows)


@helper
def _count(sums: Floats, score: int, feature: int, value: float) -> None:
    known = not math.isnan(value)
    value = value if known else 0.0
    sums[score, COUNT, feature] += known
    sums[score, SUM, feature] += value
    sums[score, SQUARES, feature] += value * value


@helper
def _t_square(sums: Floats, score: int, feature: int) -> float:
    """Between the two batches, with their pooled variance. NaN if neither varies or differs."""
    n, m = sums[CURRENT, score, COUNT, feature], sums[PREVIOUS, score, COUNT, feature]
    x, y = sums[CURRENT, score, SUM, feature], sums[PREVIOUS, score, SUM, feature]
    squares = sums[CURRENT, score, SQUARES, feature] + sums[PREVIOUS, score, SQUARES, feature]
    total = squares - (x + y) * (x + y) / (n + m)
    if min(n, m) < 2 or total <= ROUNDING * squares:
        return math.nan
    difference = x / n - y / m
    return difference * difference * n * m / (n + m) * (n + m - 1) / total


@helper
def _beyond_doubt(compared: float, large: float, huge: float) -> bool:
    error = math.sqrt(USUAL_SHARE * (1 - USUAL_SHARE) * compared)
    if large > USUAL_SHARE * compared + STANDARD_ERRORS * error:
        return True
    return huge >= FEWEST_HUGE and 2 * huge > compared


@helper
def _compare(sums: Floats, votes: Floats, inflation: Floats) -> None:
    for score in range(len(votes)):
        for feature in range(votes.shape[2]):
            square = _t_square(sums, score, feature)
            if math.isnan(square):
                continue
            compared = votes[score, COMPARED, feature] + 1
            large = votes[score, LARGE, feature] + (square > LARGE_SQUARE)
            huge = votes[score, HUGE, feature] + (square > HUGE_SQUARE)
            if 2 * large > compared and _beyond_doubt(compared, large, huge):
                estimate = (compared + 2) / (compared + 2 - large)
                inflation[score, feature] = max(inflation[score, feature], estimate)
            kept = 0.5 if compared == MOST_COMPARISONS else 1.0
            votes[score, COMPARED, feature] = kept * compared
            votes[score, LARGE, feature] = kept * large
            votes[score, HUGE, feature] = kept * huge


@kernel("void(f8[:, :], i8, f8[::1], f8[::1], f8[:, :, :, :, ::1], f8[:, :, :, ::1], f8[:, ::1])")
def _add(
    rows: Floats, seen: int, origin: Floats, last: Floats,
    sums: Floats, votes: Floats, inflation: Floats,
) -> None:  # fmt: skip
    shortest, flat = sums[0, CURRENT], sums.reshape(len(sums), 2, -1)
    for row in range(len(rows)):
        seen += 1
        for feature in range(len(origin)):
            value = rows[row, feature] if abs(rows[row, feature]) <= LARGEST_MEASURE else math.nan
            # Sums around the first value are safe for a large mean.
            if math.isnan(origin[feature]):
                origin[feature] = value
            _count(shortest, LEVEL, feature, value - origin[feature])
            _count(shortest, MISSING, feature, 1.0 if math.isnan(value) else 0.0)
            if seen % 2 == 0:
                _count(shortest, SPREAD, feature, abs(value - last[feature]))
            last[feature] = value
        level, length = 0, SHORTEST_BATCH
        while level < len(sums) and seen % length == 0:
            _compare(sums[level], votes[level], inflation)
            for i in range(flat.shape[2]):
                if level + 1 < len(sums):
                    flat[level + 1, CURRENT, i] += flat[level, CURRENT, i]
                flat[level, PREVIOUS, i], flat[level, CURRENT, i] = flat[level, CURRENT, i], 0.0
            level, length = level + 1, length * GROWTH
