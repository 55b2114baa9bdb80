"""The two-sample Kolmogorov-Smirnov test, batch by batch."""

from typing import Any

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.families.batch_test import OrderTest, alpha_param


class KS(OrderTest):
    """Kolmogorov-Smirnov test of each feature's batches: the distributions' widest gap."""

    alpha = alpha_param()
    test = "KS"

    def table_chances(self, statistics: Floats, chances: Floats, first: Any, second: Any) -> Floats:
        sizes = zip(first.measured.astype(int).tolist(), second.measured.astype(int).tolist())
        exact = stats.features.exact_chances.ks
        return np.array([exact(d, *size) if d > 0 else 1 for d, size in zip(statistics, sizes)])
