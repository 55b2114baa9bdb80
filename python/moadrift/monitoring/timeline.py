"""Remembers where in the stream, and when, one key's earlier rows were."""

import numpy as np

from moadrift.core.contract import Floats

EXACT_ROWS = 256


class Timeline:
    """Keeps the latest rows, and half as many of each older stretch that is twice as long.

    So a row is found to within 1% of its age, whatever the sizes of the batches.
    """

    def __init__(self) -> None:
        self.size = 0
        self.places = np.zeros(0, np.int64)
        self.stamps = np.zeros((0, 3))

    def add(self, stamps: Floats) -> None:
        """Takes each row's number in the stream, its time, and that time's offset from UTC."""
        self.places = np.concatenate([self.places, self.size + np.arange(len(stamps))])
        self.stamps = np.concatenate([self.stamps, stamps])
        self.size += len(stamps)

    def find(self, place: int, now: int) -> Floats:
        """Gives the stamp of the key's row number `place`, as it was known at its row `now`."""
        step = 1 << ((now - place) // EXACT_ROWS).bit_length()
        stamp: Floats = self.stamps[self.places.searchsorted(place - place % step)]
        return stamp

    def thin(self) -> None:
        steps = self.places & -self.places
        kept = (self.size - self.places <= (EXACT_ROWS + 2) * steps) | (self.places == 0)
        self.places, self.stamps = self.places[kept], self.stamps[kept]
