"""SAND's test for a new class: outliers that are closer to each other than to any known class."""

import numpy as np

from moadrift.core.contract import Flags, Floats, Ints
from moadrift.stats.ensembles.cluster_model import ClusterModel
from moadrift.stats.rng import Rng
from moadrift.stats.space.clustering import Clustering
from moadrift.stats.space.points import by_feature, squared_distances

QUORUM = 50  # how many points make a class
ROUNDS = 10


def count(outliers: Floats, models: list[ClusterModel], nominal: Flags, rng: Rng) -> int:
    """How many of the outliers every model sets apart; 0 unless each sets apart a quorum."""
    if len(outliers) <= QUORUM:
        return 0
    fit = Clustering(outliers, nominal, np.full(len(outliers), -1), 0, rng)
    fit.fit(len(outliers) // (QUORUM // 2), ROUNDS)
    kept = np.flatnonzero(fit.sizes > 2)
    centres, sizes = fit.centres[kept], fit.sizes[kept]
    apart = np.zeros((len(models), len(kept)), bool)
    for h, centre in enumerate(centres):
        distances = _distances(centres, centre, nominal)
        distances[h] = fit.own_distances[fit.cluster_of == kept[h]].mean()
        cohesion = _mean_to_nearest(distances, sizes, first=h)
        apart[:, h] = [_separation(model, centre, nominal) > cohesion for model in models]
    return int(apart.all(axis=0) @ sizes) if (apart @ sizes > QUORUM).all() else 0


def _separation(model: ClusterModel, centre: Floats, nominal: Flags) -> float:
    distances = _distances(model.centres, centre, nominal)
    of_class = (model.majorities == label for label in np.unique(model.majorities))
    return min(_mean_to_nearest(distances[mine], model.sizes[mine]) for mine in of_class)


def _distances(points: Floats, other: Floats, nominal: Flags) -> Floats:
    squares = np.empty(len(points))
    squared_distances(by_feature(points), nominal, other, squares)
    return np.sqrt(squares)


def _mean_to_nearest(distances: Floats, sizes: Ints, first: int = -1) -> float:
    """Weighted by size, over the nearest clusters until they hold a quorum; `first` leads."""
    order = np.argsort(np.where(np.arange(len(sizes)) == first, -1, distances), kind="stable")
    taken = order[np.cumsum(sizes[order]) - sizes[order] < QUORUM]
    return float(sizes[taken] @ distances[taken] / sizes[taken].sum())
