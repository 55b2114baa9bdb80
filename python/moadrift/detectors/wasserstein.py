"""The first Wasserstein distance, batch by batch."""

from typing import Any

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.families.batch_test import OrderTest, threshold_param

LEAST_SPREAD = 0.001


class Wasserstein(OrderTest):
    """Wasserstein distance between each feature's batches: how far the values have to move."""

    threshold = threshold_param(paper=0.1)
    test = "WASSERSTEIN"

    def scaled(self, statistics: Floats, first: Any) -> Floats:
        """In standard deviations of the earlier batch."""
        return statistics / np.maximum(LEAST_SPREAD, stats.features.order_tests.spreads(*first))
