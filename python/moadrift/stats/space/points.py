"""Distances to rows laid out by feature, which vectorise while each sum keeps Java's order.

A nominal mismatch counts 1.
"""

import numpy as np

from moadrift.core.contract import Flags, Floats, Ints
from moadrift.stats.compiling import kernel


def by_feature(rows: Floats) -> Floats:
    return rows.T.copy()


@kernel("void(f8[:, ::1], b1[::1], f8[::1], f8[::1])")
def squared_distances(points: Floats, nominal: Flags, other: Floats, squares: Floats) -> None:
    """Writes each point's squared distance from another row."""
    squares[:] = 0
    for feature in range(len(points)):
        value = other[feature]
        if nominal[feature]:
            for i in range(len(squares)):
                squares[i] += min(1.0, (points[feature, i] - value) ** 2)
        else:
            for i in range(len(squares)):
                squares[i] += (points[feature, i] - value) ** 2


@kernel("i8[:, ::1](f8[:, ::1], b1[::1], f8[:, ::1], i8)")
def nearest(points: Floats, nominal: Flags, rows: Floats, count: int) -> Ints:
    """The `count` points nearest to each row, nearest first; ties go to the earlier one."""
    best, squares = np.zeros((len(rows), count), np.int64), np.empty(points.shape[1])
    for row in range(len(rows)):
        squared_distances(points, nominal, rows[row], squares)
        for point in range(len(squares)):
            place = min(point, count)
            while place > 0 and squares[point] < squares[best[row, place - 1]]:
                if place < count:
                    best[row, place] = best[row, place - 1]
                place -= 1
            if place < count:
                best[row, place] = point
    return best
