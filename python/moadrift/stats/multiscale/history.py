"""The latest rows of a stream, in a buffer that grows with them."""

import numpy as np

from moadrift.core.contract import Floats


class History:
    """Keeps at least `kept` rows, which may be lowered at any time."""

    def __init__(self, kept: int, width: int) -> None:
        self.kept, self.size, self.buffer = kept, 0, np.zeros((0, width))

    def add(self, rows: Floats) -> Floats:
        """Returns the rows that are kept, ending with these."""
        if self.size + len(rows) > len(self.buffer):
            earlier = self.buffer[max(0, self.size - self.kept) : self.size]
            self.size = len(earlier)
            self.buffer = np.zeros((self.size * 3 // 2 + 2 * len(rows), rows.shape[1]))
            self.buffer[: self.size] = earlier.reshape(-1, rows.shape[1])
        self.buffer[self.size : self.size + len(rows)] = rows
        self.size += len(rows)
        return self.buffer[: self.size]
