import numpy as np
from scipy.stats import ks_2samp

SPECS = ["iks:window=60,alpha=0.01,dependence=ignore", "iks:preset=paper"]
ROWS = slice(2500, 3400)


def alarms(block, window, feature, alpha, **_):
    rows = block.rows if feature < 0 else block.rows[:, [feature]]
    critical = np.sqrt(-np.log(alpha / rows.shape[1] / 2) / 2) * np.sqrt(2 / window)
    reference = rows[:window]
    for row in range(window, len(rows)):
        latest = rows[row + 1 - window : row + 1]
        distance = ks_2samp(reference, latest, method="asymp").statistic.max()
        if distance > critical:
            yield row, distance
            reference = latest
