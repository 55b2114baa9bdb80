"""Finds the split of a series whose two sides have the most different histograms."""

import math

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.series.beta_change import clamped

BINS = 4
LONGEST = 10_000
LOGS = np.log(np.maximum(1, np.arange(LONGEST + 1)))
# The later side's rows that the earlier side is taken to expect in its empty bins.
UNSEEN_ROWS = 0.7


def best_split(confidences: Floats, before: int, after: int, published: bool) -> tuple[float, int]:
    """Gives the highest score and its split, which leaves at least so many values on either side.

    The bins divide the values' range equally. The score is the log-likelihood ratio, or as
    `published`, the later side's Kullback-Leibler divergence times the earlier side's length.

    >>> score, split = best_split(np.repeat([0.9, 0.6], [30, 20]), 10, 10, published=False)
    >>> round(score, 1), split
    (33.7, 30)
    """
    return _best_split(confidences, before, after, published, LOGS)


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
    for count in counts:
        total += count * logs[count]
    return total


@helper
def _divergence(earlier: Ints, split: int, later: Ints, rest: int, logs: Floats) -> float:
    """`later` lacks the value at the split, which `rest` counts."""
    empty = 0
    for count in earlier:
        empty += count == 0
    seen = math.log(1 - UNSEEN_ROWS / rest) if empty else 0.0
    unseen = math.log(UNSEEN_ROWS) - logs[rest] - logs[empty]
    total = 0.0
    for place, count in enumerate(earlier):
        expected = seen + logs[count] - logs[split] if count else unseen
        total += later[place] * (logs[later[place]] - logs[rest - 1] - expected)
    return total / (rest - 1)


@kernel("Tuple((f8, i8))(f8[::1], i8, i8, b1, f8[::1])")
def _best_split(
    confidences: Floats, before: int, after: int, published: bool, logs: Floats
) -> tuple[float, int]:
    size, low, high = len(confidences), 1.0, 0.0
    for confidence in confidences:
        low, high = min(low, clamped(confidence)), max(high, clamped(confidence))
    width, bins = (high - low) / BINS, np.zeros(size, np.int64)
    earlier, later = np.zeros(BINS, np.int64), np.zeros(BINS, np.int64)
    for row, confidence in enumerate(confidences):
        for edge in range(1, BINS):
            bins[row] += clamped(confidence) > low + edge * width
        later[bins[row]] += 1
    whole, best, best_at = _log_likelihood(later, size, logs), 0.0, 0
    for split in range(size - after + 1):
        score = 0.0
        if split >= before and not published:
            score = _log_likelihood(earlier, split, logs) - whole
            score += _log_likelihood(later, size - split, logs)
        later[bins[split]] -= 1
        if split >= before and published:
            score = split * _divergence(earlier, split, later, size - split, logs)
        earlier[bins[split]] += 1
        if score > best + 1e-9:  # rounding must not choose between equal scores
            best, best_at = score, split
    return best, best_at
