"""Hellinger distance drift detection (Ditzler and Polikar, CIDUE 2011)."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.calibration import MARGIN
from moadrift.stats.histograms.counts import equal_bins, shares
from moadrift.stats.series.running import Running
from moadrift.stats.windows.additive import HistogramDistance
from moadrift.stats.windows.comparison import Comparison, ThresholdRule, Verdict
from moadrift.stats.windows.sliding_summary import SlidingSummary


class Hellinger(HistogramDistance):
    """The paper's δ: the Hellinger distance between two histograms, averaged over the features."""

    names_features = True

    def encode(self, rows: Floats) -> Floats:
        return equal_bins(rows, self.bins)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        gaps = np.sqrt(shares(recent)) - np.sqrt(shares(past))
        return np.sqrt((gaps * gaps).sum(axis=-1))

    def between(self, past: Floats, recent: Floats) -> Floats:
        return self.distances(past, recent).mean(axis=-1)


class AdaptiveThreshold(ThresholdRule):
    """The paper's rule: the step ε = |δ(t) - δ(t - 1)| against β = mean + gamma · deviation.

    Those are of the earlier steps. Each batch then joins the reference.
    """

    def __init__(self, gamma: float) -> None:
        self.gamma, self.last_distance, self.steps = gamma, math.nan, Running()

    def judge(self, value: float, statistic: SlidingSummary) -> Verdict:
        step, self.last_distance = abs(value - self.last_distance), value
        beta = self.steps.mean + self.gamma * self.steps.deviation
        threshold = beta + MARGIN if self.steps.count >= 2 else math.inf
        if not step > threshold:
            statistic.absorb_window()
        if not math.isnan(step):
            self.steps.add(step)
        return step, threshold


class HDDDM(AdditiveDetector):
    """Watches the Hellinger distance between histograms, averaged over the features.

    It cannot see how features relate, and a change in one of many is diluted.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:, 1] += 2
        >>> [(alarm.row, alarm.features) for alarm in HDDDM().detect(rows)]
        [(2099, (1,))]
    """

    reference_size: Param[int] = reference_param(500, paper=250, published=False)
    window: Param[int] = window_param(200, paper=250, published=False)
    stride: Param[int] = stride_param(50, paper=250, published=False)
    gamma: Param[float] = rule_param(
        "the deviations by which a step in the distance must stand out", 100, 1.0
    )
    rule_params = ("gamma",)

    def fit_statistic(self, rows: Floats) -> Hellinger:
        return Hellinger(bins=math.isqrt(self.window))

    def published(self, reference: Floats) -> Comparison:
        distance = self.in_sample(reference, self.fit_statistic)
        return Comparison(distance, AdaptiveThreshold(self.gamma))
