"""The Mann-Whitney U test, batch by batch."""

from typing import Any

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.families.batch_test import OrderTest, alpha_param

LARGEST_EXACT = 8


class MW(OrderTest):
    """Mann-Whitney test of each feature's batches: whether values tend to rise or fall."""

    alpha = alpha_param()
    test = "MANN_WHITNEY"

    def table_chances(self, statistics: Floats, chances: Floats, first: Any, second: Any) -> Floats:
        small = (first.measured <= LARGEST_EXACT) | (second.measured <= LARGEST_EXACT)
        return stats.features.exact_chances.from_scipy(
            "mannwhitneyu", small, chances, first, second
        )
