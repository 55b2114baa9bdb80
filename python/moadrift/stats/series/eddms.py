"""One EDDM (Baena-García et al., 2006) for each member of an ensemble.

Each watches the mean plus two deviations of the gaps between its member's errors, as a share of
the highest so far.
"""

import math

import numpy as np

from moadrift.core.contract import Alarm, Floats, Ints
from moadrift.stats.compiling import helper, kernel

LEAST_ROWS = LEAST_ERRORS = 30
LEAST_WARNINGS = 5
# What a member's row meant. A warning's first error starts its buffer afresh.
CALM, FIRST_WARNING, WARNING = range(3)
ERRORS, LAST_ERROR, WARNINGS, MEAN, SQUARES, HIGHEST = range(6)


class Eddms:
    """The highest level counts only from the error numbered `settling`."""

    def __init__(self, size: int, warning: float, drift: float, settling: int) -> None:
        self.warning, self.drift, self.settling = warning, drift, settling
        self.members = np.zeros((size, 6))
        self.rows = 0
        self.drifted = 0
        """The last member at drift level in the latest alarm."""

    def scan(self, votes: Floats, labels: Floats, marks: Ints) -> Alarm | None:
        """Consumes rows up to the first drift, and marks the warnings by member and row."""
        row, self.drifted, level = _scan(
            votes, labels, marks, self.members, self.rows, self.warning, self.drift, self.settling
        )
        self.rows += row + 1
        return None if self.drifted < 0 else Alarm(row, level, self.drift)


@helper
def _level_after_error(member: Floats, rows: int, settling: int) -> float:
    gap, old_mean = rows - member[LAST_ERROR], member[MEAN]
    member[LAST_ERROR] = rows
    member[ERRORS] += 1
    member[MEAN] += (gap - old_mean) / member[ERRORS]
    member[SQUARES] += (gap - member[MEAN]) * (gap - old_mean)
    reach = member[MEAN] + 2 * math.sqrt(member[SQUARES] / member[ERRORS])
    if reach > member[HIGHEST]:
        if rows >= LEAST_ROWS and member[ERRORS] >= settling:
            member[HIGHEST] = reach
        return 1.0
    return reach / member[HIGHEST] if member[ERRORS] > LEAST_ERRORS else 1.0


@kernel("Tuple((i8, i8, f8))(f8[:, ::1], f8[::1], i8[:, ::1], f8[:, ::1], i8, f8, f8, i8)")
def _scan(
    votes: Floats, labels: Floats, marks: Ints, members: Floats, rows: int,
    warning: float, drift: float, settling: int,
) -> tuple[int, int, float]:  # fmt: skip
    drifted, drift_level = -1, 1.0
    for row in range(len(labels)):
        for j in range(len(members)):
            if votes[j, row] != labels[row]:
                level = _level_after_error(members[j], rows + row + 1, settling)
                members[j, WARNINGS] = members[j, WARNINGS] + 1 if level < warning else 0
                marks[j, row] = min(WARNING, int(members[j, WARNINGS]))
                if level < drift and members[j, WARNINGS] >= LEAST_WARNINGS:
                    drifted, drift_level = j, level
        if drifted >= 0:
            return row, drifted, drift_level
    return len(labels) - 1, -1, 1.0
