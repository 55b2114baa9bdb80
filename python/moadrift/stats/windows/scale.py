"""Puts unlike statistics on the one scale on which `EmpiricalNull` raises thresholds."""

import math
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.calibration import MARGIN

# Keeps a statistic that has reached its ceiling at a finite shift.
HEADROOM = 1.002


class Scale(NamedTuple):
    """A statistic is `origin` for equal samples, and grows with this `power` of a small shift.

    One that levels off at a `ceiling` is straightened by Fisher's transformation.

    >>> chi_square = Scale(power=2)
    >>> chi_square.ratio(36, threshold=4), chi_square.stretched(4, factor=3)
    (3.0, 36.0)
    >>> round(Scale(origin=0.5, ceiling=1).stretched(0.7, factor=3), 2)
    0.93
    """

    origin: float = 0.0
    power: int = 1
    ceiling: float = math.inf

    def ratio(self, value: float, threshold: float) -> float:
        """Gives the shift behind a value, in units of the shift that reaches the threshold."""
        excess = max(0.0, self._excess(value)) / max(MARGIN, self._excess(threshold))
        return float(excess ** (1 / self.power))

    def ratios(self, values: Floats, threshold: float) -> Floats:
        """Gives the `ratio` of each value."""
        if math.isfinite(self.ceiling):
            return np.array([self.ratio(value, threshold) for value in values])
        excess = np.maximum(0, values - self.origin) / max(MARGIN, self._excess(threshold))
        return excess ** (1 / self.power)

    def stretched(self, value: float, factor: float) -> float:
        """Gives what the value would be for a shift `factor` times as large."""
        if factor == 1:
            return value
        excess, room = self._excess(value) * factor**self.power, self._room()
        return self.origin + (excess if math.isinf(room) else room * math.tanh(excess))

    def _excess(self, value: float) -> float:
        excess, room = value - self.origin, self._room()
        return excess if math.isinf(room) else math.atanh(min(excess / room, 1 - MARGIN))

    def _room(self) -> float:
        return HEADROOM * (self.ceiling - self.origin)
