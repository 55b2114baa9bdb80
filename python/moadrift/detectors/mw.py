"""The Mann-Whitney U test, batch by batch."""

from moadrift.core.params import Param
from moadrift.families.batch import FixedRule, SortedBatchDetector, alpha_param
from moadrift.stats.features import exact_p_values, two_sample
from moadrift.stats.features.two_sample import Outcome, SortedBatch

LARGEST_EXACT = 8


class MW(SortedBatchDetector):
    """Mann-Whitney test of each feature's batches: whether values tend to rise or fall.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] += 1
        >>> [(alarm.row, alarm.features) for alarm in MW().detect(rows)]
        [(1499, (2,))]
    """

    alpha: Param[float] = alpha_param()
    test = two_sample.MANN_WHITNEY

    def fixed_rule(self) -> FixedRule | None:
        return FixedRule.of_alpha(self.alpha)

    def table_outcome(self, first: SortedBatch, second: SortedBatch) -> Outcome:
        statistics, p_values = self.outcome(first, second)
        small = (first.measured <= LARGEST_EXACT) | (second.measured <= LARGEST_EXACT)
        p_values = exact_p_values.from_scipy("mannwhitneyu", small, p_values, first, second)
        return Outcome(statistics, p_values)
