"""PCA-based change detection (Qahtan, Alharbi, Wang and Zhang, KDD 2015)."""

import math

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes

TOLERATED_RISE = 0.01


class PCACD(TallyTest):
    """The area by which histograms differ, on the principal component where that is largest.

    The distance from the components' subspace is watched as one more component.
    """

    reference_size, window, stride = sizes((500, 200, 50), paper=(1000, 1000, 50))
    variance = Param(0.99, 0.01, 1, "The share of the variance that the components keep.")
    threshold = rule_param("the Page-Hinkley sum above which it alarms", 1e6, 10.0)

    def is_published(self) -> bool:
        return self.threshold > 0

    def fit_codes(self, rows: Floats) -> int:
        self._pca = stats.space.pca.Pca(rows, rows.shape[1], self.variance)
        self._ranges = stats.space.scaler.Scaler(self._pca.coordinates(rows))
        self._areas, self._rise = stats.series.running.Running(), 0.0
        return math.isqrt(self.window)

    def encode(self, rows: Floats) -> Floats:
        return stats.tallies.tally.equal_bins(
            self._ranges.apply(self._pca.coordinates(rows)), self._cells
        )

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return 1 - np.minimum(
            stats.tallies.tally.shares(past), stats.tallies.tally.shares(recent)
        ).sum(axis=-1)

    def published(self, recent: Floats) -> Verdicts:
        for area in self.statistics(recent):
            self._areas.add(area)
            self._rise = max(0.0, self._rise + area - self._areas.mean - TOLERATED_RISE)
            yield self._rise, self.threshold
