"""The first Wasserstein distance, batch by batch."""

from typing import Any

import numpy as np

from moadrift import stats
from moadrift.core.batch_test import BatchTest, threshold_param
from moadrift.core.contract import Floats

LEAST_SPREAD = 0.001


class Wasserstein(BatchTest):
    """Wasserstein distance between each feature's batches: how far the values have to move."""

    warms_up = True
    threshold = threshold_param(paper=0.1)

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        return stats.order_tests.run(stats.order_tests.WASSERSTEIN, first, second, inflations)

    def scaled(self, statistics: Floats, first: Any) -> Floats:
        """In standard deviations of the earlier batch."""
        return statistics / np.maximum(LEAST_SPREAD, stats.order_tests.spreads(*first))
