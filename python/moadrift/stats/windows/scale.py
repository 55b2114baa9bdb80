"""Puts unlike statistics on the one scale on which `EmpiricalNull` raises thresholds."""

from typing import NamedTuple

from moadrift.stats.calibration import MARGIN


class Scale(NamedTuple):
    """A statistic is `origin` for equal samples, and grows with this `power` of a small shift.

    >>> chi_square = Scale(power=2)
    >>> chi_square.ratio(36, threshold=4), chi_square.stretched(4, factor=3)
    (3.0, 36.0)
    """

    origin: float = 0.0
    power: int = 1

    def ratio(self, value: float, threshold: float) -> float:
        """Gives the shift behind a value, in units of the shift that reaches the threshold."""
        excess = max(0.0, value - self.origin) / max(MARGIN, threshold - self.origin)
        return float(excess ** (1 / self.power))

    def stretched(self, value: float, factor: float) -> float:
        """Gives what the value would be for a shift `factor` times as large."""
        return value if factor == 1 else self.origin + (value - self.origin) * factor**self.power
