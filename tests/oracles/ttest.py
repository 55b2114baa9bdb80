from functools import partial

from scipy import stats

from .batches import batch_alarms

SPECS = ["ttest", "ttest:preset=paper,batch=200"]
alarms = partial(
    batch_alarms, lambda *samples: stats.ttest_ind(*samples, equal_var=False).pvalue, None
)
