"""Tests each feature of each batch against a reference batch.

Missing and infinite values are left out of the test, and their share is tested beside it.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from moadrift import stats
from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Floats, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, choice, dependence_param, interval_param, preset_param
from moadrift.core.rows import RowCoder
from moadrift.core.threads import feature_groups, side_by_side

LEAST_CHANCE = 1e-300


def alpha_param() -> Param[float]:
    help = "If above 0, each feature's level, uncorrected, in place of false_alarm_interval."
    return Param(0.0, 0, 0.5, help, paper=0.05)


def threshold_param(paper: float) -> Param[float]:
    help = "If above 0, a fixed limit on the statistic, in place of false_alarm_interval."
    return Param(0.0, 0, 1e9, help, paper)


@dataclass
class _Group:
    """One thread's features, with what it keeps of the reference and of the latest batch."""

    features: range
    kept: Any = None
    current: Any = None
    allowance: Any = None

    def columns(self, batch: Block) -> Floats:
        return batch.rows[:, self.features.start : self.features.stop]


class BatchTest(Detector):
    """A test declares either `alpha` or `threshold`, for its published rule."""

    needs = "features"
    warms_up = True
    growth = Growth(time="features", memory="features batch")

    preset = preset_param()
    batch = Param(500, 2, 1e6, "Rows in each batch.", paper=1000)
    false_alarm_interval = interval_param()
    dependence = dependence_param()
    reference = choice(
        ("fixed", "previous"),
        "Compare with one batch until an alarm, or always with the batch before.",
        paper="previous",
    )

    def summary(self, rows: Floats, features: range) -> Any:
        """What is kept of a batch. Its `measured` counts each feature's values."""
        raise NotImplementedError

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        """Each feature's statistic and p-value."""
        raise NotImplementedError

    def scaled(self, statistics: Floats, first: Any) -> Floats:
        """The statistics as `threshold` limits them."""
        return statistics

    def table_chances(self, statistics: Floats, chances: Floats, first: Any, second: Any) -> Floats:
        """The p-values that `compare` gives, where SciPy's default differs from the stream's."""
        return chances

    def compare(self, first: Any, second: Any) -> Any:
        """A DataFrame of each feature's `statistic` and `p_value` between two tables."""
        import pandas as pd

        coder = RowCoder()
        tables = [coder.many(table) for table in (first, second)]
        one, other = (self.summary(rows, range(rows.shape[1])) for rows in tables)
        statistics, chances = self.outcome(one, other, np.ones(len(one.measured)))
        with np.errstate(all="ignore"):
            chances = self.table_chances(statistics, chances, one, other)
        chances = np.where(np.isnan(statistics), np.nan, chances)
        return pd.DataFrame({"statistic": statistics, "p_value": chances}, coder.names)

    def start(self, setting: Setting) -> None:
        check_kept(self.batch, setting.width)
        self._batcher = Batcher(self.batch)
        self._groups = [_Group(x) for x in feature_groups(range(setting.width), setting.threads)]
        self._statistic = math.nan

    def learn(self, reference: Block) -> None:
        self.scan(reference[-self.batch :])

    def scan(self, block: Block) -> Alarm | None:
        return self._batcher.scan(block, self._test)

    def current_statistic(self) -> float:
        return self._statistic

    def _test(self, batch: Block) -> Alarm | None:
        def scores(group: _Group) -> Floats:
            group.current = self.summary(batch.rows, group.features)
            return np.empty(0) if group.kept is None else self._scores(group, batch)

        def renew(group: _Group) -> None:
            group.kept, allowed = group.current, self.dependence == "allow"
            group.allowance = stats.features.dependence.Allowance(group.columns(batch), allowed)

        found = np.concatenate(side_by_side(scores, self._groups))
        alarm = self._judge(found) if len(found) else None
        if alarm or not len(found) or self.reference == "previous":
            side_by_side(renew, self._groups)
        return alarm

    def _scores(self, group: _Group, batch: Block) -> Floats:
        inflations = group.allowance.against(group.columns(batch))
        statistics, chances = self.outcome(group.kept, group.current, inflations)
        if getattr(self, "threshold", 0):
            return np.nan_to_num(self.scaled(statistics, group.kept))
        return self._evidence(chances, group, inflations)

    def _judge(self, scores: Floats) -> Alarm | None:
        level = min(1, self.batch / self.false_alarm_interval) / len(scores)
        limit = getattr(self, "threshold", 0) or -math.log10(getattr(self, "alpha", 0) or level)
        self._statistic = float(scores.max())
        if self._statistic <= limit:
            return None
        moved = stats.order.strongest_first(scores, scores > limit)
        return Alarm(0, self._statistic, limit, tuple(moved.tolist()))

    def _evidence(self, chances: Floats, group: _Group, inflations: Floats) -> Floats:
        """Each feature's -log10 p."""
        before, now, size = group.kept.measured, group.current.measured, self.batch
        absent = 2 * size - (before + now)
        for i in absent.nonzero()[0]:
            present = 2 * size - absent[i]
            square = present and (before[i] - now[i]) ** 2 * 2 * size / (absent[i] * present)
            of_share = math.erfc(math.sqrt(square / inflations[i] / 2))
            chances[i] = min(1, 2 * min(chances[i], of_share))
        return -np.log10(np.maximum(LEAST_CHANCE, chances))


class OrderTest(BatchTest):
    """A test on the merged order of two batches, each of which is sorted once."""

    test: str
    """Its name in `order_tests`."""

    def summary(self, rows: Floats, features: range) -> Any:
        return stats.features.order_tests.SortedBatch.of(rows, features)

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        tests = stats.features.order_tests
        return tests.run(getattr(tests, self.test), first, second, inflations)
