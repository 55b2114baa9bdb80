"""Welch's t-test, batch by batch."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.batch import BatchDetector, FixedRule, alpha_param
from moadrift.stats.features.moments import Moments
from moadrift.stats.features.two_sample import Outcome


class TTest(BatchDetector):
    """Welch's t-test of each feature's batches: sees a change of the mean, and nothing else.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] += 1
        >>> [(alarm.row, alarm.features) for alarm in TTest().detect(rows)]
        [(1499, (2,))]
    """

    alpha: Param[float] = alpha_param()

    def fixed_rule(self) -> FixedRule | None:
        return FixedRule.of_alpha(self.alpha)

    def summary(self, rows: Floats, features: range) -> Moments:
        return Moments.of(rows, features)

    def outcome(self, first: Moments, second: Moments) -> Outcome:
        from scipy.special import stdtr

        with np.errstate(all="ignore"):
            one, other = first.variance / first.measured, second.variance / second.measured
            t = (first.mean - second.mean) / np.sqrt(one + other)
            share = one / (one + other)
            freedom = 1 / (
                share**2 / (first.measured - 1) + (1 - share) ** 2 / (second.measured - 1)
            )
            p_values = 2 * stdtr(freedom, -np.abs(t))
        # Two equal constants do not differ, and two unequal ones are as far apart as can be.
        t[(first.mean == second.mean) & (one + other == 0)] = 0
        return Outcome(t, np.where(np.isinf(t), 0, np.where(np.isnan(p_values), 1, p_values)))
