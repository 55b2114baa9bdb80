"""Incremental Kolmogorov-Smirnov test (dos Reis, Flach, Matwin and Batista, KDD 2016)."""

import math

import numpy as np

from moadrift import stats
from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector
from moadrift.core.params import Param, preset_param
from moadrift.errors import InputError

# Once one feature has raised the alarm, the others need only this level to be named.
NAMING_ALPHA = 0.001


class IKS(Detector):
    """Incremental Kolmogorov-Smirnov test of each feature against a fixed reference.

    At every row, the latest `window` values of a feature are compared with its reference. On an
    alarm the window becomes the reference. It cannot see a change in how features relate.
    """

    needs = "features"
    warms_up = True

    preset = preset_param()
    window = Param(200, 5, 1e6, "Rows in the reference, and in the sliding window.", paper=100)
    feature = Param(-1, -1, 1e6, "The feature to watch, counted from 0; -1 watches all.", paper=0)
    alpha = Param(
        1e-5, 1e-15, 0.5, "Level of each row's test, shared among the watched features.", 0.001
    )

    def check_parameters(self) -> None:
        if self._critical_distance(self.alpha) >= 1:
            raise InputError(
                f"a window of {self.window} rows can never reach alpha={self.alpha}; raise either"
            )

    def start(self, setting: Setting) -> None:
        if self.feature >= setting.width:
            raise InputError(
                f"iks: feature must be below the stream's {setting.width} features,"
                f" got {self.feature}"
            )
        self._first_feature = max(0, self.feature)
        self._watched = setting.width if self.feature < 0 else 1
        self._test = stats.sliding_ks.SlidingKs(
            self.window, self._first_feature, self._watched, self._critical_gap(self.alpha)
        )

    def learn(self, reference: Block) -> None:
        self._test.slide(reference.rows[-self.window :])

    def scan(self, block: Block) -> Alarm | None:
        row = self._test.slide(block.rows)
        if row < 0:
            return None
        gaps = self._test.gaps()
        named = np.count_nonzero(gaps >= self._critical_gap(max(self.alpha, NAMING_ALPHA)))
        moved = self._first_feature + np.argsort(-gaps, kind="stable")[:named]
        self._test.renew_reference()
        distance = int(gaps.max()) / self.window
        return Alarm(row, distance, self._threshold(self.alpha), tuple(moved.tolist()))

    def current_statistic(self) -> float:
        return int(self._test.gaps().max()) / self.window if self._test.has_reference else math.nan

    def _critical_distance(self, level: float) -> float:
        return math.sqrt(-math.log(level / 2) / self.window)

    def _threshold(self, level: float) -> float:
        """However many features share the level, two samples that do not overlap must exceed it."""
        return min(self._critical_distance(level / self._watched), 1 - 0.5 / self.window)

    def _critical_gap(self, level: float) -> int:
        return int(self._threshold(level) * self.window) + 1
