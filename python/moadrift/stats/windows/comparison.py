"""The two parts of a window test: a statistic, and the rule that gives it a threshold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

from moadrift.core.contract import Floats

Verdict = tuple[float, float]
"""A statistic and its threshold. A statistic above its threshold is an alarm."""


class WindowStatistic(ABC):
    """Measures how far a sliding window is from the reference that it was fitted on."""

    window: int

    @abstractmethod
    def follow(self, rows: Floats, start: int, ends: range) -> Iterable[float]:
        """Lazily measures the windows that end at `ends`. The rows from `start` on are new."""

    def moved(self, threshold: float) -> tuple[int, ...]:
        """Names the features behind the latest value, strongest first."""
        return ()

    def rows_to_first_test(self) -> int:
        return self.window

    def rows_since_change(self) -> int | None:
        """Counts the rows up to an alarm that start the new reference; None keeps the old one."""
        return self.window


class ThresholdRule(ABC):
    """Decides which values of a statistic are alarms."""

    @abstractmethod
    def judge(self, value: float, statistic: Any) -> Verdict:
        """Takes the latest value of the statistic."""


class FixedThreshold(ThresholdRule):
    """Alarms on any value above a constant."""

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold

    def judge(self, value: float, statistic: WindowStatistic) -> Verdict:
        return value, self.threshold


class Comparison(NamedTuple):
    """What a window test makes of one reference."""

    statistic: WindowStatistic
    rule: ThresholdRule
