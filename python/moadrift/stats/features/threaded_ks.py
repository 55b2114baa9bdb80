"""Sliding KS tests of groups of features, each in a thread, which all stop at the same row."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.threads import feature_groups, side_by_side
from moadrift.stats.features.sliding_ks import SlidingKs

FEWEST_ROWS = 8
FIRST_ROWS_AHEAD = 256


class ThreadedKs:
    """Has the methods of `SlidingKs`, for all features."""

    def __init__(self, window: int, width: int, threads: int) -> None:
        self.groups = [SlidingKs(window, group) for group in feature_groups(range(width), threads)]
        self.ahead = FIRST_ROWS_AHEAD

    def slide(self, rows: Floats) -> int:
        """Slides until some distance exceeds its threshold; returns that row, or -1."""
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

    def rows_asleep(self) -> int:
        return min(map(SlidingKs.rows_asleep, self.groups))

    def distances(self) -> Floats:
        return np.concatenate(side_by_side(SlidingKs.distances, self.groups))

    def window(self) -> Floats:
        """Gives the window's rows, oldest first."""
        parts = [group.window() for group in self.groups]
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    def take_reference(self, rows: Floats) -> None:
        side_by_side(lambda group: group.take_reference(rows[:, self._own(group)]), self.groups)

    def watch(self, thresholds: Floats) -> None:
        for group in self.groups:
            group.watch(thresholds[self._own(group)])

    def _own(self, group: SlidingKs) -> slice:
        return slice(group.first_feature, group.first_feature + len(group.values))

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
