"""Links each row of a reference and a window to itself and its nearest rows of either.

Rows as near as the last neighbour are linked too, so that the order of the rows has no say.
"""

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.space.exact import squared_distances


class NeighbourGraph:
    def __init__(self, reference: Floats, window: int, neighbours: int) -> None:
        self.old, self.size = len(reference), len(reference) + window
        self.neighbours = min(neighbours, self.size - 1)
        self.rows = np.concatenate([reference, np.zeros((window, reference.shape[1]))])
        self.distances = squared_distances(self.rows, self.rows)

    def link(self, window: Floats) -> None:
        old, distances = self.old, self.distances
        self.rows[old:] = window
        distances[old:] = squared_distances(window, self.rows)
        distances[:old, old:] = distances[old:, :old].T
        reach = np.partition(distances, self.neighbours)[:, self.neighbours]
        self.links = (distances <= reach[:, None]).astype(np.float32)
        self.incoming = self.links.sum(axis=0, dtype=float)

    def variations(self, picks: Ints) -> Floats:
        """The mean of |u - v| / (u + v), where v is the share of the picked rows that link to a
        row, and u that of the others."""
        picked = np.zeros((len(picks), self.size), np.float32)
        np.put_along_axis(picked, picks, 1, axis=1)
        links = (picked @ self.links).astype(float)
        u, v = (self.incoming - links) * picks.shape[1], links * self.old
        return (np.abs(u - v) / (u + v)).mean(axis=1)
