"""The two-sample Cramér-von Mises test, batch by batch."""

from typing import Any

from moadrift import stats
from moadrift.core.batch_test import BatchTest, threshold_param
from moadrift.core.contract import Floats

LARGEST_EXACT = 20


class CVM(BatchTest):
    """Cramér-von Mises test of each feature's batches: the mean squared gap."""

    warms_up = True
    threshold = threshold_param(paper=0.461)

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        return stats.order_tests.run(stats.order_tests.CRAMER_VON_MISES, first, second, inflations)

    def table_chances(self, statistics: Floats, chances: Floats, first: Any, second: Any) -> Floats:
        limits = stats.exact_chances.cramer_von_mises(statistics, first.measured, second.measured)
        small = (first.measured <= LARGEST_EXACT) & (second.measured <= LARGEST_EXACT)
        return stats.exact_chances.from_scipy("cramervonmises_2samp", small, limits, first, second)
