"""IBDD's limits: a band around the recent values, which moves to each value that leaves it."""

import math
from collections import deque

import numpy as np

from moadrift.stats.calibration import MARGIN
from moadrift.stats.series.running import Running

RECENT = 50
STALE_AFTER = 60


class MovingBand:
    def __init__(self, first_values: list[float], deviations: float, run: int) -> None:
        self.values = deque(first_values, RECENT)
        self.deviations, self.run = deviations, run
        self.widths = Running()
        self._centre()

    def judge(self, value: float) -> tuple[float, float]:
        """The value's distance from the band's middle, and the limit on that."""
        self.values.append(value)
        self.age += 1
        if self.age > STALE_AFTER:
            self._centre()
        distance, limit = (
            abs(value - (self.low + self.high) / 2),
            (self.high - self.low) / 2 + MARGIN,
        )
        if distance > limit:
            latest = list(self.values)[-self.run :]
            if min(latest) > self.high:
                self._move(value - self.widths.mean, value + self._deviation_before())
                return distance, limit
            if max(latest) < self.low:
                self._move(value - self._deviation_before(), value + self.widths.mean)
                return distance, limit
        return distance, math.inf

    def _deviation_before(self) -> float:
        return float(np.array(self.values)[:-1].std())

    def _centre(self) -> None:
        values = np.array(self.values)
        mean, reach = float(values.mean()), self.deviations * float(values.std())
        self._move(mean - reach, mean + reach)

    def _move(self, low: float, high: float) -> None:
        self.low, self.high, self.age = low, high, 0
        self.widths.add(high - low)
