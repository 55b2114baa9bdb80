from functools import partial

from scipy import stats

from .batches import batch_alarms

SPECS = ["ks", "ks:preset=paper,batch=200"]


def p_value(first, second):
    distance = stats.ks_2samp(first, second, method="asymp").statistic
    return stats.kstwobign.sf(distance * (len(first) / 2) ** 0.5)


alarms = partial(batch_alarms, p_value, None)
