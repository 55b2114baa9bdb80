"""Compares a sliding window of whole rows with a reference, every few rows."""

import math
from collections.abc import Iterable

import numpy as np

from moadrift import stats
from moadrift.core.contract import Alarm, Block, Floats, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, interval_param, preset_param
from moadrift.core.threads import one_blas_thread

Verdicts = Iterable[tuple[float, float]]
"""Each test's statistic and limit. The first statistic above its limit is an alarm."""

SEGMENTS = 10
# Tests are made several at a time, and those past an alarm are wasted.
MOST_ROWS_AHEAD = 1024
MOST_TESTS_AHEAD = 256


def sizes(
    default: tuple[int, int, int], paper: tuple[int, int, int]
) -> tuple[Param[int], Param[int], Param[int]]:
    """The parameters `reference_size`, `window` and `stride`."""
    return (
        Param(default[0], 20, 1e5, "Rows in the reference.", paper[0]),
        Param(default[1], 10, 1e5, "The latest rows, which are compared with it.", paper[1]),
        Param(default[2], 1, 1e5, "Rows between tests.", paper[2]),
    )


def rule_param(meaning: str, high: float, paper: float) -> Param[float]:
    """The parameter of a method's published rule."""
    return Param(0.0, 0, high, f"If above 0, {meaning}, in place of false_alarm_interval.", paper)


class WindowTest(Detector):
    """After an alarm, the window's rows are the first of the new reference."""

    needs = "features"
    warms_up = True
    growth = Growth(time="features window", memory="features window")

    preset = preset_param()
    reference_size, window, stride = sizes((500, 200, 50), (500, 200, 50))
    false_alarm_interval = interval_param()

    def take_reference(self, rows: Floats) -> None:
        raise NotImplementedError

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        """Tests the windows that end at `ends`, lazily. The rows from `start` on are new."""
        raise NotImplementedError

    def is_published(self) -> bool:
        """Whether the method's published rule replaces `false_alarm_interval`."""
        return False

    def moved(self, rows: Floats, limit: float) -> tuple[int, ...]:
        """The features behind the alarm at the last of the rows."""
        return ()

    def rows_to_first_test(self) -> int:
        return self.window

    def rows_kept(self) -> int | None:
        """The rows up to an alarm that start the new reference; None to keep the old one."""
        return self.window

    def halves(self, rows: Floats) -> tuple[Floats, Floats]:
        """The reference's rows to fit on, and those to compare with.

        Rows that a model was fitted on look different to it from new ones, so half are held out.
        """
        if self.is_published():
            return rows, rows
        held = np.arange(len(rows)) * SEGMENTS // len(rows) % 2 == 1
        return rows[~held], rows[held]

    def level(self, span: float, tests: int = 1) -> float:
        """Each test's chance of a false alarm, where one depends on the latest `span` rows."""
        blind = max(0, self.reference_size - self.window) + self.rows_to_first_test() - self.stride
        return stats.calibration.level(self.false_alarm_interval - blind, self.stride, span, tests)

    def inflations(self, rows: Floats) -> Floats:
        return stats.features.dependence.inflations(
            rows, getattr(self, "dependence", "") == "allow"
        )

    def start(self, setting: Setting) -> None:
        kept = self.reference_size + self.window + self.stride
        check_kept(kept, setting.width)
        self._nominal_features, self._seed = setting.nominal, setting.seed
        self._rng = stats.rng.seeded(setting.seed)
        self._statistic = math.nan
        self._latest = stats.latest_rows.LatestRows(kept + self.rows_to_first_test(), setting.width)
        self._has_reference, self._due, self._ahead = False, self.reference_size, 0
        self._waiting = 0

    def learn(self, reference: Block) -> None:
        self.scan(reference[-self.reference_size :])

    def scan(self, block: Block) -> Alarm | None:
        rows, done = block.rows, 0
        while len(rows) - done >= self._due:
            later_tests = min(len(rows) - done - self._due, self._ahead) // self.stride
            taken = self._due + later_tests * self.stride
            latest = self._latest.add(rows[done : done + taken])
            start, self._waiting = len(latest) - taken - self._waiting, 0
            with one_blas_thread():
                if not self._has_reference:
                    self.take_reference(latest[-self.reference_size :])
                    self._has_reference, self._due = True, self.rows_to_first_test()
                elif alarm := self._test(latest, start, later_tests):
                    return alarm.after(done + taken - len(latest))
            done += taken
        if left := len(rows) - done:
            self._latest.add(rows[done:])
            self._due, self._waiting = self._due - left, self._waiting + left
        return None

    def current_statistic(self) -> float:
        return self._statistic

    def _test(self, rows: Floats, start: int, later_tests: int) -> Alarm | None:
        ends = range(len(rows) - later_tests * self.stride, len(rows) + 1, self.stride)
        most = min(MOST_ROWS_AHEAD, MOST_TESTS_AHEAD * self.stride)
        self._due, self._ahead = self.stride, min(most, 2 * self._ahead + self.stride)
        for (statistic, limit), end in zip(self.judge(rows, start, ends), ends):
            self._statistic = statistic
            if statistic > limit:
                alarm = Alarm(end - 1, statistic, limit, self.moved(rows[:end], limit))
                self._latest.size = end
                if (kept := self.rows_kept()) is not None:
                    self._has_reference, self._ahead = False, 0
                    self._due = max(0, self.reference_size - kept)
                return alarm
        return None
