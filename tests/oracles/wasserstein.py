from functools import partial

from scipy import stats

from .common import batch_alarms

SPECS = ["wasserstein:threshold=0.2", "wasserstein:preset=paper"]
alarms = partial(batch_alarms, lambda x, y: stats.wasserstein_distance(x, y) / max(x.std(), 0.001))
