"""Clustered statistical test drift detection (Wan and Wang, J. of Internet Technology 2021)."""

import math

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes

BINS = 20


class CSDDM(TallyTest):
    """Anderson-Darling tests of each principal component, within each of the reference's clusters.

    The distance from the components' subspace is watched as one more component. It cannot see a
    change in the clusters' shares alone.
    """

    reference_size, window, stride = sizes((500, 200, 50), paper=(250, 250, 1))
    clusters = Param(3, 1, 100, "Clusters in the reference.")
    components = Param(0.3, 0.001, 1, "Principal components, as a share of the features.", 0.1)
    threshold = rule_param("a fixed limit on the standardised statistic", 1e6, 1.961)

    def is_published(self) -> bool:
        return self.threshold > 0

    def fit_codes(self, rows: Floats) -> int:
        self._pca = stats.space.pca.Pca(rows, math.ceil(self.components * rows.shape[1]))
        coordinates = self._pca.coordinates(rows)
        self._means = stats.space.k_means.KMeans(coordinates, self.clusters, self._seed)
        self._ranges = stats.space.scaler.Scaler(coordinates)
        return self.clusters * BINS

    def encode(self, rows: Floats) -> Floats:
        coordinates = self._pca.coordinates(rows)
        bins = stats.tallies.tally.equal_bins(self._ranges.apply(coordinates), BINS)
        return BINS * self._means.nearest(coordinates)[:, None] + bins

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return stats.tallies.anderson_darling.largest(past, recent, BINS)

    def published(self, recent: Floats) -> Verdicts:
        return ((statistic, self.threshold) for statistic in self.statistics(recent))
