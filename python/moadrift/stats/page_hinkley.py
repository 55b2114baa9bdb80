"""Page-Hinkley test for a rise in the mean."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel

FADING = 0.9999
MIN_VALUES = 30
COUNT, MEAN, SUM = range(3)


class PageHinkley:
    def __init__(self, delta: float, threshold: float) -> None:
        self.delta, self.threshold = delta, threshold
        self.state = np.zeros(3)

    def add(self, values: Floats) -> int:
        """Adds values up to the first signal; returns its index, or -1."""
        return _add(values, self.delta, self.threshold, self.state)

    @property
    def statistic(self) -> float:
        return float(self.state[SUM])

    def reset(self) -> None:
        self.state[:] = 0


@kernel("i8(f8[::1], f8, f8, f8[::1])")
def _add(values: Floats, delta: float, threshold: float, state: Floats) -> int:
    for index, value in enumerate(values):
        state[COUNT] += 1
        state[MEAN] += (value - state[MEAN]) / state[COUNT]
        state[SUM] = max(0.0, FADING * state[SUM] + value - state[MEAN] - delta)
        if state[COUNT] + 1 >= MIN_VALUES and state[SUM] > threshold:
            return index
    return -1
