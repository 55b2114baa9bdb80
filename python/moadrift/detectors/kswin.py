"""Kolmogorov-Smirnov windowing (Raab, Heusinger and Schleif, Neurocomputing 2020)."""

from collections.abc import Iterator

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.errors import InputError
from moadrift.families.window import (
    WindowDetector,
    reference_param,
    rule_param,
    stride_param,
    window_param,
)
from moadrift.stats.features import equal_samples_ks
from moadrift.stats.features.dependence import inflations, of_indicators
from moadrift.stats.order import strongest_first
from moadrift.stats.rng import Rng, below, seeded, subsets
from moadrift.stats.windows.comparison import Comparison, ThresholdRule, Verdict, WindowStatistic

LEAST_PUBLISHED_DISTANCE = 0.1
VALUES_AT_ONCE = 100_000


class SampledKs(WindowStatistic):
    """The KS distance from a sample of the older rows, of the feature nearest its critical gap."""

    def __init__(self, older: int, window: int, critical: Floats, rng: Rng) -> None:
        self.older, self.window, self.critical, self.rng = older, window, critical, rng

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        at_once = 1 + VALUES_AT_ONCE // (self.window * rows.shape[1])
        for first in range(0, len(ends), at_once):
            part = np.array(ends[first : first + at_once])
            picks = subsets(self.rng, len(part), self.older, self.window)
            gaps = equal_samples_ks.gaps(rows, part - self.window, self.older, picks)
            excess = gaps / self.critical
            worst = excess.argmax(axis=1)
            distances = gaps[np.arange(len(part)), worst] / self.window
            self._excess = excess[(excess > 1).any(axis=1).argmax()]
            for self.worst, distance in zip(worst.tolist(), distances.tolist()):
                yield distance

    def moved(self, rows: Floats, threshold: float) -> tuple[int, ...]:
        return tuple(strongest_first(self._excess, self._excess > 1).tolist())


class CriticalDistance(ThresholdRule):
    """Thresholds the distance by the critical gap of the feature that it belongs to."""

    def judge(self, value: float, statistic: SampledKs) -> Verdict:
        return value, statistic.critical.item(statistic.worst) / statistic.window


class KSWIN(WindowDetector):
    """Tests each feature's latest values against a sample of earlier ones, by Kolmogorov-Smirnov.

    Its reference slides too, so it sees neither slow drift nor how features relate.
    """

    reference_size: Param[int] = reference_param(300, paper=70)
    window: Param[int] = window_param(200, paper=30)
    stride: Param[int] = stride_param(100, paper=1)
    alpha: Param[float] = rule_param(
        "the level of each test, shared among the features", 0.5, 0.005
    )
    rule_params = ("alpha",)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.reference_size < self.window:
            raise InputError(
                "a sample as large as the window is drawn from the reference: expected"
                f" reference_size to be at least {self.window}, got {self.reference_size}"
            )

    def calibrated(self, reference: Floats) -> Comparison:
        alpha = self.level(self.window / 2, tests=reference.shape[1])
        return self._allowing(equal_samples_ks.largest_usual_gap(self.window, alpha), reference)

    def published(self, reference: Floats) -> Comparison:
        gap = equal_samples_ks.largest_usual_gap(self.window, self.alpha / reference.shape[1])
        return self._allowing(max(gap, int(LEAST_PUBLISHED_DISTANCE * self.window)), reference)

    def _allowing(self, gap: int, reference: Floats) -> Comparison:
        factors = of_indicators(inflations(reference, self.dependence == "allow"))
        inflated = (gap + 0.5) * np.sqrt(factors)
        # However strong the autocorrelation, two samples that do not overlap are an alarm.
        critical = np.minimum(inflated, max(gap + 0.5, self.window - 0.5))
        # Samples are drawn ahead, so those past an alarm must not affect later ones.
        rng = seeded(below(self.rng, 2**31 - 1))
        statistic = SampledKs(self.reference_size, self.window, critical, rng)
        return Comparison(statistic, CriticalDistance())
