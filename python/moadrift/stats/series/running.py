"""The mean and deviation of the values so far, by Welford's method."""

import math


class Running:
    def __init__(self) -> None:
        self.count, self.mean, self._squares = 0, 0.0, 0.0

    def add(self, value: float) -> None:
        self.count += 1
        offset = value - self.mean
        self.mean += offset / self.count
        self._squares += offset * (value - self.mean)

    @property
    def deviation(self) -> float:
        return math.sqrt(self._squares / max(1, self.count))
