"""The discriminative drift detector (Gözüaçık, Büyükçakır, Bonab and Can, CIKM 2019)."""

import math
from collections.abc import Iterator

import numpy as np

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
from moadrift.stats.rng import Rng
from moadrift.stats.space.logistic import cross_validated_aucs
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, WindowStatistic
from moadrift.stats.windows.scale import Scale

# However few their rows, samples that can be told apart this well differ.
HIGHEST_THRESHOLD = 0.98


class PooledAuc(WindowStatistic):
    """The paper's statistic: the AUC of telling the window from the rows before it, on two folds.

    The scaling is renewed once all the rows that it was fitted on have left.
    """

    scale = Scale(origin=0.5, ceiling=1)

    def __init__(self, reference: Floats, nominal: tuple[bool, ...], window: int, rng: Rng) -> None:
        self.nominal, self.old, self.window, self.rng = nominal, len(reference), window, rng
        self.scaler, self.age = Scaler(reference, nominal), 0

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        for end in ends:
            both = rows[end - self.window - self.old : end]
            if self.age >= len(both):
                self.scaler, self.age = Scaler(both[: self.old], self.nominal), 0
            auc = self._measure(both)
            self.age += ends.step
            yield auc

    def replay(self, rows: Floats) -> float:
        # Unlike a sample of the table, the rows before a window stray too.
        return self.scale.stretched(self._measure(rows), math.sqrt(1 + self.window / self.old))

    def _measure(self, rows: Floats) -> float:
        fitted = max(0, self.old - self.age)
        parts = self.scaler.apply(rows[:fitted], True), self.scaler.apply(rows[fitted:])
        return self.auc(*cross_validated_aucs(np.concatenate(parts), self.old, self.rng))

    def auc(self, first: float, second: float, pooled: float) -> float:
        return pooled


class BetterFoldAuc(PooledAuc):
    """The better fold's AUC: a Mann-Whitney statistic, as its model has not seen its rows."""

    def auc(self, first: float, second: float, pooled: float) -> float:
        return max(first, second)


class D3(WindowDetector):
    """Watches how well a logistic regression tells the latest rows from those just before them.

    It sees shifts along any straight line, and neither a change of spread nor slow drift.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] += 1
        >>> D3().update_many(rows)
        [2099, 2399]
    """

    reference_size: Param[int] = reference_param(300, paper=100)
    window: Param[int] = window_param(200, paper=10)
    stride: Param[int] = stride_param(100, paper=10)
    threshold: Param[float] = rule_param(
        "the AUC of both folds together above which it alarms", 1, 0.7
    )
    rule_params = ("threshold",)

    def calibrated(self, reference: Floats) -> Comparison:
        old, new = self.reference_size // 2, self.window // 2
        deviation = math.sqrt((old + new + 1) / (12 * old * new))
        threshold = 0.5 + z_quantile(self.level(self.window, tests=2)) * deviation
        auc = BetterFoldAuc(reference, self.nominal, self.window, self.rng)
        return Comparison(auc, FixedThreshold(min(HIGHEST_THRESHOLD, threshold)))

    def published(self, reference: Floats) -> Comparison:
        auc = PooledAuc(reference, self.nominal, self.window, self.rng)
        return Comparison(auc, FixedThreshold(self.threshold))
