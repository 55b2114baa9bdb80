"""Statistics of the graph that links the past rows and the window to their neighbours in either."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.rng import Rng, subsets
from moadrift.stats.space.neighbour_graph import NeighbourGraph
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import WindowStatistic


class PooledStatistic(WindowStatistic):
    """Links each window into the graph. A permutation then only picks other rows as the window."""

    def __init__(self, scaler: Scaler, graph: NeighbourGraph) -> None:
        self.scaler, self.graph, self.window = scaler, graph, graph.size - graph.old

    @abstractmethod
    def of_picks(self, picks: Ints) -> Floats:
        """Gives the statistic for each line of rows that count as the window."""

    def link(self, window: Floats) -> None:
        self.graph.link(window)

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        window = np.arange(self.graph.old, self.graph.size)[None]
        for end in ends:
            self.link(self.scaler.apply(rows[end - self.window : end]))
            yield float(self.of_picks(window)[0])

    def permuted(self, rng: Rng, rounds: int) -> Floats:
        return self.of_picks(subsets(rng, rounds, self.graph.size, self.window))
