from collections import deque

import numpy as np

from .common import SplitMix
from .windows import SMALL, additive_alarms, mean_difference, scaler, subset

SPECS = ["ibdd", f"ibdd:{SMALL}", "ibdd:preset=paper"]
ROWS = slice(2300, 3600)
TOLERANCE = 1e-4


def fit(rows, **_):
    """Averages over every line that a row could meet, less what the lines differ by themselves."""
    return lambda row: np.mean((row - rows) ** 2) - rows.var(axis=0).mean()


def published(block, window, threshold, run, **_):
    scaled, rng = scaler(block.rows[:window]), SplitMix()
    image = scaled(block.rows[:window])
    values = [np.mean((image[subset(rng, window, window)] - image) ** 2) for _ in range(20)]

    def around_the_mean():
        return np.mean(values[-50:]) + threshold * np.std(values[-50:]) * np.array([-1, 1])

    bands, moved_at, latest = [around_the_mean()], window - 1, deque(image, window)
    for number in range(window, len(block)):
        latest.append(scaled(block.rows[number]))
        values.append(value := np.mean((np.array(latest) - image) ** 2))
        if number - moved_at > 60:
            bands, moved_at = [*bands, around_the_mean()], number
        low, high = bands[-1]
        rose, fell = min(values[-run:]) > high, max(values[-run:]) < low
        if rose or fell:
            yield number, abs(value - (low + high) / 2)
            near, far = np.std(values[-50:-1]), np.diff(bands).mean()
            band = (value - far, value + near) if rose else (value - near, value + far)
            bands, moved_at = [*bands, band], number


def alarms(block, **params):
    if params["threshold"]:
        return published(block, **params)
    return additive_alarms(fit, mean_difference, None, "threshold", block, **params)
