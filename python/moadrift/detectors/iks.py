"""Incremental Kolmogorov-Smirnov test (dos Reis, Flach, Matwin and Batista, KDD 2016)."""

import math

import numpy as np

from moadrift.core.contract import Alarm, Block, Floats, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, dependence_param, interval_param, preset_param
from moadrift.errors import InputError
from moadrift.stats.features.counts import MOST_WINDOWS, CountTests
from moadrift.stats.features.threaded_ks import ThreadedKs
from moadrift.stats.features.thresholds import FeatureThresholds
from moadrift.stats.sampling import quantiles, sample_rows

# Once one feature has raised the alarm, the others need only this level to be named.
NAMING_ALPHA = 0.001
# Counts are tested, and thresholds revised, this often in a window.
CHECKS_PER_WINDOW = 5


class IKS(Detector):
    """Incremental Kolmogorov-Smirnov test of each feature against a fixed reference.

    At every row, the latest `window` values of a feature are compared with its reference. On an
    alarm the window becomes the reference. Categories and missing values are tested by their
    counts. It cannot see a change in how features relate.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] += 2
        >>> alarm = IKS().detect(rows)[0]
        >>> alarm.row, alarm.features
        (1119, (2,))

    References:
        dos Reis, Flach, Matwin and Batista. Fast unsupervised online drift detection using
        incremental Kolmogorov-Smirnov test. KDD 2016.
    """

    needs = "features"
    warms_up = True
    growth = Growth(time="features", memory="features window")

    preset: Param[str] = preset_param()
    window: Param[int] = Param(
        500, 5, 1e6, "Rows in the reference, and in the sliding window.", 100, published=False
    )
    feature: Param[int] = Param(
        -1, -1, 1e6, "The feature to watch, counted from 0; -1 watches all.", 0, published=False
    )
    false_alarm_interval: Param[int] = interval_param()
    dependence: Param[str] = dependence_param()
    alpha: Param[float] = Param(
        0.0,
        0,
        0.5,
        "If above 0, the level of each row's test, in place of false_alarm_interval.",
        paper=0.001,
    )

    def check_parameters(self) -> None:
        if self.alpha:
            self.rule_out("false_alarm_interval", by="alpha")
        self._check_reach(1)

    def start(self, setting: Setting) -> None:
        if self.feature >= setting.width:
            raise InputError(
                f"iks: feature must be below the stream's {setting.width} features,"
                f" got {self.feature}"
            )
        nominal = setting.nominal if self.feature < 0 else (setting.nominal[self.feature],)
        check_kept(self.window, len(nominal))
        self._check_reach(len(nominal), "iks: ")
        self._nominal_watched = nominal
        self._ks = ThreadedKs(self.window, len(nominal), setting.threads)
        self._counts: CountTests | None = None
        self._due = self.window  # rows to the next check, or to a full reference

    def learn(self, reference: Block) -> None:
        if self.preset == "paper" or len(reference) <= self.window:
            self.scan(reference[-self.window :])
            return
        table = self._watched(reference)
        self._take_first_reference(table)

        def replayed(window: Floats) -> Floats:
            self._ks.slide(window)
            return self._scores(window)

        self._rule.replay(table, replayed)
        self._ks.slide(sample_rows(table, self.window))
        self._watch()

    def scan(self, block: Block) -> Alarm | None:
        rows, done = self._watched(block), 0
        skips_checks = len(rows) >= self._due and self._needs_no_checks(rows)
        while done < len(rows):
            part = rows[done:] if skips_checks else rows[done : done + self._due]
            crossing = self._ks.slide(part)
            taken = len(part) if crossing < 0 else crossing + 1
            done, self._due = done + taken, self._due - taken
            if skips_checks:
                self._due = (self._due - 1) % self._stride + 1
            if (crossing >= 0 or self._due == 0) and (alarm := self._check()):
                return alarm.after(done - 1)
        return None

    def rows_to_next_test(self) -> int:
        return min(self._due, self._ks.rows_asleep())

    def closeness(self) -> float:
        return self._rule.closeness(self._scores(self._ks.window())) if self._counts else math.nan

    def current_statistic(self) -> float:
        return float(self._scores(self._ks.window()).max()) if self._counts else math.nan

    @property
    def _stride(self) -> int:
        return self.window // CHECKS_PER_WINDOW

    def _watched(self, block: Block) -> Floats:
        return block.rows if self.feature < 0 else block.rows[:, self.feature, None].copy()

    def _needs_no_checks(self, rows: Floats) -> bool:
        counts = self._counts
        if counts is None or not self._rule.is_idle():
            return False
        return counts.is_idle(rows) and counts.is_idle(self._ks.window())

    def _check(self) -> Alarm | None:
        window, alarm = self._ks.window(), None
        if self._counts is None:
            self._take_first_reference(window)
        elif alarm := self._rule.judge(self._scores(window), window[self._due - self._stride :]):
            self._take_reference(window)
            if self.feature >= 0:
                alarm = alarm._replace(features=(self.feature,))
        self._watch()
        return alarm

    def _take_first_reference(self, table: Floats) -> None:
        watched = table.shape[1]
        naming = self._distance_at(NAMING_ALPHA / watched) / self._critical_distance(watched)
        self._rule = FeatureThresholds(watched, math.inf, naming=min(1, naming))
        if self.dependence == "allow":
            self._rule.allow_for_dependence(table, self._nominal_watched, self.window)
        self._take_reference(table)

    def _take_reference(self, table: Floats) -> None:
        nominal = self._nominal_watched
        self._ks.take_reference(quantiles(table, self.window, nominal))
        shrunk = quantiles(table, MOST_WINDOWS * self.window, nominal)
        self._counts = CountTests(shrunk, nominal, enabled=self.preset != "paper")
        self._precision = 2 * len(table) / (len(table) + self.window)
        self._rule.critical = self._critical_distance(len(nominal), self._precision)

    def _watch(self) -> None:
        assert self._counts
        thresholds = self._rule.thresholds()[: len(self._nominal_watched)]
        thresholds[self._counts.nominal] = math.inf
        self._ks.watch(thresholds)
        self._due = self._stride

    def _scores(self, window: Floats) -> Floats:
        """Gives each test's distance. A test of counts gets the distance with its p-value."""
        assert self._counts
        size = self.window * self._precision
        return self._counts.scores(self._ks.distances(), window, lambda x: np.sqrt(x / size))

    def _check_reach(self, watched: int, prefix: str = "") -> None:
        if self._critical_distance(watched) >= 1:
            raise InputError(
                f"{prefix}a window of {self.window} rows can never reach the level asked for;"
                " widen it, or allow more false alarms"
            )

    def _critical_distance(self, watched: int, precision: float = 1) -> float:
        """Gives the threshold for independent rows.

        A longer reference than the window divides the distance's variance by `precision`. A
        sliding test crosses a high distance d at about 1.5 d² times its level per row, so the
        level for an interval is a fixed point, which a few steps reach.
        """
        if self.alpha:
            return self._distance_at(self.alpha / watched) / math.sqrt(precision)
        distance = 1.0
        for _ in range(5):
            crossings = 1.5 * distance * distance * precision
            level = 1 / (crossings * watched * self.false_alarm_interval)
            distance = self._distance_at(min(0.5, level))
        return distance / math.sqrt(precision)

    def _distance_at(self, level: float) -> float:
        return math.sqrt(-math.log(level / 2) / self.window)
