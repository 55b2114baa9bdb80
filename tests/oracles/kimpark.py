import numpy as np
from scipy import stats

from .windows import level

SPECS = [
    "kimpark",
    "kimpark:reference=previous,reference_size=60,window=30,false_alarm_interval=500,stride=3",
    "kimpark:preset=paper",
    "kimpark:preset=paper,reference=previous,threshold=2",
]
ROWS = slice(2000, 3600)


def alarms(block, reference, threshold, **params):
    n, m, stride = params["reference_size"], params["window"], params["stride"]
    probabilities = np.column_stack([block.confidences, 1 - block.confidences])
    scores, start = ((probabilities - [1, 0]) ** 2).sum(axis=1), 0
    # One step changes the difference of the means by this share of its variance, twice over.
    step = 2 / m**2 + (2 / (n * m) + 2 / n**2) * (reference == "previous")
    limit = threshold or stats.norm.isf(level(2 * (1 / n + 1 / m) / step, **params))
    for end in range(len(scores) + 1):
        held = scores[start:end]
        if len(held) < n + m or (len(held) - n - m) % stride:
            continue
        before, after = held[:n] if reference == "fixed" else held[-n - m : -m], held[-m:]
        if threshold:
            error = before.std(ddof=1) / m**0.5
        else:
            error = np.r_[before, after].std(ddof=1) * (1 / n + 1 / m) ** 0.5
        if (z := (after.mean() - before.mean()) / error) > limit:
            yield end - 1, z
            start = end
