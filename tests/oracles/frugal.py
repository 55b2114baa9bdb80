from scipy import optimize, stats

SPECS = ["frugal", "frugal:batch=30,false_alarm_interval=1000"]


def alarms(block, batch, false_alarm_interval):
    rows = block.rows
    level = batch / false_alarm_interval / (3 * rows.shape[1])
    critical = optimize.brentq(lambda g: stats.norm.pdf(g**0.5) / (g + 2) ** 0.5 - level, 0, 200)
    start = 0
    for end in range(3 * batch, len(rows) + 1, batch):
        reference = rows[start + batch : min(end - batch, start + 21 * batch)]
        if len(reference):
            parts = rows[start : start + batch], reference, rows[end - batch : end]
            statistic = max(gain(*columns) for columns in zip(*(part.T for part in parts)))
            if statistic > critical:
                yield end - 1, statistic
                start = end - batch


def gain(first, reference, current):
    lower, upper = sorted(first)[len(first) // 4], sorted(first)[::-1][len(first) // 4]
    zones = [lambda x: x < lower, lambda x: (lower <= x) & (x <= upper), lambda x: x > upper]
    tables = [
        [[zone(x).sum(), (~zone(x)).sum()] for x in (reference, current)]
        for zone in zones
        if zone(current).mean() > zone(reference).mean()
    ]
    tests = (stats.chi2_contingency(x, correction=False, lambda_=0) for x in tables)
    return max((test.statistic for test in tests), default=0)
