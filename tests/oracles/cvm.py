from functools import partial

from scipy import stats

from .batches import batch_alarms, quadratic_p_value

SPECS = ["cvm", "cvm:threshold=1", "cvm:preset=paper,batch=200"]
ROWS = slice(2000, 4000)
alarms = partial(
    batch_alarms,
    partial(quadratic_p_value, "share"),
    lambda *samples: stats.cramervonmises_2samp(*samples).statistic,
)
