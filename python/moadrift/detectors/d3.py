"""The discriminative drift detector (Gözüaçık, Büyükçakır, Bonab and Can, CIKM 2019)."""

import math

from moadrift import stats
from moadrift.core.contract import Floats, Setting
from moadrift.core.params import dependence_param
from moadrift.families.window_test import Verdicts, WindowTest, rule_param, sizes

# However long the rows' memory, samples that can be told apart this well differ.
HIGHEST_LIMIT = 0.98


class D3(WindowTest):
    """How well a logistic regression tells the latest rows from those just before them.

    It sees shifts along any straight line, and neither a change of spread nor slow drift.
    """

    reference_size, window, stride = sizes((300, 200, 100), paper=(100, 10, 10))
    dependence = dependence_param()
    threshold = rule_param("the AUC of both folds together above which it alarms", 1, 0.7)

    def is_published(self) -> bool:
        return self.threshold > 0

    def start(self, setting: Setting) -> None:
        super().start(setting)
        self._z = stats.calibration.deviations(self.level(self.window, tests=2))

    def take_reference(self, rows: Floats) -> None:
        """Each fold's AUC is a Mann-Whitney statistic, as its model has not seen its rows."""
        self._scaler, self._age = stats.space.scaler.Scaler(rows, self._nominal_features), 0
        old, new = self.reference_size // 2, self.window // 2
        variance = self.inflations(rows).mean() * (old + new + 1) / (12 * old * new)
        self._limit = min(HIGHEST_LIMIT, 0.5 + self._z * math.sqrt(variance))

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        for end in ends:
            both = rows[end - self.window - self.reference_size : end]
            if self._age >= self.reference_size + self.window:
                self.take_reference(both[: self.reference_size])
            self._age += self.stride
            first, second, pooled = stats.space.logistic.cross_validated_aucs(
                self._scaler.apply(both), self.reference_size, self._rng
            )
            yield (pooled, self.threshold) if self.threshold else (max(first, second), self._limit)
