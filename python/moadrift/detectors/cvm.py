"""The two-sample Cramér-von Mises test, batch by batch."""

import numpy as np

from moadrift.core.params import Param
from moadrift.families.batch import FixedRule, SortedBatchDetector, threshold_param
from moadrift.stats.features import exact_p_values, two_sample
from moadrift.stats.features.two_sample import Outcome, SortedBatch

LARGEST_EXACT = 20


class CVM(SortedBatchDetector):
    """Cramér-von Mises test of each feature's batches: the mean squared gap.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] *= 3
        >>> [(alarm.row, alarm.features) for alarm in CVM().detect(rows)]
        [(1499, (2,))]
    """

    threshold: Param[float] = threshold_param(paper=0.461)
    test = two_sample.CRAMER_VON_MISES

    def fixed_rule(self) -> FixedRule | None:
        return FixedRule.of_threshold(self.threshold)

    def table_outcome(self, first: SortedBatch, second: SortedBatch) -> Outcome:
        statistics, p_values = self.outcome(first, second)
        pooled = np.sort(np.hstack([first.columns, second.columns]))
        # SciPy's p-values assume that no two values are equal, and the stream's do not.
        untied = ~(np.diff(pooled) == 0).any(axis=1)
        limits = exact_p_values.cramer_von_mises(statistics, first.measured, second.measured)
        p_values[untied] = limits[untied]
        small = untied & (np.maximum(first.measured, second.measured) <= LARGEST_EXACT)
        p_values = exact_p_values.from_scipy("cramervonmises_2samp", small, p_values, first, second)
        return Outcome(statistics, p_values)
