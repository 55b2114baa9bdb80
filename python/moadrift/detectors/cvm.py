"""The two-sample Cramér-von Mises test, batch by batch."""

from typing import Any

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.families.batch_test import OrderTest, threshold_param

LARGEST_EXACT = 20


class CVM(OrderTest):
    """Cramér-von Mises test of each feature's batches: the mean squared gap."""

    threshold = threshold_param(paper=0.461)
    test = "CRAMER_VON_MISES"

    def table_chances(self, statistics: Floats, chances: Floats, first: Any, second: Any) -> Floats:
        limits = stats.features.exact_chances.cramer_von_mises(
            statistics, first.measured, second.measured
        )
        small = (first.measured <= LARGEST_EXACT) & (second.measured <= LARGEST_EXACT)
        return stats.features.exact_chances.from_scipy(
            "cramervonmises_2samp", small, limits, first, second
        )
