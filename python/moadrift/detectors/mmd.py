"""Online maximum mean discrepancy (Gretton et al., JMLR 2012; Cobb et al., AISTATS 2022)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import Param, interval_param
from moadrift.core.state import saved
from moadrift.families.window import WindowDetector, reference_param, stride_param, window_param
from moadrift.stats import calibration
from moadrift.stats.rng import Rng, resamples
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.space.sliding_mmd import SlidingMmd
from moadrift.stats.windows.comparison import Comparison, ThresholdRule, Verdict, WindowStatistic
from moadrift.stats.windows.scale import Scale


@saved(derived=("_window_rows",))
class Discrepancy(WindowStatistic):
    """The unbiased squared MMD between the scaled reference and window."""

    scale = Scale(power=2)

    def __init__(self, scaler: Scaler, reference: Floats, window: int) -> None:
        self.scaler, self.window = scaler, window
        self.mmd = SlidingMmd(scaler.apply(reference, in_reference=True), window)

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        values = self.mmd.slide(self.scaler.apply(rows[start:]))
        for end, value in zip(ends, values[ends[0] - start - 1 :: ends.step].tolist()):
            self._window_rows = rows[end - self.window : end]
            yield value

    def pooled(self) -> Floats:
        """Gives the scaled rows of the reference, then those of the window."""
        return np.concatenate([self.mmd.reference, self.scaler.apply(self._window_rows)])


class KernelBootstrap(ThresholdRule):
    """Thresholds the MMD by a bootstrap of the reference.

    A window that passes the threshold must also pass that of both samples pooled, since the
    reference may not have shown a rare value yet.
    """

    def __init__(self, statistic: Discrepancy, alpha: float, rng: Rng) -> None:
        self.alpha, self.rng = alpha, rng
        self.threshold = self._resampled(statistic, statistic.mmd.reference, alpha)

    def judge(self, value: float, statistic: Discrepancy) -> Verdict:
        if value > self.threshold:
            alpha = calibration.guard_alpha(self.alpha)
            guard = self._resampled(statistic, statistic.pooled(), alpha)
            self.threshold = max(self.threshold, guard)
        return value, self.threshold

    def _resampled(self, statistic: Discrepancy, pool: Floats, alpha: float) -> float:
        mmd = statistic.mmd
        count = calibration.resample_size(len(mmd.reference), statistic.window)
        draws = mmd.of_picks(pool, resamples(self.rng, calibration.ROUNDS, len(pool), count))
        return calibration.gamma_quantile(draws, calibration.z_quantile(alpha))


class MMD(WindowDetector):
    """Watches the squared maximum mean discrepancy from the reference, by a Gaussian kernel.

    Given rows enough it sees any change, and a shift of several features soonest. Its published
    rule is the calibrated one.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] += 1
        >>> MMD().update_many(rows)
        [2024]
    """

    reference_size: Param[int] = reference_param(500, paper=1000, published=False)
    window: Param[int] = window_param(100, paper=50, published=False)
    stride: Param[int] = stride_param(25, paper=1)
    false_alarm_interval: Param[int] = replace(interval_param(paper=5000), published=False)

    def start(self, setting: Setting) -> None:
        check_kept(self.reference_size + self.window, self.reference_size + self.window)
        super().start(setting)

    def calibrated(self, reference: Floats) -> Comparison:
        statistic = Discrepancy(Scaler(reference, self.nominal), reference, self.window)
        # Its terms are pairs of rows, which leave the window twice as fast as rows do.
        alpha = self.level(self.window / 2)
        return Comparison(statistic, KernelBootstrap(statistic, alpha, self.rng))
