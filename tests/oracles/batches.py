"""What the oracles of the six batch tests share. Their rows are independent numbers."""

import math

import numpy as np
from scipy import stats


def batch_alarms(p_value, statistic, block, batch, reference, false_alarm_interval, **params):
    rows, threshold = block.rows, params.get("threshold")
    kept = rows[:batch]
    for end in range(2 * batch, len(rows) + 1, batch):
        current = rows[end - batch : end]
        if threshold:
            score, critical = max(map(statistic, kept.T, current.T)), threshold
        else:
            score = -math.log10(max(1e-300, min(map(p_value, kept.T, current.T))))
            critical = -math.log10(
                params.get("alpha") or batch / false_alarm_interval / rows.shape[1]
            )
        if score > critical:
            yield end - 1, score
        if score > critical or reference == "previous":
            kept = current


def gaps(first, second):
    """The gaps between two ECDFs, their covariance under permutation, and two kinds of weight."""
    values, counts = np.unique(np.r_[first, second], return_counts=True)
    n, m = len(first), len(second)
    one, other = (stats.ecdf(x).cdf.evaluate(values[:-1]) for x in (first, second))
    pooled = (n * one + m * other) / (n + m)
    bridge = np.minimum.outer(pooled, pooled) - np.outer(pooled, pooled)
    covariance = bridge * (1 / n + 1 / m) * (n + m) / (n + m - 1)
    return one - other, covariance, {"share": counts[:-1] / (n + m), "distance": np.diff(values)}


def quadratic_p_value(kind, first, second):
    """Matches a chi-square of one degree to the mean and variance of a quadratic form."""
    gap, covariance, weights = gaps(first, second)
    form = weights[kind][:, None] * covariance
    mean, variance = np.trace(form), 2 * (form * form.T).sum()
    return stats.chi2.sf(1 + (weights[kind] @ gap**2 - mean) * math.sqrt(2 / variance), 1)
