from functools import partial

import numpy as np
from scipy import stats

from .batches import batch_alarms, gaps

SPECS = ["wasserstein", "wasserstein:threshold=0.2", "wasserstein:preset=paper"]
ROWS = slice(2000, 4000)


def p_value(first, second):
    """The squared distance is taken for a squared difference of means, with the right mean."""
    _, covariance, weights = gaps(first, second)
    widths = weights["distance"]
    variance = widths @ covariance @ widths
    expected = widths @ stats.halfnorm.mean(scale=np.sqrt(covariance.diagonal()))
    shift = expected**2 - stats.halfnorm.mean(scale=np.sqrt(variance)) ** 2
    return stats.chi2.sf((stats.wasserstein_distance(first, second) ** 2 - shift) / variance, 1)


def statistic(first, second):
    return stats.wasserstein_distance(first, second) / first.std()


alarms = partial(batch_alarms, p_value, statistic)
