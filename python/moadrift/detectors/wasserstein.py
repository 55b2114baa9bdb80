"""The first Wasserstein distance, batch by batch."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.batch import FixedRule, SortedBatchDetector, threshold_param
from moadrift.stats.features import two_sample
from moadrift.stats.features.two_sample import SortedBatch

LEAST_SPREAD = 0.001


class Wasserstein(SortedBatchDetector):
    """Wasserstein distance between each feature's batches: how far the values have to move.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] += 1
        >>> [(alarm.row, alarm.features) for alarm in Wasserstein().detect(rows)]
        [(1499, (2,))]
    """

    threshold: Param[float] = threshold_param(paper=0.1)
    test = two_sample.WASSERSTEIN

    def fixed_rule(self) -> FixedRule | None:
        return FixedRule.of_threshold(self.threshold)

    def scaled(self, statistics: Floats, first: SortedBatch) -> Floats:
        """Divides by the reference's standard deviation."""
        return statistics / np.maximum(LEAST_SPREAD, two_sample.spreads(*first))
