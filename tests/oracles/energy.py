from functools import partial

from scipy import stats

from .common import batch_alarms

SPECS = ["energy:threshold=0.2", "energy:preset=paper"]
alarms = partial(batch_alarms, stats.energy_distance)
