"""Impurity-aware k-means.

A labelled point's distance to a cluster grows with the cluster's entropy and its members of other
classes. Without labels it is plain k-means.
"""

import numpy as np

from moadrift.core.contract import Flags, Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.entropy import entropy_table
from moadrift.stats.rng import Rng, below, shuffle
from moadrift.stats.space.points import by_feature, squared_distances


class Clustering:
    """`class_of` is from 0 to `classes`, or -1 for an unlabelled point."""

    def __init__(
        self, rows: Floats, nominal: Flags, class_of: Ints, classes: int, rng: Rng
    ) -> None:
        self.rows, self.points, self.nominal = rows, by_feature(rows), nominal
        self.class_of, self.classes, self.rng = class_of, classes, rng
        self.cluster_of = np.full(len(rows), -1)

    def fit(self, clusters: int, rounds: int) -> "Clustering":
        """`rounds` bounds both the moves of the centres and the sweeps between them."""
        self.centres = self.rows[self._seeds(clusters)]
        # The last column is the number of labelled members.
        counts = np.zeros((len(self.centres), self.classes + 1), np.int64)
        state = self.class_of, self.cluster_of, counts, entropy_table(len(self.rows))
        order = np.arange(len(self.rows))
        self.distances = _measure(self.points, self.nominal, self.centres)
        for _ in range(rounds):
            sweeps = 0
            while sweeps < rounds and _sweep(self.rng, order, self.distances, *state):
                sweeps += 1
            if sweeps == 0:
                break
            _move_centres(self.rows, self.cluster_of, self.centres)
            for feature in np.flatnonzero(self.nominal).tolist():
                self._take_modes(feature)
            self.distances = _measure(self.points, self.nominal, self.centres)
        self.class_counts = counts[:, :-1]
        self.sizes = np.bincount(self.cluster_of, minlength=len(self.centres))
        self.own_distances = self.distances[self.cluster_of, np.arange(len(self.rows))]
        return self

    def _take_modes(self, feature: int) -> None:
        """A centre takes its members' commonest category (k-prototypes), at a tie the earliest."""
        values = self.rows[:, feature]
        pairs = np.unique(values, return_inverse=True)[1] * len(self.centres) + self.cluster_of
        _, first_rows, counts = np.unique(pairs, return_index=True, return_counts=True)
        commonest_first = first_rows[np.lexsort((first_rows, -counts))]
        clusters, best = np.unique(self.cluster_of[commonest_first], return_index=True)
        self.centres[clusters, feature] = values[commonest_first[best]]

    def _seeds(self, clusters: int) -> Ints:
        """Each class gets its share, at least one. The unlabelled, or else the rarest, the rest."""
        clusters = max(clusters, self.classes)
        sizes = np.bincount(self.class_of + 1, minlength=self.classes + 1)
        quotas = np.r_[0, np.maximum(1, clusters * sizes[1:] // len(self.rows))].astype(int)
        quotas[0 if sizes[0] else 1 + sizes[1:].argmin()] += max(0, clusters - quotas.sum())
        groups = (np.flatnonzero(self.class_of == label) for label in range(-1, self.classes))
        return np.concatenate([
            _farthest_first(self.rows, self.points, self.nominal, members, count, self.rng)
            for members, count in zip(groups, np.minimum(quotas, sizes))
        ])  # fmt: skip


@kernel("i8[::1](f8[:, ::1], f8[:, ::1], b1[::1], i8[::1], i8, u8[::1])")
def _farthest_first(
    rows: Floats, points: Floats, nominal: Flags, members: Ints, count: int, rng: Rng
) -> Ints:
    seeds, squares = np.empty(count, np.int64), np.empty(len(rows))
    gaps = np.full(len(members), np.inf)
    chosen = below(rng, len(members)) if count else 0
    for seed in range(count):
        seeds[seed] = members[chosen]
        squared_distances(points, nominal, rows[seeds[seed]], squares)
        chosen = 0
        for i in range(len(members)):
            gaps[i] = min(gaps[i], squares[members[i]])
            chosen = i if gaps[i] > gaps[chosen] else chosen
    return seeds


@kernel("f8[:, ::1](f8[:, ::1], b1[::1], f8[:, ::1])")
def _measure(points: Floats, nominal: Flags, centres: Floats) -> Floats:
    squares = np.empty((len(centres), points.shape[1]))
    for cluster in range(len(centres)):
        squared_distances(points, nominal, centres[cluster], squares[cluster])
    return np.sqrt(squares)


@helper
def _cost(distance: float, own: int, cluster: int, counts: Ints, table: Floats) -> float:
    labelled = counts[cluster, -1]
    others = 0 if own < 0 else labelled - counts[cluster, own]
    if others == 0:
        return distance
    total = table[labelled + 1]
    for label in range(counts.shape[1] - 1):
        total -= table[counts[cluster, label] + (label == own)]
    return distance * (1 + total / (labelled + 1) * others)


@kernel("b1(u8[::1], i8[::1], f8[:, ::1], i8[::1], i8[::1], i8[:, ::1], f8[::1])")
def _sweep(
    rng: Rng, order: Ints, distances: Floats, class_of: Ints, cluster_of: Ints, counts: Ints,
    table: Floats,
) -> bool:  # fmt: skip
    """Visits the points in random order; true if any moved."""
    shuffle(rng, order, len(order))
    moved = False
    for point in order:
        old, own = cluster_of[point], class_of[point]
        if old >= 0 and own >= 0:
            counts[old, own] -= 1
            counts[old, -1] -= 1
        best = max(0, old)
        least = _cost(distances[best, point], own, best, counts, table)
        for cluster in range(len(distances)):
            if distances[cluster, point] < least:  # A cost is never below the distance.
                cost = _cost(distances[cluster, point], own, cluster, counts, table)
                if cost < least:
                    best, least = cluster, cost
        cluster_of[point] = best
        if own >= 0:
            counts[best, own] += 1
            counts[best, -1] += 1
        moved |= best != old
    return moved


@kernel("void(f8[:, ::1], i8[::1], f8[:, ::1])")
def _move_centres(rows: Floats, cluster_of: Ints, centres: Floats) -> None:
    sums, sizes = np.zeros_like(centres), np.zeros(len(centres))
    for point, cluster in enumerate(cluster_of):
        sizes[cluster] += 1
        for feature in range(rows.shape[1]):
            sums[cluster, feature] += rows[point, feature]
    for cluster in np.flatnonzero(sizes):
        for feature in range(rows.shape[1]):
            centres[cluster, feature] = sums[cluster, feature] / sizes[cluster]
