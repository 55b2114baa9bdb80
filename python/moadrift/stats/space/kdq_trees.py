"""A kdq-tree for each group of scaled columns. It halves cells, along one column after another."""

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel

MOST_HALVINGS = 10


class KdqTrees:
    """A node's `link` is its lower child, which the upper follows. A leaf's is -1 - its number."""

    def __init__(self, rows: Floats, group: int, leaf: int) -> None:
        nodes: list[tuple[int, float, int]] = []
        roots, self.most_leaves = [], 1
        for first in range(0, rows.shape[1], group):
            roots.append(len(nodes))
            leaves = _grow(nodes, rows[:, first : first + group], first, leaf)
            self.most_leaves = max(self.most_leaves, leaves)
        self.roots = np.array(roots)
        self.columns, self.cuts, self.links = (np.array(part) for part in zip(*nodes))

    def leaves_of(self, rows: Floats) -> Floats:
        return _descend(rows, self.roots, self.columns, self.cuts, self.links)


def _grow(nodes: list[tuple[int, float, int]], rows: Floats, first: int, leaf: int) -> int:
    """Adds one tree's nodes, level by level, and returns the number of its leaves."""
    root, width, leaves = len(nodes), rows.shape[1], 0
    cells = [(rows, 0, np.zeros(width))]
    for place, (inside, depth, centre) in enumerate(cells):
        rounds, column = divmod(depth, width)
        if (
            len(inside) <= leaf
            or rounds == MOST_HALVINGS
            or (rounds and not np.ptp(inside, 0).any())
        ):
            leaves += 1
            nodes.append((0, 0.0, -leaves))
        else:
            nodes.append((first + column, centre[column], root + len(cells)))
            upper, step = inside[:, column] > centre[column], np.zeros(width)
            step[column] = 0.25 / 2**rounds
            cells += (
                (inside[~upper], depth + 1, centre - step),
                (inside[upper], depth + 1, centre + step),
            )
        cells[place] = cells[0]  # frees its rows
    return leaves


@kernel("f8[:, ::1](f8[:, ::1], i8[::1], i8[::1], f8[::1], i8[::1])")
def _descend(rows: Floats, roots: Ints, columns: Ints, cuts: Floats, links: Ints) -> Floats:
    leaves = np.empty((len(rows), len(roots)))
    for row in range(len(rows)):
        for tree in range(len(roots)):
            node = uint64(roots[tree])
            while links[node] >= 0:
                node = uint64(links[node] + (rows[row, uint64(columns[node])] > cuts[node]))
            leaves[row, tree] = -1 - links[node]
    return leaves
