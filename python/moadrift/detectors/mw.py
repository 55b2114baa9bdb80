"""The Mann-Whitney U test, batch by batch."""

from typing import Any

from moadrift import stats
from moadrift.core.batch_test import BatchTest, alpha_param
from moadrift.core.contract import Floats

LARGEST_EXACT = 8


class MW(BatchTest):
    """Mann-Whitney test of each feature's batches: whether values tend to rise or fall."""

    warms_up = True
    alpha = alpha_param()

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        return stats.order_tests.run(stats.order_tests.MANN_WHITNEY, first, second, inflations)

    def table_chances(self, statistics: Floats, chances: Floats, first: Any, second: Any) -> Floats:
        small = (first.measured <= LARGEST_EXACT) | (second.measured <= LARGEST_EXACT)
        return stats.exact_chances.from_scipy("mannwhitneyu", small, chances, first, second)
