"""The two-sample Kolmogorov-Smirnov test, batch by batch."""

import numpy as np

from moadrift.core.params import Param
from moadrift.families.batch import FixedRule, SortedBatchDetector, alpha_param
from moadrift.stats.features import exact_p_values, two_sample
from moadrift.stats.features.two_sample import Outcome, SortedBatch


class KS(SortedBatchDetector):
    """Kolmogorov-Smirnov test of each feature's batches: the distributions' widest gap.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] += 1
        >>> [(alarm.row, alarm.features) for alarm in KS().detect(rows)]
        [(1499, (2,))]
    """

    alpha: Param[float] = alpha_param()
    test = two_sample.KS

    def fixed_rule(self) -> FixedRule | None:
        return FixedRule.of_alpha(self.alpha)

    def table_outcome(self, first: SortedBatch, second: SortedBatch) -> Outcome:
        statistics, p_values = self.outcome(first, second)
        for feature in np.flatnonzero(statistics > 0):
            sizes = int(first.measured[feature]), int(second.measured[feature])
            p_values[feature] = exact_p_values.ks(statistics[feature], *sizes)
        return Outcome(statistics, p_values)
