from functools import partial

from scipy import stats

from .common import batch_alarms

SPECS = ["cvm:threshold=1", "cvm:preset=paper,batch=200"]
alarms = partial(batch_alarms, lambda *samples: stats.cramervonmises_2samp(*samples).statistic)
