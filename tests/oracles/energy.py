from functools import partial

from scipy import stats

from .batches import batch_alarms, quadratic_p_value

SPECS = ["energy", "energy:threshold=0.2", "energy:preset=paper"]
ROWS = slice(2000, 4000)
alarms = partial(batch_alarms, partial(quadratic_p_value, "distance"), stats.energy_distance)
