"""Finds the split of a series whose two sides have the most different histograms."""

import math

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.series.beta_change import clamped

BINS = 4
LONGEST = 10_000
LOGS = np.log(np.maximum(1, np.arange(LONGEST + 1)))
# The later side's rows that the earlier side is taken to expect in its empty bins.
UNSEEN_ROWS = 0.7


class HistogramChange:
    """Keeps the latest `longest` confidences, in bins that divide their range equally.

    A split leaves at least `before` and `after` values on its sides. Its score is the
    log-likelihood ratio. With a `published_limit`, it is the later side's Kullback-Leibler
    divergence times the earlier side's length, and one above the limit drops the earlier side.

    >>> change = HistogramChange(before=10, after=10, longest=100, published_limit=0)
    >>> change.follow(np.repeat([0.9, 0.6], [30, 20]), first=30, stride=20).round(1).tolist()
    [0.0, 33.7]
    """

    def __init__(self, before: int, after: int, longest: int, published_limit: float) -> None:
        self.before, self.after, self.longest, self.limit = before, after, longest, published_limit
        self.values = np.zeros(0)

    def follow(self, confidences: Floats, first: int, stride: int) -> Floats:
        """Gives the best score after `first` values and each `stride` more, up to one that cuts."""
        rule = self.before, self.after, self.longest, self.limit
        scores, self.values = _follow(self.values, confidences, first, stride, *rule, LOGS)
        return scores


def critical_ratio(longest: int, before: int, after: int, alpha: float) -> float:
    """Gives what the highest log-likelihood ratio exceeds with chance `alpha`.

    Twice each ratio is a chi-square of three degrees. Neighbouring splits are alike, so their
    number counts only by its logarithm.
    """
    reach = math.log((longest - before) * (longest - after) / (before * after))
    ratio = 1 - math.log(alpha)
    for _ in range(8):
        density = 2 * math.sqrt(ratio / math.pi)  # without its factor of exp(-ratio)
        ratio = math.log(density * (2 + reach * ratio) / alpha)
    return ratio


@helper
def _log_likelihood(counts: Ints, size: int, logs: Floats) -> float:
    total = -size * logs[size]
    for place in range(BINS):
        total += counts[place] * logs[uint64(counts[place])]
    return total


@helper
def _divergence(earlier: Ints, split: int, later: Ints, rest: int, logs: Floats) -> float:
    """`later` lacks the value at the split, which `rest` counts."""
    empty = 0
    for place in range(BINS):
        empty += earlier[place] == 0
    seen = math.log(1 - UNSEEN_ROWS / rest) if empty else 0.0
    unseen = math.log(UNSEEN_ROWS) - logs[rest] - logs[empty]
    total = 0.0
    for place in range(BINS):
        expected = seen + logs[uint64(earlier[place])] - logs[split] if earlier[place] else unseen
        total += later[place] * (logs[uint64(later[place])] - logs[rest - 1] - expected)
    return total / (rest - 1)


@helper
def _count(values: Floats, low: float, width: float) -> Ints:
    counts, remaining = np.empty(BINS, np.int64), len(values)
    for place in range(BINS - 1):
        edge, above = low + (place + 1) * width, 0
        for row in range(len(values)):
            above += values[row] > edge
        counts[place], remaining = remaining - above, above
    counts[-1] = remaining
    return counts


@helper
def _best_split(
    values: Floats, before: int, after: int, published: bool, logs: Floats
) -> tuple[float, int]:
    size, low, high = len(values), 1.0, 0.0
    if size < before + after:
        return 0.0, 0
    for value in values:
        low, high = min(low, value), max(high, value)
    width = (high - low) / BINS
    earlier, later = _count(values[:before], low, width), _count(values[before:], low, width)
    whole, best, best_at = _log_likelihood(_count(values, low, width), size, logs), 0.0, 0
    for split in range(before, size - after + 1):
        place = 0
        for edge in range(1, BINS):
            place += values[split] > low + edge * width
        if published:
            later[place] -= 1
            score = split * _divergence(earlier, split, later, size - split, logs)
        else:
            score = _log_likelihood(earlier, split, logs) - whole
            score += _log_likelihood(later, size - split, logs)
            later[place] -= 1
        earlier[place] += 1
        if score > best + 1e-9:  # rounding must not choose between equal scores
            best, best_at = score, split
    return best, best_at


@kernel("UniTuple(f8[::1], 2)(f8[::1], f8[:], i8, i8, i8, i8, i8, f8, f8[::1])")
def _follow(
    kept: Floats, confidences: Floats, first: int, stride: int,
    before: int, after: int, longest: int, limit: float, logs: Floats,
) -> tuple[Floats, Floats]:  # fmt: skip
    values = np.empty(len(kept) + len(confidences))
    for row in range(len(values)):
        values[row] = kept[row] if row < len(kept) else clamped(confidences[row - len(kept)])
    scores, start = np.empty((len(confidences) - first) // stride + 1), 0
    for test in range(len(scores)):
        end = len(kept) + first + test * stride
        start = max(0, end - longest)
        scores[test], split = _best_split(values[start:end], before, after, limit > 0, logs)
        if 0 < limit < scores[test]:
            return scores[: test + 1], values[start + split + 1 : end]
    return scores, values[start:]
