"""The family of detectors that compare a sliding window of whole rows with a reference."""

import math
from typing import ClassVar

import numpy as np

from moadrift.core.contract import Alarm, Block, Floats, Needs, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, dependence_param, interval_param, preset_param
from moadrift.core.threads import one_blas_thread
from moadrift.stats.calibration import alpha_per_test
from moadrift.stats.closeness import Closeness
from moadrift.stats.dependence.empirical_null import EmpiricalNull
from moadrift.stats.latest_rows import LatestRows
from moadrift.stats.rng import seeded
from moadrift.stats.sampling import spread_evenly
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, Verdict

SEGMENTS = 10
# Tests are made several at a time, and those past an alarm are wasted.
MOST_ROWS_AHEAD = 1024
MOST_TESTS_AHEAD = 256


def reference_param(default: int, paper: int | None = None, published: bool = True) -> Param[int]:
    return Param(default, 20, 1e5, "Rows in the reference.", paper, published=published)


def window_param(default: int, paper: int | None = None, published: bool = True) -> Param[int]:
    help = "The latest rows, which are compared with it."
    return Param(default, 10, 1e5, help, paper, published=published)


def stride_param(default: int, paper: int | None = None, published: bool = True) -> Param[int]:
    return Param(default, 1, 1e5, "Rows between tests.", paper, published=published)


def rule_param(meaning: str, high: float, paper: float, published: bool = True) -> Param[float]:
    """Declares the parameter that selects a method's published rule."""
    help = f"If above 0, {meaning}, in place of false_alarm_interval."
    return Param(0.0, 0, high, help, paper, published=published)


def halves(reference: Floats) -> tuple[Floats, Floats]:
    """Splits a reference into rows to fit on and held-out rows, in alternate tenths.

    Rows that a model was fitted on look different to it from new ones.
    """
    held = np.arange(len(reference)) * SEGMENTS // len(reference) % 2 == 1
    return reference[~held], reference[held]


class WindowDetector(Detector):
    """Tests the latest `window` rows against a reference, every `stride` rows.

    A method makes a statistic and a threshold rule of each reference, in `calibrated` or in
    `published`. After an alarm, the window's rows are the first of the new reference. A calibrated
    rule may take rows to be independent: where they are not, an `EmpiricalNull` raises it.
    """

    needs: Needs = "features"
    warms_up = True
    growth = Growth(time="features window", memory="features window")
    rule_params: ClassVar[tuple[str, ...]] = ()
    """The parameters of the published rule. The first selects it."""

    preset: Param[str] = preset_param()
    reference_size: Param[int] = reference_param(500)
    window: Param[int] = window_param(200)
    stride: Param[int] = stride_param(50)
    false_alarm_interval: Param[int] = interval_param()
    dependence: Param[str] = dependence_param()

    # What a method implements.

    def calibrated(self, reference: Floats) -> Comparison:
        """Makes the test that keeps to `false_alarm_interval`."""
        raise NotImplementedError

    def published(self, reference: Floats) -> Comparison:
        """Makes the test as its paper has it, for a method with `rule_params`."""
        raise NotImplementedError

    # What a method may use.

    @property
    def follows_paper(self) -> bool:
        """Whether the published rule was chosen."""
        return bool(self.rule_params) and getattr(self, self.rule_params[0]) > 0

    def level(self, span: float, tests: int = 1, first_test: int | None = None) -> float:
        """Gives each test's alpha, where a test depends on the latest `span` rows."""
        refill = max(0, self.reference_size - self.window)
        blind = refill + (first_test or self.window) - self.stride
        return alpha_per_test(self.false_alarm_interval - blind, self.stride, span, tests)

    def restart(self) -> None:
        """Makes the next rows the reference."""
        self._comparison: Comparison | None = None
        self._closeness = Closeness()
        self._due = self.reference_size  # rows to the next test, or to a full reference
        self._waiting = 0  # rows since the last test
        self._ahead = 0  # rows past the next test that may be tested along with it

    # The schedule.

    def check_parameters(self) -> None:
        if self.follows_paper:
            self.rule_out("false_alarm_interval", "dependence", by=self.rule_params[0])
        elif self.rule_params:
            self.rule_out(*self.rule_params[1:], by=self.rule_params[0])

    def start(self, setting: Setting) -> None:
        kept = self.reference_size + self.window + self.stride
        check_kept(kept, setting.width)
        self.nominal, self.seed = setting.nominal, setting.seed
        self.rng = seeded(setting.seed)
        self._latest = LatestRows(kept, setting.width)
        self._null: EmpiricalNull | None = None
        self._statistic = math.nan
        self.restart()

    def learn(self, reference: Block) -> None:
        """Takes a whole table. A published rule has only its latest rows, as on a stream."""
        with one_blas_thread():
            if self.follows_paper or len(reference) <= self.reference_size:
                self.scan(reference[-self.reference_size :])
            else:
                self._take_table(reference.rows)

    def scan(self, block: Block) -> Alarm | None:
        rows, done = block.rows, 0
        while len(rows) - done >= self._due:
            later_tests = min(len(rows) - done - self._due, self._ahead) // self.stride
            taken = self._due + later_tests * self.stride
            latest = self._latest.add(rows[done : done + taken])
            start, self._waiting = len(latest) - taken - self._waiting, 0
            with one_blas_thread():
                if self._comparison is None:
                    self._take_reference(latest[-self.reference_size :])
                    if self._null:
                        self._null.add(latest[start:])
                elif alarm := self._test(self._comparison, latest, start, later_tests):
                    return alarm.after(done + taken - len(latest))
            done += taken
        if left := len(rows) - done:
            self._latest.add(rows[done:])
            self._due, self._waiting = self._due - left, self._waiting + left
        return None

    def rows_to_next_test(self) -> int:
        return max(1, self._due)

    def closeness(self) -> float:
        return self._closeness.latest

    def current_statistic(self) -> float:
        return float(self._statistic)

    def _take_reference(self, rows: Floats) -> Comparison:
        self._comparison = self.published(rows) if self.follows_paper else self.calibrated(rows)
        self._due = self._comparison.statistic.rows_to_first_test()
        return self._comparison

    def _take_table(self, table: Floats) -> None:
        """Makes a stratified sample the reference, and learns the null from the other rows."""
        picks = spread_evenly(self.reference_size, len(table))
        # Each tenth of the sample spans the table, so its halves are alike even if that is sorted.
        sample = table[np.concatenate([picks[first::SEGMENTS] for first in range(SEGMENTS)])]
        rest = np.delete(table, picks, axis=0)
        self._latest.add(sample)
        self._waiting = 0
        comparison = self._take_reference(sample)
        comparison.rule.take_table(rest, comparison.statistic)
        if self._allows_dependence():
            self._null = EmpiricalNull(table, self.nominal, comparison.statistic.window)
            self._null.replay(rest, lambda rows: comparison.replay(np.concatenate([sample, rows])))

    def _allows_dependence(self) -> bool:
        return self.dependence == "allow" and not self.follows_paper

    def _test(
        self, comparison: Comparison, rows: Floats, start: int, later_tests: int
    ) -> Alarm | None:
        statistic = comparison.statistic
        if self._null is None and self._allows_dependence():
            reference = rows[:start][-self.reference_size :]
            self._null = EmpiricalNull(reference, self.nominal, statistic.window)
        ends = range(len(rows) - later_tests * self.stride, len(rows) + 1, self.stride)
        most = min(MOST_ROWS_AHEAD, MOST_TESTS_AHEAD * self.stride)
        self._due, self._ahead = self.stride, min(most, 2 * self._ahead + self.stride)
        values = statistic.follow(rows, start, ends)
        if later_tests and isinstance(values, np.ndarray):
            passed = self._pass_at_once(comparison, values)
            values, ends = values[passed:], ends[passed:]
        for value, end in zip(values, ends):
            self._statistic, threshold = self._judge(comparison, value, rows[start:end])
            if self._statistic > threshold:
                self._closeness = Closeness()
                self._latest.forget_after(end)
                self._renew(statistic.rows_since_change())
                moved = statistic.moved(rows[:end], threshold)
                return Alarm(end - 1, float(self._statistic), threshold, moved)
            self._closeness.add(statistic.scale.ratio(self._statistic, threshold))
            start = end
        return None

    def _pass_at_once(self, comparison: Comparison, values: Floats) -> int:
        """Counts the tests before the first alarm or the last, if a constant alone judges them."""
        rule = comparison.rule
        if not isinstance(rule, FixedThreshold) or (self._null and not self._null.is_idle()):
            return 0
        passed = int(np.append(values[:-1] > rule.threshold, True).argmax())
        self._closeness.add_earlier(
            comparison.statistic.scale.ratios(values[:passed], rule.threshold)
        )
        return passed

    def _judge(self, comparison: Comparison, value: float, new_rows: Floats) -> Verdict:
        if self._null is None or self._null.is_idle():
            return comparison.rule.judge(value, comparison.statistic)
        self._null.add(new_rows)
        factor = self._null.factors().item()
        verdict = comparison.judge(value, factor)
        self._null.record(factor * comparison.statistic.scale.ratio(*verdict))
        return verdict

    def _renew(self, kept: int | None) -> None:
        if self._null:
            self._null.note_alarm()
        self._ahead = 0
        if kept is not None:
            self._comparison = None
            self._due = max(0, self.reference_size - kept)
