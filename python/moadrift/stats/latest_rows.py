"""The latest rows of a stream as one array, to which adding a row costs only that row."""

import numpy as np

from moadrift.core.contract import Floats


class LatestRows:
    def __init__(self, kept: int, width: int) -> None:
        self.kept, self.size, self.buffer = kept, 0, np.zeros((0, width))

    def add(self, rows: Floats) -> Floats:
        """Returns these rows, after at least `kept` earlier ones if there were as many."""
        end = self.size + len(rows)
        if end > len(self.buffer):
            earlier = self.buffer[max(0, self.size - self.kept) : self.size]
            if (wanted := 2 * self.kept + len(rows)) > len(self.buffer):
                self.buffer = np.zeros((wanted, rows.shape[1]))
            self.size, end = len(earlier), len(earlier) + len(rows)
            self.buffer[: self.size] = earlier
        self.buffer[self.size : end] = rows
        self.size = end
        return self.buffer[:end]

    def forget_after(self, count: int) -> None:
        """Keeps only the first `count` of the rows that `add` last returned."""
        self.size = count
