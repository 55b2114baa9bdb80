"""The energy distance (Székely, 2002), batch by batch."""

from typing import Any

from moadrift import stats
from moadrift.core.batch_test import BatchTest, threshold_param
from moadrift.core.contract import Floats


class Energy(BatchTest):
    """Energy distance between each feature's batches: squared gaps, summed over the values."""

    warms_up = True
    threshold = threshold_param(paper=0.1)

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        return stats.order_tests.run(stats.order_tests.ENERGY, first, second, inflations)
