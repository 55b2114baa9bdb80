"""The two-sample Kolmogorov-Smirnov test, batch by batch."""

from typing import Any

import numpy as np

from moadrift import stats
from moadrift.core.batch_test import BatchTest, alpha_param
from moadrift.core.contract import Floats


class KS(BatchTest):
    """Kolmogorov-Smirnov test of each feature's batches: the distributions' widest gap."""

    warms_up = True
    alpha = alpha_param()

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        return stats.order_tests.run(stats.order_tests.KS, first, second, inflations)

    def table_chances(self, statistics: Floats, chances: Floats, first: Any, second: Any) -> Floats:
        sizes = zip(first.measured.astype(int).tolist(), second.measured.astype(int).tolist())
        exact = stats.exact_chances.ks
        return np.array([exact(d, *size) if d > 0 else 1 for d, size in zip(statistics, sizes)])
