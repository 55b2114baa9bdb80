"""Welch's t-test, batch by batch."""

from typing import Any

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.families.batch_test import BatchTest, alpha_param


class TTest(BatchTest):
    """Welch's t-test of each feature's batches: sees a change of the mean, and nothing else."""

    alpha = alpha_param()

    def summary(self, rows: Floats, features: range) -> Any:
        return stats.features.moments.Moments.of(rows, features)

    def outcome(self, first: Any, second: Any, inflations: Floats) -> tuple[Floats, Floats]:
        from scipy.special import stdtr

        with np.errstate(all="ignore"):
            one, other = first.variance / first.measured, second.variance / second.measured
            t = (first.mean - second.mean) / np.sqrt(one + other)
            share = one / (one + other)
            freedom = 1 / (
                share**2 / (first.measured - 1) + (1 - share) ** 2 / (second.measured - 1)
            )
            chances = 2 * stdtr(freedom / inflations, -np.abs(t) / np.sqrt(inflations))
        # Two different constants are as far apart as can be; two equal ones are not tested.
        return t, np.where(np.isinf(t), 0, np.where(np.isnan(chances), 1, chances))
