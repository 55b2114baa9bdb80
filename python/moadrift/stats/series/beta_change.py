"""SAND's change test.

It finds the split of a window of confidences at which a beta distribution of lower mean explains
the later part best. Prefix sums make each split's likelihood ratio O(1).
"""

import math
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Alarm, Floats
from moadrift.stats.compiling import helper, kernel

CUSHION = 100
LEAST_VARIANCE = 1e-6
# The later mean must be at most this share of the earlier.
FALL_TO = 0.95
VALUES, SUM, SQUARES, LOGS, LOG_RESTS = range(5)
STATISTIC, THRESHOLD, CHANGE_AT = range(3)


class Rules(NamedTuple):
    alpha: float
    stride: int
    """Rows between tests."""
    guard: float
    """Standard errors by which the mean must also fall."""
    floor: float
    """A mean below this is a change by itself."""
    gate: float
    """No test follows a confidence above this."""


class BetaChange:
    def __init__(self, capacity: int, rules: Rules) -> None:
        self.capacity, self.rules, self.size = capacity, rules, 0
        self._window = np.zeros((5, capacity + 1))
        self._found = np.full(3, math.nan)

    @property
    def room(self) -> int:
        return self.capacity - self.size

    @property
    def statistic(self) -> float:
        return float(self._found[STATISTIC])

    @property
    def outdated(self) -> int:
        """How many values the latest alarm puts behind it."""
        return int(self._found[CHANGE_AT]) + 1

    def closeness(self) -> float:
        """Gives the largest fall of the mean at any split, as a share of one that would alarm."""
        size, sums = self.size, self._window[SUM]
        if size < 2 * CUSHION:
            return math.nan
        k = np.arange(CUSHION, size - CUSHION + 1)
        before, after = sums[k] / k, (sums[size] - sums[k]) / (size - k)
        variance = max(0.0, self._window[SQUARES, size] / size - (sums[size] / size) ** 2)
        # A fall of z standard errors has a log likelihood ratio of about z² / 2.
        z = max(self.rules.guard, math.sqrt(-2 * math.log(self.rules.alpha)))
        needed = np.maximum(z * np.sqrt(variance * size / (k * (size - k))), (1 - FALL_TO) * before)
        return float(((before - after) / needed).max())

    def add(self, confidences: Floats) -> Alarm | None:
        """Adds confidences up to the first change. They must fit in the window."""
        row = _add(confidences, self._window, self.size, self._found, *self.rules)
        self.size += len(confidences) if row < 0 else row + 1
        return None if row < 0 else Alarm(row, self.statistic, float(self._found[THRESHOLD]))

    def drop(self, count: int) -> None:
        """Forgets the oldest values."""
        self.refill(self._window[VALUES, count : self.size].copy())

    def refill(self, confidences: Floats) -> None:
        """Replaces the window, and tests nothing."""
        _refill(self._window, confidences)
        self.size = len(confidences)


@helper
def clamped(confidence: float) -> float:
    """Keeps a confidence's logarithms finite. A missing one counts as low."""
    return min(confidence, 0.995) if confidence >= 0.1 else 0.05


@helper
def _append(window: Floats, size: int, confidence: float) -> None:
    value = clamped(confidence)
    window[VALUES, size] = value
    window[SUM, size + 1] = window[SUM, size] + value
    window[SQUARES, size + 1] = window[SQUARES, size] + value * value
    window[LOGS, size + 1] = window[LOGS, size] + math.log(value)
    window[LOG_RESTS, size + 1] = window[LOG_RESTS, size] + math.log(1 - value)


@helper
def _log_likelihood(window: Floats, size: int, start: int, end: int, k: int) -> float:
    """Of the values from k on, under a beta fitted by the moments of those in [start, end)."""
    mean = (window[SUM, end] - window[SUM, start]) / (end - start)
    variance = (window[SQUARES, end] - window[SQUARES, start]) / (end - start) - mean * mean
    strength = mean * (1 - mean) / max(LEAST_VARIANCE, variance) - 1
    a, b = mean * strength, (1 - mean) * strength
    return (
        (a - 1) * (window[LOGS, size] - window[LOGS, k])
        + (b - 1) * (window[LOG_RESTS, size] - window[LOG_RESTS, k])
        - (size - k) * (math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b))
    )


@helper
def _changed(
    window: Floats, size: int, found: Floats, alpha: float, z: float, floor: float
) -> bool:
    mean = window[SUM, size] / size
    if size >= CUSHION and mean < floor:
        found[STATISTIC], found[THRESHOLD], found[CHANGE_AT] = mean, floor, size - 1
        return True
    guard = z * z * max(0.0, window[SQUARES, size] / size - mean * mean)
    found[STATISTIC], found[THRESHOLD] = 0, -math.log(alpha)
    for k in range(CUSHION, size - CUSHION + 1):
        # Both means, times both sizes: no division is needed to rule a split out.
        before, after = window[SUM, k] * (size - k), (window[SUM, size] - window[SUM, k]) * k
        if after <= FALL_TO * before and (before - after) ** 2 >= guard * size * k * (size - k):
            ratio = _log_likelihood(window, size, k, size, k) - _log_likelihood(
                window, size, 0, k, k
            )
            if ratio > found[STATISTIC]:
                found[STATISTIC], found[CHANGE_AT] = ratio, k
    return found[STATISTIC] >= found[THRESHOLD]


@kernel("i8(f8[::1], f8[:, ::1], i8, f8[::1], f8, i8, f8, f8, f8)")
def _add(
    confidences: Floats, window: Floats, size: int, found: Floats,
    alpha: float, stride: int, guard: float, floor: float, gate: float,
) -> int:  # fmt: skip
    for row, confidence in enumerate(confidences):
        _append(window, size, confidence)
        size += 1
        due = size % stride == 0 and not confidence > gate
        if due and _changed(window, size, found, alpha, guard, floor):
            return row
    return -1


@kernel("void(f8[:, ::1], f8[::1])")
def _refill(window: Floats, values: Floats) -> None:
    for size, value in enumerate(values):
        _append(window, size, value)
