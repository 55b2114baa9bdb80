"""PCA-based change detection (Qahtan, Alharbi, Wang and Zhang, KDD 2015)."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.histograms.counts import equal_bins, shares
from moadrift.stats.series.running import Running
from moadrift.stats.space.pca import Pca
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.additive import HistogramDistance
from moadrift.stats.windows.comparison import Comparison, ThresholdRule, Verdict, WindowStatistic

TOLERATED_RISE = 0.01


class ComponentArea(HistogramDistance):
    """One less the area that two histograms of a principal component have in common."""

    def __init__(self, rows: Floats, variance: float, bins: int) -> None:
        super().__init__(bins)
        self.pca = Pca(rows, rows.shape[1], variance)
        self.ranges = Scaler(self.pca.coordinates(rows))

    def encode(self, rows: Floats) -> Floats:
        return equal_bins(self.ranges.apply(self.pca.coordinates(rows)), self.bins)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return 1 - np.minimum(shares(past), shares(recent)).sum(axis=-1)


class CumulativeRise(ThresholdRule):
    """The paper's rule: a Page-Hinkley test for a rise in the area."""

    def __init__(self, threshold: float) -> None:
        self.threshold, self.areas, self.rise = threshold, Running(), 0.0

    def judge(self, value: float, statistic: WindowStatistic) -> Verdict:
        self.areas.add(value)
        self.rise = max(0.0, self.rise + value - self.areas.mean - TOLERATED_RISE)
        return self.rise, self.threshold


class PCACD(AdditiveDetector):
    """Watches the area by which histograms differ, on the principal component where it is largest.

    The distance from the components' subspace is watched as one more component.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] *= 2
        >>> PCACD().update_many(rows)
        [2149]
    """

    reference_size: Param[int] = reference_param(500, paper=1000, published=False)
    window: Param[int] = window_param(200, paper=1000, published=False)
    stride: Param[int] = stride_param(50, paper=50, published=False)
    variance: Param[float] = Param(
        0.99, 0.01, 1, "The share of the variance that the components keep."
    )
    threshold: Param[float] = rule_param(
        "the Page-Hinkley sum above which it alarms", 1e6, 10.0, published=False
    )
    rule_params = ("threshold",)

    def fit_statistic(self, rows: Floats) -> ComponentArea:
        return ComponentArea(rows, self.variance, bins=math.isqrt(self.window))

    def published(self, reference: Floats) -> Comparison:
        area = self.in_sample(reference, self.fit_statistic)
        return Comparison(area, CumulativeRise(self.threshold))
