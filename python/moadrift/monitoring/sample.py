"""Keeps a bounded sample of a stream's rows, for the figures."""

from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.order import LARGEST_MEASURE

MOST_ROWS, LEAST_ROWS, MOST_VALUES = 4096, 32, 2_000_000
NEAR_ROWS, DETAILED_ALARMS = 256, 32
# Its multiples spread evenly modulo 1, and never fall in step with a cycle of the data.
GOLDEN = (5**0.5 - 1) / 2


def is_gap(values: Floats) -> np.ndarray:
    """Flags what the detector takes as missing, which includes infinities."""
    return ~(np.abs(values) <= LARGEST_MEASURE)


class Sampled(NamedTuple):
    rows: Ints
    keys: Ints
    places: Ints
    """Each row's number among those of its key."""
    times: Floats
    values: Floats

    def of(self, chosen: np.ndarray) -> "Sampled":
        return Sampled._make(each[chosen] for each in self)


class Sample:
    """For each key: rows spread evenly, the latest ones, and those around the latest alarms."""

    def __init__(self, width: int) -> None:
        none = np.zeros(0, np.int64)
        self.parts = [Sampled(none, none, none, np.zeros(0), np.zeros((0, width)))]
        self.counts = none
        self.marks: list[tuple[int, int]] = []
        """The key and place of each alarm."""

    def add(self, first: int, keys: Ints, times: Floats, values: Floats, alarms: list[int]) -> None:
        """Takes the rows from number `first`, and the numbers of those that raised an alarm."""
        added = np.bincount(keys, minlength=len(self.counts))
        before = np.pad(self.counts, (0, len(added) - len(self.counts)))
        places, order = np.empty(len(keys), np.int64), keys.argsort(kind="stable")
        places[order] = np.arange(len(keys)) + np.repeat(before + added - added.cumsum(), added)
        self.counts = before + added
        own = [row - first for row in alarms if row >= first]
        self.marks += [(int(keys[row]), int(places[row])) for row in own]
        del self.marks[:-DETAILED_ALARMS]
        rows = first + np.arange(len(keys))
        self.parts.append(self._thinned(Sampled(rows, keys, places, times, values)))
        if sum(len(part.rows) for part in self.parts[1:]) > len(self.parts[0].rows):
            self.whole()

    def whole(self) -> Sampled:
        self.parts = [self._thinned(Sampled._make(map(np.concatenate, zip(*self.parts))))]
        return self.parts[0]

    def _thinned(self, part: Sampled) -> Sampled:
        room = MOST_VALUES // max(1, part.values.shape[1] * len(self.counts))
        room, counts = min(MOST_ROWS, max(LEAST_ROWS, room)), self.counts[part.keys]
        kept = part.places * GOLDEN % 1 * counts < room
        kept |= part.places >= counts - min(room, NEAR_ROWS)
        for key, place in self.marks:
            kept |= (np.abs(part.places - place) <= NEAR_ROWS) & (part.keys == key)
        return part.of(kept)
