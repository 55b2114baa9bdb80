"""The family of detectors that test each feature of each batch against a reference."""

import math
from typing import Any, NamedTuple

import numpy as np

from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Floats, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, choice, dependence_param, interval_param, preset_param
from moadrift.core.schema import Schema
from moadrift.core.threads import feature_groups, side_by_side
from moadrift.errors import InputError
from moadrift.stats.features import two_sample
from moadrift.stats.features.counts import LEAST_P_VALUE, MOST_WINDOWS, CountTests, missing_counts
from moadrift.stats.features.thresholds import FeatureThresholds
from moadrift.stats.features.two_sample import Outcome, SortedBatch
from moadrift.stats.sampling import quantiles

FAR_AWAY = 1e30


def alpha_param() -> Param[float]:
    help = "If above 0, each feature's level, uncorrected, in place of false_alarm_interval."
    return Param(0.0, 0, 0.5, help, paper=0.05, published=False)


def threshold_param(paper: float) -> Param[float]:
    help = "If above 0, a fixed limit on the statistic, in place of false_alarm_interval."
    return Param(0.0, 0, 1e9, help, paper, published=False)


class FixedRule(NamedTuple):
    """A threshold that the user set, on each feature's -log10 p or else on its statistic."""

    parameter: str
    critical: float
    on_p_values: bool

    @classmethod
    def of_alpha(cls, alpha: float) -> "FixedRule | None":
        return cls("alpha", -math.log10(alpha), True) if alpha else None

    @classmethod
    def of_threshold(cls, threshold: float) -> "FixedRule | None":
        return cls("threshold", threshold, False) if threshold else None


class BatchDetector(Detector):
    """Applies a two-sample test to each feature, batch by batch.

    Missing and infinite values are left out of it. Their share, and categories, get G-tests.
    """

    needs = "features"
    warms_up = True
    growth = Growth(time="features", memory="features batch")

    preset: Param[str] = preset_param()
    batch: Param[int] = Param(500, 2, 1e6, "Rows in each batch.", paper=1000)
    false_alarm_interval: Param[int] = interval_param()
    dependence: Param[str] = dependence_param()
    reference: Param[str] = choice(
        ("fixed", "previous"),
        "Compare with one batch until an alarm, or always with the batch before.",
        paper="previous",
    )

    # What a method implements.

    def summary(self, rows: Floats, features: range) -> Any:
        """Gives what the test needs of a sample."""
        raise NotImplementedError

    def outcome(self, first: Any, second: Any) -> Outcome:
        """Tests two summaries, feature by feature."""
        raise NotImplementedError

    def fixed_rule(self) -> FixedRule | None:
        """Gives the rule that replaces `false_alarm_interval`, if the parameters choose one."""
        raise NotImplementedError

    def scaled(self, statistics: Floats, first: Any) -> Floats:
        """Puts the statistics in the units of a fixed threshold."""
        return statistics

    def table_outcome(self, first: Any, second: Any) -> Outcome:
        """Tests two summaries for `compare`, which can afford exact p-values."""
        return self.outcome(first, second)

    # Two tables.

    def compare(self, first: Any, second: Any) -> Any:
        """Tests two tables directly, taking their rows as independent.

        Returns:
            A DataFrame with a line for each feature. `statistic` and `p_value` are this test's,
            or a G-test's for categories. `effect_size`, from 0 to 1, is the Kolmogorov-Smirnov
            distance, or Cramér's V for categories. `missing_change` is the rise in the share of
            missing values, and `missing_p_value` tests it.

        Examples:
            >>> from moadrift.detectors import KS
            >>> KS().compare(range(100), range(30, 130)).round(4).T
                                  0
            statistic        0.3000
            p_value          0.0002
            effect_size      0.3000
            missing_change   0.0000
            missing_p_value  1.0000
        """
        import pandas as pd

        schema = Schema()
        before, after = schema.fit_encode(first), schema.encode(second)
        features, nominal = range(schema.width), self._nominal or schema.nominal
        with np.errstate(all="ignore"):
            summaries = (self.summary(rows, features) for rows in (before, after))
            statistics, p_values = self.table_outcome(*summaries)
            missing = missing_counts(after) / len(after) - missing_counts(before) / len(before)
        samples = (SortedBatch.of(rows, features) for rows in (before, after))
        effects = two_sample.run(two_sample.KS, *samples).statistic
        counts = CountTests(before, nominal)
        of_categories, of_missing = counts.p_values(after).reshape(2, -1)
        statistics[counts.nominal], effects[counts.nominal] = counts.describe(after)
        p_values[counts.nominal] = of_categories[counts.nominal]
        columns = {
            "statistic": statistics,
            "p_value": np.where(np.isnan(statistics), np.nan, p_values),
            "effect_size": effects,
            "missing_change": missing,
            "missing_p_value": of_missing,
        }
        return pd.DataFrame(columns, schema.feature_names)

    # The stream.

    def check_parameters(self) -> None:
        if rule := self.fixed_rule():
            self.rule_out("false_alarm_interval", by=rule.parameter)
            if not rule.on_p_values:
                self.rule_out("dependence", by=rule.parameter)

    def start(self, setting: Setting) -> None:
        check_kept(self.batch, setting.width)
        level = min(0.5, self.batch / self.false_alarm_interval / setting.width)
        _, critical, self._on_p_values = self.fixed_rule() or ("", -math.log10(level), True)
        self._rule = FeatureThresholds(setting.width, critical, by_batch=True)
        self._is_nominal = setting.nominal
        self._groups = feature_groups(range(setting.width), setting.threads)
        self._batcher = Batcher(self.batch)
        self._counts: CountTests | None = None
        self._statistic = math.nan
        self._passed: Floats | None = None  # the latest scores, unless they alarmed
        near = np.arange(1.0, self.batch + 1)[:, None]
        apart = (self.summary(rows, range(1)) for rows in (near, FAR_AWAY * near))
        if self._of_values(*apart)[0] <= critical:
            raise InputError(
                f"{self.name}: a batch of {self.batch} rows can never reach the level asked for;"
                " widen it, or allow more false alarms"
            )

    def learn(self, reference: Block) -> None:
        if self.preset == "paper" or len(reference) <= self.batch:
            self.scan(reference[-self.batch :])
            return
        self._take_first_reference(reference.rows)
        self._rule.replay(reference.rows, lambda rows: self._scores(rows, self._summaries(rows)))

    def scan(self, block: Block) -> Alarm | None:
        return self._batcher.scan(block, self._test)

    def rows_to_next_test(self) -> int:
        return self._batcher.missing

    def closeness(self) -> float:
        return self._rule.closeness(self._passed)

    def current_statistic(self) -> float:
        return self._statistic

    def _test(self, batch: Block) -> Alarm | None:
        if self._counts is None:
            self._take_first_reference(batch.rows)
            return None
        summaries = self._summaries(batch.rows)
        scores = self._scores(batch.rows, summaries)
        self._statistic = float(scores.max())
        alarm = self._rule.judge(scores, batch.rows)
        self._passed = None if alarm else scores
        if alarm or self.reference == "previous":
            if self._counts.size > self.batch:
                self._rule.note_new_reference()
            self._take_reference(batch.rows, summaries)
        return alarm

    def _take_first_reference(self, table: Floats) -> None:
        if self._on_p_values and self.dependence == "allow":
            self._rule.allow_for_dependence(table, self._is_nominal, self.batch)
        shrunk = quantiles(table, MOST_WINDOWS * self.batch, self._is_nominal)
        self._take_reference(shrunk, self._summaries(shrunk))

    def _take_reference(self, rows: Floats, summaries: list[Any]) -> None:
        enabled = self._on_p_values and self.preset != "paper"
        self._kept, self._counts = summaries, CountTests(rows, self._is_nominal, enabled)

    def _summaries(self, rows: Floats) -> list[Any]:
        """Summarises each thread's features."""
        return side_by_side(lambda features: self.summary(rows, features), self._groups)

    def _scores(self, rows: Floats, summaries: list[Any]) -> Floats:
        assert self._counts
        parts = side_by_side(lambda pair: self._of_values(*pair), [*zip(self._kept, summaries)])
        return self._counts.scores(np.concatenate(parts), rows, lambda x: x / math.log(10))

    def _of_values(self, first: Any, second: Any) -> Floats:
        statistics, p_values = self.outcome(first, second)
        if self._on_p_values:
            return -np.log10(np.maximum(LEAST_P_VALUE, p_values))
        return np.nan_to_num(self.scaled(statistics, first))


class SortedBatchDetector(BatchDetector):
    """Tests the merged order of two batches, each of which is sorted once."""

    test: int
    """One of the tests in `two_sample`."""

    def summary(self, rows: Floats, features: range) -> SortedBatch:
        return SortedBatch.of(rows, features)

    def outcome(self, first: SortedBatch, second: SortedBatch) -> Outcome:
        return two_sample.run(self.test, first, second)
