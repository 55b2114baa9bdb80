"""Page-Hinkley test for a rise in a rate.

If `scaled`, each step is divided by the noise of the rate so far, relative to a fair coin's, so
that false alarms are equally rare at any rate.
"""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel

FADING = 0.9999
MIN_VALUES = 30
LEAST_NOISE = 0.3
COUNT, MEAN, SUM = range(3)


class PageHinkley:
    def __init__(self, delta: float, threshold: float, scaled: bool) -> None:
        self.delta, self.threshold, self.scaled = delta, threshold, scaled
        self.state = np.zeros(3)

    def add(self, values: Floats) -> int:
        """Adds values up to the first signal; returns its index, or -1."""
        return _add(values, self.delta, self.threshold, self.scaled, self.state)

    def values_to_signal(self) -> int:
        """Gives the fewest values that could raise the sum past the threshold."""
        largest_step = 1 / LEAST_NOISE if self.scaled else 1
        return max(1, int((self.threshold - self.statistic) / largest_step))

    @property
    def statistic(self) -> float:
        return float(self.state[SUM])

    def reset(self) -> None:
        self.state[:] = 0


@kernel("i8(f8[::1], f8, f8, b1, f8[::1])")
def _add(values: Floats, delta: float, threshold: float, scaled: bool, state: Floats) -> int:
    for index, value in enumerate(values):
        state[COUNT] += 1
        mean = state[MEAN] = state[MEAN] + (value - state[MEAN]) / state[COUNT]
        noise = max(LEAST_NOISE, 2 * math.sqrt(mean * (1 - mean))) if scaled else 1.0
        state[SUM] = max(0.0, FADING * state[SUM] + (value - mean) / noise - delta)
        if state[COUNT] + 1 >= MIN_VALUES and state[SUM] > threshold:
            return index
    return -1
