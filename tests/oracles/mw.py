from functools import partial

from scipy import stats

from .batches import batch_alarms

SPECS = ["mw", "mw:preset=paper,batch=200"]
alarms = partial(batch_alarms, lambda *samples: stats.mannwhitneyu(*samples).pvalue, None)
