"""The window tests whose statistic depends only on histograms, a mean score or moments."""

from collections.abc import Callable

from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.detector import Growth
from moadrift.families.window import WindowDetector, halves
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.additive import AdditiveStatistic
from moadrift.stats.windows.comparison import Comparison
from moadrift.stats.windows.resampling import BootstrapThreshold
from moadrift.stats.windows.sliding_summary import SlidingSummary

# The rows compared with double until they fill this many windows, which makes their noise small.
WINDOWS_OF_HISTORY = 10


class AdditiveDetector(WindowDetector):
    """A window test that inherits its scaling and calibration, and writes `fit_statistic`."""

    growth = Growth(time="features", memory="features window")

    def fit_statistic(self, rows: Floats) -> AdditiveStatistic:
        """Fits the method on scaled rows."""
        raise NotImplementedError

    def start(self, setting: Setting) -> None:
        if not self.follows_paper:
            check_kept(2 * WINDOWS_OF_HISTORY * self.window, setting.width)
        super().start(setting)

    def calibrated(self, reference: Floats) -> Comparison:
        statistic = self.held_out(reference, self.fit_statistic, WINDOWS_OF_HISTORY * self.window)
        rule = BootstrapThreshold(statistic, self.level(self.window), self.rng)
        return Comparison(statistic, rule)

    def held_out(
        self, reference: Floats, fit: Callable[[Floats], AdditiveStatistic], history: int = 0
    ) -> SlidingSummary:
        """Fits a statistic on half of the reference, and compares with the other half."""
        fitting, held = halves(reference)
        scaler = Scaler(fitting, self.nominal)
        measure = fit(scaler.apply(fitting, in_reference=True))
        return SlidingSummary(scaler, measure, scaler.apply(held), self.window, history)

    def in_sample(
        self, reference: Floats, fit: Callable[[Floats], AdditiveStatistic]
    ) -> SlidingSummary:
        """Fits a statistic on the very rows that it compares with, as the papers do."""
        scaler = Scaler(reference, self.nominal)
        scaled = scaler.apply(reference, in_reference=True)
        return SlidingSummary(scaler, fit(scaled), scaled, self.window, 0)
