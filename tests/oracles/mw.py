from functools import partial

from scipy import stats

from .common import batch_alarms

SPECS = ["mw:dependence=ignore", "mw:preset=paper,batch=200"]
alarms = partial(batch_alarms, lambda *samples: stats.mannwhitneyu(*samples).pvalue)
