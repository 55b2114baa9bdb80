"""The energy distance (Székely, 2002), batch by batch."""

from moadrift.core.params import Param
from moadrift.families.batch import FixedRule, SortedBatchDetector, threshold_param
from moadrift.stats.features import two_sample


class Energy(SortedBatchDetector):
    """Energy distance between each feature's batches: squared gaps, summed over the values.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] *= 2
        >>> [(alarm.row, alarm.features) for alarm in Energy().detect(rows)]
        [(1499, (2,))]
    """

    threshold: Param[float] = threshold_param(paper=0.1)
    test = two_sample.ENERGY

    def fixed_rule(self) -> FixedRule | None:
        return FixedRule.of_threshold(self.threshold)
