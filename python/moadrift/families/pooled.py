"""The window tests that pool both samples in a graph of neighbours, and permute them."""

from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.families.window import WindowDetector, halves
from moadrift.stats.calibration import z_quantile
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison
from moadrift.stats.windows.pooled import PooledStatistic
from moadrift.stats.windows.resampling import PermutationThreshold


class PooledDetector(WindowDetector):
    """A window test that inherits its scaling and calibration, and writes `fit_statistic`."""

    def fit_statistic(self, scaler: Scaler, fitting: Floats, past: Floats) -> PooledStatistic:
        """Takes the scaled rows to fit on, and those to pool with each window."""
        raise NotImplementedError

    def start(self, setting: Setting) -> None:
        check_kept(self.reference_size + self.window, self.reference_size + self.window)
        super().start(setting)

    def calibrated(self, reference: Floats) -> Comparison:
        fitting, held = halves(reference)
        scaler = Scaler(fitting, self.nominal)
        scaled = scaler.apply(fitting, in_reference=True)
        rule = PermutationThreshold(z_quantile(self.level(self.window)), self.rng)
        return Comparison(self.fit_statistic(scaler, scaled, scaler.apply(held)), rule)

    def in_sample(self, reference: Floats) -> PooledStatistic:
        """Fits the statistic on the very rows that it pools, as the papers do."""
        scaler = Scaler(reference, self.nominal)
        scaled = scaler.apply(reference, in_reference=True)
        return self.fit_statistic(scaler, scaled, scaled)
