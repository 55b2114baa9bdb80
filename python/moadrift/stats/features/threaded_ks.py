"""Sliding KS tests of groups of features, each in a thread, which all stop at the same row."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.threads import side_by_side
from moadrift.stats.features.sliding_ks import SlidingKs

FEWEST_ROWS = 8
FIRST_ROWS_AHEAD = 256


class ThreadedKs:
    def __init__(self, groups: list[SlidingKs]) -> None:
        self.groups, self.ahead = groups, FIRST_ROWS_AHEAD

    def slide(self, rows: Floats) -> int:
        """Slides until some gap reaches its limit; returns that row, or -1."""
        if len(self.groups) == 1:
            return self.groups[0].slide(rows)
        done = 0
        while done < len(rows):
            if len(rows) - done < FEWEST_ROWS:
                part = rows[done : done + 1]
                row = max(group.slide(part) for group in self.groups)
            else:
                part, self.ahead = rows[done : done + self.ahead], min(2 * self.ahead, 2**20)
                row = self._try(part)
            if row >= 0:
                self.ahead = FIRST_ROWS_AHEAD
                return done + row
            done += len(part)
        return -1

    def distances(self) -> Floats:
        return np.concatenate(side_by_side(SlidingKs.distances, self.groups))

    def thresholds(self) -> Floats:
        return np.concatenate([group.thresholds for group in self.groups])

    def has_reference(self) -> bool:
        return self.groups[0].has_reference

    def renew_reference(self) -> None:
        side_by_side(SlidingKs.renew_reference, self.groups)

    def _try(self, rows: Floats) -> int:
        """Copies go ahead. For one that passes another's alarm, the original follows up to it."""

        def ahead(group: SlidingKs) -> tuple[SlidingKs, SlidingKs, int]:
            scout = group.copy()
            return group, scout, scout.slide(rows)

        def settled(attempt: tuple[SlidingKs, SlidingKs, int]) -> SlidingKs:
            group, scout, row = attempt
            if row == first:
                return scout
            group.slide(rows[: first + 1])
            return group

        attempts = side_by_side(ahead, self.groups)
        first = min((row for *_, row in attempts if row >= 0), default=-1)
        self.groups = side_by_side(settled, attempts)
        return first
