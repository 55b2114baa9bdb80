"""The discriminative drift detector (Gözüaçık, Büyükçakır, Bonab and Can, CIKM 2019)."""

import math
from collections.abc import Iterator

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.window import (
    WindowDetector,
    reference_param,
    rule_param,
    stride_param,
    window_param,
)
from moadrift.stats.calibration import z_quantile
from moadrift.stats.features.dependence import inflations
from moadrift.stats.rng import Rng
from moadrift.stats.space.logistic import cross_validated_aucs
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import (
    Comparison,
    FixedThreshold,
    ThresholdRule,
    Verdict,
    WindowStatistic,
)

# However strong the autocorrelation, samples that can be told apart this well differ.
HIGHEST_THRESHOLD = 0.98


class PooledAuc(WindowStatistic):
    """The paper's statistic: the AUC of telling the window from the rows before it, on two folds.

    The scaling is renewed once all the rows that it was fitted on have left.
    """

    def __init__(self, reference: Floats, nominal: tuple[bool, ...], window: int, rng: Rng) -> None:
        self.nominal, self.old, self.window, self.rng = nominal, len(reference), window, rng
        self.renew(reference)

    def renew(self, reference: Floats) -> None:
        self.scaler, self.age = Scaler(reference, self.nominal), 0

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        for end in ends:
            both = rows[end - self.window - self.old : end]
            if self.age >= len(both):
                self.renew(both[: self.old])
            self.age += ends.step
            yield self.auc(*cross_validated_aucs(self.scaler.apply(both), self.old, self.rng))

    def auc(self, first: float, second: float, pooled: float) -> float:
        return pooled


class BetterFoldAuc(PooledAuc):
    """The better fold's AUC: a Mann-Whitney statistic, as its model has not seen its rows."""

    def __init__(
        self, reference: Floats, nominal: tuple[bool, ...], window: int, rng: Rng, allow: bool
    ) -> None:
        self.allow = allow
        super().__init__(reference, nominal, window, rng)

    def renew(self, reference: Floats) -> None:
        super().renew(reference)
        self.inflation = float(inflations(reference, self.allow).mean())

    def auc(self, first: float, second: float, pooled: float) -> float:
        return max(first, second)


class MannWhitneyThreshold(ThresholdRule):
    """Thresholds a fold's AUC by the normal approximation to its distribution."""

    def __init__(self, z: float) -> None:
        self.z = z

    def judge(self, value: float, statistic: BetterFoldAuc) -> Verdict:
        old, new = statistic.old // 2, statistic.window // 2
        variance = statistic.inflation * (old + new + 1) / (12 * old * new)
        return value, min(HIGHEST_THRESHOLD, 0.5 + self.z * math.sqrt(variance))


class D3(WindowDetector):
    """Watches how well a logistic regression tells the latest rows from those just before them.

    It sees shifts along any straight line, and neither a change of spread nor slow drift.
    """

    reference_size: Param[int] = reference_param(300, paper=100)
    window: Param[int] = window_param(200, paper=10)
    stride: Param[int] = stride_param(100, paper=10)
    threshold: Param[float] = rule_param(
        "the AUC of both folds together above which it alarms", 1, 0.7
    )
    rule_params = ("threshold",)

    def calibrated(self, reference: Floats) -> Comparison:
        allow = self.dependence == "allow"
        auc = BetterFoldAuc(reference, self.nominal, self.window, self.rng, allow)
        return Comparison(auc, MannWhitneyThreshold(z_quantile(self.level(self.window, tests=2))))

    def published(self, reference: Floats) -> Comparison:
        auc = PooledAuc(reference, self.nominal, self.window, self.rng)
        return Comparison(auc, FixedThreshold(self.threshold))
