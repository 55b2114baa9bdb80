"""Change detection with a kdq-tree (Dasu, Krishnan, Venkatasubramanian and Yi, Interface 2006)."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.calibration import MARGIN
from moadrift.stats.histograms.counts import divergences
from moadrift.stats.rng import resamples
from moadrift.stats.space.kdq_trees import KdqTrees
from moadrift.stats.windows.additive import HistogramDistance
from moadrift.stats.windows.comparison import Comparison, ThresholdRule, Verdict, WindowStatistic
from moadrift.stats.windows.scale import Scale

BOOTSTRAPS = 500


class LeafDivergence(HistogramDistance):
    """The paper's statistic: the KL divergence between the rows' shares in each tree's leaves."""

    scale = Scale(power=2)

    def __init__(self, rows: Floats, group: int, leaf: int) -> None:
        self.trees = KdqTrees(rows, group or rows.shape[1], leaf)
        super().__init__(self.trees.most_leaves)

    def encode(self, rows: Floats) -> Floats:
        return self.trees.leaves_of(rows)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return divergences(past, recent)


class WindowDivergence(LeafDivergence):
    """The divergence the other way round, a G statistic, whose tail is that of a gamma.

    The paper's leaps whenever a window happens to leave a leaf empty.
    """

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return divergences(recent, past)


class PersistentThreshold(ThresholdRule):
    """The paper's rule: the threshold must be passed for more than `rows` rows on end."""

    def __init__(self, threshold: float, rows: float, stride: int) -> None:
        self.threshold, self.rows, self.stride, self.rows_above = threshold, rows, stride, 0

    def judge(self, value: float, statistic: WindowStatistic) -> Verdict:
        self.rows_above = self.rows_above + self.stride if value > self.threshold else 0
        return value, self.threshold if self.rows_above > self.rows else math.inf


class KDQ(AdditiveDetector):
    """Watches the Kullback-Leibler divergence between the rows' shares in the leaves of kdq-trees.

    One tree has too few levels to cut many features, so each small group of them gets its own.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:, 1] = rows[2000:, 0]
        >>> KDQ().update_many(rows)
        [2149]
    """

    reference_size: Param[int] = reference_param(500, paper=1000, published=False)
    window: Param[int] = window_param(200, paper=1000, published=False)
    stride: Param[int] = stride_param(50, paper=1)
    leaf: Param[int] = Param(25, 1, 1e5, "The most reference rows in a leaf.", paper=100)
    group: Param[int] = Param(3, 0, 1e6, "Features in each tree; 0 puts all in one.", paper=0)
    alpha: Param[float] = rule_param("the level of the bootstrapped threshold", 0.5, 0.01)
    persistence: Param[float] = Param(
        0.05, 0, 1, "With alpha: for what share of a window the threshold is passed.", tuned=False
    )
    rule_params = ("alpha", "persistence")

    def fit_statistic(self, rows: Floats) -> WindowDivergence:
        return WindowDivergence(rows, self.group, self.leaf)

    def published(self, reference: Floats) -> Comparison:
        divergence = self.in_sample(reference, lambda x: LeafDivergence(x, self.group, self.leaf))
        picks = resamples(self.rng, 2 * BOOTSTRAPS, len(reference), self.window)
        drawn = divergence.measure.of_picks(divergence.past_codes, picks)
        draws = np.sort(divergence.measure.between(drawn[0::2].copy(), drawn[1::2].copy()))
        threshold = float(draws[math.ceil((1 - self.alpha) * BOOTSTRAPS) - 1]) + MARGIN
        rule = PersistentThreshold(threshold, self.persistence * self.window, self.stride)
        return Comparison(divergence, rule)
