"""Online maximum mean discrepancy (Gretton et al., JMLR 2012; Cobb et al., AISTATS 2022)."""

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import dependence_param, interval_param
from moadrift.families.window_test import Verdicts, WindowTest, sizes

PUBLISHED_INTERVAL = 5000


class MMD(WindowTest):
    """The squared maximum mean discrepancy between reference and window, by a Gaussian kernel.

    Given rows enough it sees any change, and a shift of several features soonest.
    """

    reference_size, window, stride = sizes((500, 100, 25), paper=(1000, 50, 1))
    false_alarm_interval = interval_param(paper=PUBLISHED_INTERVAL)
    dependence = dependence_param()

    def start(self, setting: Setting) -> None:
        check_kept(self.reference_size + self.window, self.reference_size + self.window)
        super().start(setting)
        # Its terms are pairs of rows, which leave the window twice as fast as rows do.
        self._level = self.level(self.window / 2)

    def take_reference(self, rows: Floats) -> None:
        self._scaler = stats.space.scaler.Scaler(rows, self._nominal_features)
        self._mmd = stats.space.sliding_mmd.SlidingMmd(self._scaler.apply(rows), self.window)
        z = stats.calibration.deviations(self._level)
        self._limit = self._resampled_limit(self._mmd.reference, self.inflations(rows), z)

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        statistics = self._mmd.slide(self._scaler.apply(rows[start:]))
        for end, statistic in zip(ends, statistics[ends[0] - start - 1 :: self.stride].tolist()):
            if statistic > self._limit:
                # The reference alone may not have shown a rare value yet.
                window = self._scaler.apply(rows[end - self.window : end])
                pool = np.concatenate([self._mmd.reference, window])
                z = stats.calibration.guard_deviations(self._level)
                self._limit = max(self._limit, self._resampled_limit(pool, np.ones(1), z))
            yield statistic, self._limit

    def _resampled_limit(self, pool: Floats, inflations: Floats, z: float) -> float:
        count, run = stats.calibration.stand_in(self.reference_size, self.window, inflations)
        picks = stats.rng.runs(self._rng, stats.calibration.ROUNDS, len(pool), count, run)
        draws = self._mmd.of_picks(pool, picks)
        return stats.calibration.reachable(stats.calibration.upper_limit(draws, z), draws, run)
