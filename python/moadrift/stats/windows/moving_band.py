"""IBDD's threshold rule: a band around the recent values, which follows a value that leaves it."""

import math
from collections import deque

import numpy as np

from moadrift.stats.calibration import MARGIN
from moadrift.stats.series.running import Running
from moadrift.stats.windows.comparison import ThresholdRule, Verdict, WindowStatistic

RECENT = 50
STALE_AFTER = 60


class MovingBand(ThresholdRule):
    """Alarms when `run` values in a row lie on one side of the band.

    The verdict's statistic is the value's distance from the middle of the band.
    """

    def __init__(self, first_values: list[float], deviations: float, run: int) -> None:
        self.values = deque(first_values, RECENT)
        self.deviations, self.run = deviations, run
        self.widths = Running()
        self._centre()

    def judge(self, value: float, statistic: WindowStatistic) -> Verdict:
        self.values.append(value)
        self.age += 1
        if self.age > STALE_AFTER:
            self._centre()
        distance = abs(value - (self.low + self.high) / 2)
        threshold = (self.high - self.low) / 2 + MARGIN
        if distance > threshold:
            latest = list(self.values)[-self.run :]
            if min(latest) > self.high:
                self._move(value - self.widths.mean, value + self._deviation_before())
                return distance, threshold
            if max(latest) < self.low:
                self._move(value - self._deviation_before(), value + self.widths.mean)
                return distance, threshold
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
