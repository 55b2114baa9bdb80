import numpy as np
from scipy import optimize, stats

SPECS = ["iks", "iks:window=60,alpha=0.01,dependence=ignore", "iks:preset=paper"]
ROWS = slice(2500, 3400)


def alarms(block, window, feature, alpha, false_alarm_interval, **_):
    rows = block.rows if feature < 0 else block.rows[:, [feature]]

    def level(distance):
        return rows.shape[1] * 2 * np.exp(-window * distance**2)

    def excess(distance):
        if alpha:
            return level(distance) - alpha
        return 1.5 * distance**2 * level(distance) - 1 / false_alarm_interval

    critical = optimize.brentq(excess, window**-0.5, 1)
    reference = rows[:window]
    for row in range(window, len(rows)):
        latest = rows[row + 1 - window : row + 1]
        distance = stats.ks_2samp(reference, latest, method="asymp").statistic.max()
        if distance > critical:
            yield row, distance
            reference = latest
