"""Scales numeric features so that the reference spans 0 to 1, and leaves nominal ones as they are.

A missing or infinite number becomes the reference's median, and a missing category -1.
"""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.order import LARGEST_MEASURE

FARTHEST = 1e6  # keeps squared distances finite


class MinMax:
    def __init__(self, reference: Floats, nominal: tuple[bool, ...]) -> None:
        self.low, self.range, self.fill = np.outer([0.0, 1.0, -1.0], np.ones(len(nominal)))
        for feature, column in enumerate(reference.T):
            values = np.sort(column[np.abs(column) <= LARGEST_MEASURE])
            if len(values) and not nominal[feature]:
                self.low[feature], self.fill[feature] = values[0], values[len(values) // 2]
                self.range[feature] = values[-1] - values[0] or 1

    def apply(self, rows: Floats) -> Floats:
        filled = np.where(np.abs(rows) <= LARGEST_MEASURE, rows, self.fill)
        with np.errstate(over="ignore"):
            return np.clip((filled - self.low) / self.range, -FARTHEST, FARTHEST)
