"""The semi-parametric log-likelihood criterion (Kuncheva, IEEE TKDE 2013)."""

import math

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.batch_test import LEAST_CHANCE
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes

# Added to every variance, so that a direction in which the reference is constant counts too.
RIDGE = 1 / 512


class SPLL(TallyTest):
    """The rows' mean squared Mahalanobis distance from the nearest of the reference's clusters.

    It cannot see rows moving between clusters, and a small shift only by its square.
    """

    reference_size, window, stride = sizes((500, 200, 50), paper=(250, 250, 1))
    clusters = Param(3, 1, 100, "Clusters in the reference.")
    alpha = rule_param("the level of either tail of the chi-square", 0.5, 0.05)

    def is_published(self) -> bool:
        return self.alpha > 0

    def fit_codes(self, rows: Floats) -> int:
        means = stats.space.k_means.KMeans(rows, self.clusters, self._seed)
        self._centres = means.centres
        within = stats.space.pca.Pca(rows - means.centres[means.nearest(rows)], rows.shape[1])
        # The inverse of the pooled covariance is I / RIDGE, less the outer product of these.
        lengths = np.sqrt(1 / RIDGE - 1 / (within.variances + RIDGE))
        self._axes = stats.space.exact.on_grid(within.axes.T * lengths)
        return 0

    def encode(self, rows: Floats) -> Floats:
        along = (stats.space.exact.on_grid(each @ self._axes) for each in (rows, self._centres))
        distances = stats.space.exact.squared_distances(rows, self._centres) / RIDGE
        distances -= stats.space.exact.squared_distances(*along)
        return stats.space.exact.on_grid(distances.min(axis=1, keepdims=True))

    def published(self, recent: Floats) -> Verdicts:
        from scipy.special import chdtr, chdtrc

        freedom, spll = len(self._axes), np.maximum(0, stats.tallies.tally.means(recent)[:, 0])
        chances = np.minimum(chdtr(freedom, spll), chdtrc(freedom, spll))
        evidence = -np.log10(np.maximum(LEAST_CHANCE, chances))
        return ((each, -math.log10(self.alpha)) for each in evidence.tolist())
