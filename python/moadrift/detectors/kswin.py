"""Kolmogorov-Smirnov windowing (Raab, Heusinger and Schleif, Neurocomputing 2020)."""

import math

import numpy as np

from moadrift.core.contract import Alarm, Block, Floats, Ints, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, dependence_param, interval_param, preset_param
from moadrift.errors import InputError
from moadrift.stats.calibration import alpha_per_test
from moadrift.stats.features.counts import CountTests, missing_counts
from moadrift.stats.features.equal_samples_ks import gaps, largest_usual_gap
from moadrift.stats.features.thresholds import FeatureThresholds
from moadrift.stats.latest_rows import LatestRows
from moadrift.stats.rng import below, seeded, subsets
from moadrift.stats.sampling import sample_rows

LEAST_PUBLISHED_DISTANCE = 0.1
# Tests are made several at a time, and those past an alarm are wasted.
VALUES_AT_ONCE = 100_000


class KSWIN(Detector):
    """A Kolmogorov-Smirnov test of each feature's latest values against a sample of earlier ones.

    Its reference slides too, so it sees no slow drift. Nor does it see how features relate.
    Categories and missing values are tested by their counts.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] += 2
        >>> alarm = KSWIN().detect(rows)[0]
        >>> alarm.row, alarm.features
        (1099, (2,))

    References:
        Raab, Heusinger and Schleif. Reactive soft prototype computing for concept drift streams.
        Neurocomputing, 2020.
    """

    needs = "features"
    warms_up = True
    growth = Growth(time="features window", memory="features window")

    preset: Param[str] = preset_param()
    reference_size: Param[int] = Param(300, 20, 1e5, "Rows in the reference.", paper=70)
    window: Param[int] = Param(
        200, 10, 1e5, "The latest rows, which are compared with it.", paper=30
    )
    stride: Param[int] = Param(100, 1, 1e5, "Rows between tests.", paper=1)
    false_alarm_interval: Param[int] = interval_param()
    dependence: Param[str] = dependence_param()
    alpha: Param[float] = Param(
        0.0,
        0,
        0.5,
        "If above 0, the level of each test, shared among the features, in place of"
        " false_alarm_interval.",
        paper=0.005,
    )

    def check_parameters(self) -> None:
        if self.alpha:
            self.rule_out("false_alarm_interval", by="alpha")
        if self.reference_size < self.window:
            raise InputError(
                "a sample as large as the window is drawn from the reference: expected"
                f" reference_size to be at least {self.window}, got {self.reference_size}"
            )

    def start(self, setting: Setting) -> None:
        check_kept(self._span + self.stride, setting.width)
        gap = self._largest_usual_gap(setting.width)
        if gap >= self.window:
            raise InputError(
                f"kswin: a window of {self.window} rows can never reach the level asked for;"
                " widen it, or allow more false alarms"
            )
        self._rule = FeatureThresholds(setting.width, (gap + 0.5) / self.window)
        self._is_nominal, self._seeds = setting.nominal, seeded(setting.seed)
        self._latest = LatestRows(self._span + self.stride, setting.width)
        self._statistic = math.nan
        self._passed: Floats | None = None  # the latest scores, unless they alarmed
        self._due: int  # rows to the next test
        self._wait_for(self._span)

    def learn(self, reference: Block) -> None:
        if self.preset == "paper" or len(reference) <= self.reference_size:
            self.scan(reference[-self.reference_size :])
            return
        if self.dependence == "allow":
            self._rule.allow_for_dependence(reference.rows, self._is_nominal, self._span)

        def replayed(rows: Floats) -> Floats:
            return self._scores(rows, self._distances(rows, np.array([len(rows)]))[0])

        self._rule.replay(reference.rows, replayed)
        self._latest.add(sample_rows(reference.rows, self.reference_size))
        self._wait_for(self.window)

    def scan(self, block: Block) -> Alarm | None:
        rows, done = block.rows, 0
        while len(rows) - done >= self._due:
            most = VALUES_AT_ONCE // (self.window * rows.shape[1])
            later = self.stride * min(most, (len(rows) - done - self._due) // self.stride)
            latest = self._latest.add(rows[done : done + self._due + later])
            done, self._due = done + self._due + later, self.stride
            ends = np.arange(len(latest) - later, len(latest) + 1, self.stride)
            if alarm := self._test(latest, ends):
                self._latest.forget_after(alarm.row + 1)
                # The window is the start of the next reference.
                self._wait_for(self.reference_size)
                return alarm.after(done - len(latest))
        if left := len(rows) - done:
            self._latest.add(rows[done:])
            self._due -= left
        return None

    def rows_to_next_test(self) -> int:
        return self._due

    def closeness(self) -> float:
        return self._rule.closeness(self._passed)

    def current_statistic(self) -> float:
        return self._statistic

    @property
    def _span(self) -> int:
        return self.reference_size + self.window

    def _largest_usual_gap(self, width: int) -> int:
        if self.alpha:
            gap = largest_usual_gap(self.window, self.alpha / width)
            return max(gap, int(LEAST_PUBLISHED_DISTANCE * self.window))
        exposed = self.false_alarm_interval - (self.reference_size - self.stride)
        alpha = alpha_per_test(exposed, self.stride, self.window / 2, width)
        return largest_usual_gap(self.window, alpha)

    def _wait_for(self, rows: int) -> None:
        self._due = self._new_rows = rows
        # Samples are drawn ahead, so those past an alarm must not affect later ones.
        self._rng = seeded(below(self._seeds, 2**31 - 1))

    def _test(self, rows: Floats, ends: Ints) -> Alarm | None:
        """Tests the windows that end at these rows, up to the first alarm."""
        if self._rule.null is None and self.dependence == "allow":
            first = rows[ends[0] - self._span : ends[0] - self.window]
            self._rule.allow_for_dependence(first, self._is_nominal, self._span)
            self._new_rows = self.window
        distances = self._distances(rows, ends)
        largest = distances.max(axis=1).tolist()
        counts_idle = self.preset == "paper" or not (
            any(self._is_nominal) or missing_counts(rows[ends[0] - self._span :]).any()
        )
        for end, of_values, self._statistic in zip(ends.tolist(), distances, largest):
            new_rows, self._new_rows = rows[end - self._new_rows : end], self.stride
            if counts_idle and self._statistic <= self._rule.critical and self._rule.is_idle():
                self._passed = of_values
                continue
            scores = self._scores(rows[end - self._span : end], of_values)
            self._statistic = float(scores.max())
            alarm = self._rule.judge(scores, new_rows)
            self._passed = None if alarm else scores
            if alarm:
                return alarm.after(end - 1)
        return None

    def _distances(self, rows: Floats, ends: Ints) -> Floats:
        picks = subsets(self._rng, len(ends), self.reference_size, self.window)
        return gaps(rows, ends - self.window, self.reference_size, picks) / self.window

    def _scores(self, span: Floats, distances: Floats) -> Floats:
        """Gives each test's distance. A test of counts gets the distance with its p-value."""
        reference, window = span[: self.reference_size], span[self.reference_size :]
        counts = CountTests(reference, self._is_nominal, enabled=self.preset != "paper")
        return counts.scores(distances, window, lambda x: np.sqrt(x / self.window))
