"""Plain k-means on scaled rows."""

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.rng import seeded
from moadrift.stats.space.clustering import Clustering
from moadrift.stats.space.exact import on_grid, squared_distances

MOST_ROUNDS = 50


class KMeans:
    def __init__(self, rows: Floats, clusters: int, seed: int) -> None:
        numeric, unlabelled = np.zeros(rows.shape[1], bool), np.full(len(rows), -1)
        clustering = Clustering(rows, numeric, unlabelled, 0, seeded(seed))
        self.centres = on_grid(clustering.fit(clusters, MOST_ROUNDS).centres)

    def nearest(self, rows: Floats) -> Ints:
        return squared_distances(rows, self.centres).argmin(axis=1)
