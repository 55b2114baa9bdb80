"""Bayesian nonparametric drift detection (Xuan, Lu and Zhang, ACM TIST 2020)."""

import math
from statistics import NormalDist

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.histograms.counts import bins_between
from moadrift.stats.histograms.polya_tree import PolyaTree
from moadrift.stats.windows.additive import HistogramDistance
from moadrift.stats.windows.comparison import Comparison, FixedThreshold
from moadrift.stats.windows.scale import Scale


class LogOdds(HistogramDistance):
    """The paper's statistic: the log odds that a standardised feature's two samples differ."""

    names_features = True

    def __init__(self, rows: Floats, levels: int, prior: float) -> None:
        super().__init__(2**levels)
        self.cuts = np.array([NormalDist().inv_cdf(i / self.bins) for i in range(1, self.bins)])
        self.tree = PolyaTree(levels, prior)
        quartile = len(rows) // 4
        low, high = np.sort(rows, axis=0)[[quartile, -1 - quartile]]
        self.means = rows.sum(axis=0) / len(rows)
        self.spreads = np.where(high > low, high - low, 1)

    def encode(self, rows: Floats) -> Floats:
        return bins_between((rows - self.means) / self.spreads, self.cuts)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return self.tree.log_odds(past, recent)


class CentredLogOdds(LogOdds):
    """The log odds, counted from those of a window that is exactly like the past.

    Ties lower a feature's odds so far that other features would mask it.
    """

    scale = Scale(power=2)

    def centre(self, past: Floats, unchanged: Floats) -> None:
        self.origins = super().distances(past, unchanged)[0]

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return super().distances(past, recent) - self.origins


class BNDM(AdditiveDetector):
    """Watches the log odds, under a Pólya tree prior, that a feature's two samples differ.

    It cannot see how features relate.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:, 1] += 1
        >>> [(alarm.row, alarm.features) for alarm in BNDM().detect(rows)]
        [(2099, (1,))]
    """

    reference_size: Param[int] = reference_param(500, paper=250, published=False)
    window: Param[int] = window_param(200, paper=250, published=False)
    stride: Param[int] = stride_param(50, paper=1)
    levels: Param[int] = Param(4, 1, 8, "How often the Pólya tree halves the line.")
    prior: Param[float] = Param(1.0, 0.001, 1000, "How firmly the prior expects even halves.")
    threshold: Param[float] = rule_param(
        "the probability of no change below which it alarms", 0.999, 0.5, published=False
    )
    rule_params = ("threshold",)

    def fit_statistic(self, rows: Floats) -> CentredLogOdds:
        return CentredLogOdds(rows, self.levels, self.prior)

    def published(self, reference: Floats) -> Comparison:
        odds = self.in_sample(reference, lambda rows: LogOdds(rows, self.levels, self.prior))
        return Comparison(odds, FixedThreshold(math.log(1 / self.threshold - 1)))
