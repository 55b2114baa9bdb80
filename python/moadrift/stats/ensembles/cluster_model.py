"""One of SAND's models: clusters kept as pseudopoints, each of which predicts its majority."""

import math
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Block, Flags, Floats
from moadrift.stats.compiling import kernel
from moadrift.stats.features.moments import correlation
from moadrift.stats.rng import Rng
from moadrift.stats.space.clustering import Clustering
from moadrift.stats.space.points import squared_distances

LEAST_RANGE = 1e-5
# What the nearest pseudopoint says of a row. Association is its radius less the distance.
LABEL, ASSOCIATION, PURITY = range(3)


class Scale(NamedTuple):
    """The range of a measure on the latest training rows, and how well it foretold correctness."""

    low: float
    range: float
    correlation: float

    @classmethod
    def of(cls, values: Floats, correct: Floats) -> "Scale":
        return cls(values.min(), max(LEAST_RANGE, np.ptp(values)), correlation(values, correct))

    def scaled(self, values: Floats) -> Floats:
        return (values - self.low) / self.range


class ClusterModel:
    """Some rows must have a label."""

    def __init__(self, rows: Block, nominal: Flags, clusters: int, rounds: int, rng: Rng) -> None:
        self.nominal = nominal
        self.classes, class_of = rows.class_indices()
        fit = Clustering(rows.rows, nominal, class_of, len(self.classes), rng).fit(clusters, rounds)
        radii = np.zeros(len(fit.centres))
        np.maximum.at(radii, fit.cluster_of, fit.own_distances)
        kept = fit.class_counts.any(axis=1)
        counts = fit.class_counts[kept]
        self.centres, self.sizes = fit.centres[kept], fit.sizes[kept]
        self.majorities = self.classes[counts.argmax(axis=1)]
        self._facts = np.array(
            [self.majorities, radii[kept], counts.max(axis=1) / counts.sum(axis=1)]
        )

    def opinions(self, points: Floats) -> Floats:
        return _opinions(points, self.nominal, self.centres, self._facts)

    def calibrate(self, points: Floats, labels: Floats) -> None:
        """Records the scales of the published confidence, on rows that all have a label."""
        opinions = self.opinions(points)
        correct = (opinions[LABEL] == labels).astype(float)
        self._association = Scale.of(opinions[ASSOCIATION], correct)
        self._purity = Scale.of(opinions[PURITY], correct)
        self._flawless = bool(correct.all())

    def weigh(self, points: Floats, labels: Floats) -> None:
        """Sets the published weight: the error of guessing by the class shares, less its own."""
        self.weight = (self.opinions(points)[LABEL] == labels).mean() - 1
        for share in (np.mean(labels == label) for label in self.classes):
            self.weight += share * (1 - share) * (1 - share)

    def score(self, opinions: Floats) -> Floats:
        """The published confidence, before it is scaled across the models."""
        association, purity = self._association, self._purity
        return (
            association.correlation * association.scaled(opinions[ASSOCIATION])
            + purity.correlation * purity.scaled(opinions[PURITY])
        ) / (association.correlation + purity.correlation or LEAST_RANGE)

    def is_certain(self, opinions: Floats) -> Flags:
        return self._flawless & (self._association.scaled(opinions[ASSOCIATION]) > 0)


@kernel("f8[:, ::1](f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1])")
def _opinions(points: Floats, nominal: Flags, centres: Floats, facts: Floats) -> Floats:
    size = points.shape[1]
    nearest, least, squares = np.zeros(size, np.int64), np.full(size, np.inf), np.empty(size)
    for cluster in range(len(centres)):
        squared_distances(points, nominal, centres[cluster], squares)
        for i in range(size):
            if squares[i] < least[i]:
                least[i], nearest[i] = squares[i], cluster
    opinions = np.empty((3, size))
    for i in range(size):
        opinions[LABEL, i] = facts[LABEL, nearest[i]]
        opinions[ASSOCIATION, i] = facts[ASSOCIATION, nearest[i]] - math.sqrt(least[i])
        opinions[PURITY, i] = facts[PURITY, nearest[i]]
    return opinions
