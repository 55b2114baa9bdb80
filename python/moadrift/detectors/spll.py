"""The semi-parametric log-likelihood criterion (Kuncheva, IEEE TKDE 2013)."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.space.exact import on_grid, squared_distances
from moadrift.stats.space.k_means import KMeans
from moadrift.stats.space.pca import Pca
from moadrift.stats.windows.additive import MeanScore, means
from moadrift.stats.windows.comparison import Comparison, FixedThreshold

# Added to every variance, so that a direction in which the reference is constant counts too.
RIDGE = 1 / 512
LEAST_P_VALUE = 1e-300


class Mahalanobis(MeanScore):
    """Scores a row by its squared Mahalanobis distance from the nearest cluster."""

    def __init__(self, rows: Floats, clusters: int, seed: int) -> None:
        k_means = KMeans(rows, clusters, seed)
        self.centres = k_means.centres
        within = Pca(rows - self.centres[k_means.nearest(rows)], rows.shape[1])
        # The inverse of the pooled covariance is I / RIDGE, less the outer product of these.
        lengths = np.sqrt(1 / RIDGE - 1 / (within.variances + RIDGE))
        self.axes = on_grid(within.axes.T * lengths)

    def encode(self, rows: Floats) -> Floats:
        distances = squared_distances(rows, self.centres) / RIDGE
        distances -= squared_distances(on_grid(rows @ self.axes), on_grid(self.centres @ self.axes))
        return on_grid(distances.min(axis=1, keepdims=True))


class ChiSquareTail(Mahalanobis):
    """The paper's statistic: -log10 of the smaller tail of χ² at the window's mean score."""

    def distances(self, past: Floats, recent: Floats) -> Floats:
        from scipy.special import chdtr, chdtrc

        freedom, spll = len(self.axes), np.maximum(0, means(recent))
        p_values = np.minimum(chdtr(freedom, spll), chdtrc(freedom, spll))
        return -np.log10(np.maximum(LEAST_P_VALUE, p_values))


class SPLL(AdditiveDetector):
    """Watches the mean squared Mahalanobis distance from the nearest of the reference's clusters.

    It cannot see rows moving between clusters, and a small shift only by its square.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] *= 2
        >>> SPLL().update_many(rows)
        [2049]
    """

    reference_size: Param[int] = reference_param(500, paper=250, published=False)
    window: Param[int] = window_param(200, paper=250, published=False)
    stride: Param[int] = stride_param(50, paper=1)
    clusters: Param[int] = Param(3, 1, 100, "Clusters in the reference.")
    alpha: Param[float] = rule_param("the level of either tail of the chi-square", 0.5, 0.05)
    rule_params = ("alpha",)

    def fit_statistic(self, rows: Floats) -> Mahalanobis:
        return Mahalanobis(rows, self.clusters, self.seed)

    def published(self, reference: Floats) -> Comparison:
        tail = self.in_sample(reference, lambda rows: ChiSquareTail(rows, self.clusters, self.seed))
        return Comparison(tail, FixedThreshold(-math.log10(self.alpha)))
