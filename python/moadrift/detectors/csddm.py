"""Clustered statistical test drift detection (Wan and Wang, J. of Internet Technology 2021)."""

import math

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.histograms import anderson_darling
from moadrift.stats.histograms.counts import equal_bins
from moadrift.stats.space.k_means import KMeans
from moadrift.stats.space.pca import Pca
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.additive import HistogramDistance
from moadrift.stats.windows.comparison import Comparison, FixedThreshold
from moadrift.stats.windows.scale import Scale

BINS = 20


class ClusteredAndersonDarling(HistogramDistance):
    """The largest Anderson-Darling statistic of a principal component within a cluster."""

    scale = Scale(origin=anderson_darling.LEAST, power=2)

    def __init__(self, rows: Floats, components: int, clusters: int, seed: int) -> None:
        super().__init__(clusters * BINS)
        self.pca = Pca(rows, components)
        coordinates = self.pca.coordinates(rows)
        self.k_means, self.ranges = KMeans(coordinates, clusters, seed), Scaler(coordinates)

    def encode(self, rows: Floats) -> Floats:
        coordinates = self.pca.coordinates(rows)
        bins = equal_bins(self.ranges.apply(coordinates), BINS)
        return BINS * self.k_means.nearest(coordinates)[:, None] + bins

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return anderson_darling.largest(past, recent, BINS)


class CSDDM(AdditiveDetector):
    """Tests each principal component within each of the reference's clusters, by Anderson-Darling.

    The distance from the components' subspace is watched as one more component. It cannot see a
    change in the clusters' shares alone.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] += 1
        >>> CSDDM().update_many(rows)
        [2099]
    """

    reference_size: Param[int] = reference_param(500, paper=250, published=False)
    window: Param[int] = window_param(200, paper=250, published=False)
    stride: Param[int] = stride_param(50, paper=1)
    clusters: Param[int] = Param(3, 1, 100, "Clusters in the reference.")
    components: Param[float] = Param(
        0.3, 0.001, 1, "Principal components, as a share of the features.", 0.1, published=False
    )
    threshold: Param[float] = rule_param(
        "a fixed threshold on the standardised statistic", 1e6, 1.961, published=False
    )
    rule_params = ("threshold",)

    def fit_statistic(self, rows: Floats) -> ClusteredAndersonDarling:
        components = math.ceil(self.components * rows.shape[1])
        return ClusteredAndersonDarling(rows, components, self.clusters, self.seed)

    def published(self, reference: Floats) -> Comparison:
        statistic = self.in_sample(reference, self.fit_statistic)
        return Comparison(statistic, FixedThreshold(self.threshold))
