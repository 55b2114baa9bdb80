"""Links each row of a reference and a window to itself and its nearest rows of either.

Rows as near as the last neighbour are linked too, so that the order of the rows has no say.
"""

import numpy as np
from numpy.typing import NDArray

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
        self.links = (distances <= self.reach()).astype(np.float32)
        self.incoming = self.links.sum(axis=0, dtype=float)

    def reach(self) -> Floats | float:
        """Gives the squared distance up to which each row links."""
        return np.partition(self.distances, self.neighbours)[:, [self.neighbours]]

    def marked(self, picks: Ints) -> NDArray[np.float32]:
        """Gives, for each line of picks, 1 for its rows and 0 for the others."""
        picked = np.zeros((len(picks), self.size), np.float32)
        picked[np.arange(len(picks))[:, None], picks] = 1
        return picked

    def distinct_links(self) -> NDArray[np.float32]:
        """Gives the lines of `links`, with equal ones only once."""
        packed = np.packbits(self.links > 0, axis=1)
        return self.links[np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]]

    def variations(self, picks: Ints) -> Floats:
        """The mean of |u - v| / (u + v), where v is the share of the picked rows that link to a
        row, and u that of the others."""
        links = (self.marked(picks) @ self.links).astype(float)
        u, v = (self.incoming - links) * picks.shape[1], links * self.old
        return (np.abs(u - v) / (u + v)).mean(axis=1)


class RadiusGraph(NeighbourGraph):
    """Links equal rows, and those closer than the `share` quantile of the `fitting` rows' pairs."""

    def __init__(self, reference: Floats, window: int, fitting: Floats, share: float) -> None:
        super().__init__(reference, window, neighbours=0)
        count = len(fitting)
        place = count + int(share * (count * (count - 1)))  # past each row's distance from itself
        quantile = np.partition(squared_distances(fitting, fitting), place, None)[place]
        # Pairs at the quantile itself are left out: among categories, nearly all can be.
        self.radius = float(np.nextafter(quantile, 0))

    def reach(self) -> float:
        return self.radius
