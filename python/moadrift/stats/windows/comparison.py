"""The two parts of a window test: a statistic, and the rule that gives it a threshold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

from moadrift.core.contract import Floats
from moadrift.stats.windows.scale import Scale

Verdict = tuple[float, float]
"""A statistic and its threshold. A statistic above its threshold is an alarm."""


class WindowStatistic(ABC):
    """Measures how far a sliding window is from the reference that it was fitted on."""

    window: int
    scale = Scale()

    @abstractmethod
    def follow(self, rows: Floats, start: int, ends: range) -> Iterable[float]:
        """Lazily measures the windows that end at `ends`. The rows from `start` on are new."""

    def replay(self, rows: Floats) -> float:
        """Measures one window of a fitted table, which follows the reference in `rows`.

        A statistic that remembers more than its latest window must leave that memory as it is.
        """
        ends = range(len(rows), len(rows) + 1)
        return next(iter(self.follow(rows, len(rows) - self.window, ends)))

    def moved(self, rows: Floats, threshold: float) -> tuple[int, ...]:
        """Names the features behind the alarm at the last of the rows, strongest first."""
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

    def take_table(self, rows: Floats, statistic: Any) -> None:
        """Is offered the rows of a fitted table that are not in the reference."""
        return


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

    def judge(self, value: float, factor: float) -> Verdict:
        """Asks the rule for a threshold that takes a shift `factor` times as large to pass."""
        scale = self.statistic.scale
        judged, threshold = self.rule.judge(scale.stretched(value, 1 / factor), self.statistic)
        return scale.stretched(judged, factor), scale.stretched(threshold, factor)

    def replay(self, rows: Floats) -> float:
        """Gives the ratio of one window of a fitted table to the threshold."""
        value, scale = self.statistic.replay(rows), self.statistic.scale
        # A value that raises no alarm draws the threshold from a rule, and does not move it.
        return scale.ratio(value, self.rule.judge(scale.origin, self.statistic)[1])
