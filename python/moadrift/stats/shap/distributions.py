"""The distribution of SHAP values that is observed, and the one that the features lead to expect.

Each is cumulative, over the bins of SHAP values, for each watched feature and each class.
"""

import math

import numpy as np
from numpy import uint64

from moadrift.core.contract import Flags, Floats, Ints
from moadrift.stats.compiling import helper, kernel

SHAP_BINS = 50
IMPORTANCE = 0.99  # of the mean absolute SHAP value, which the watched features make up
LEAST_LIMIT = 1e-4


class Distributions:
    """Fades both distributions, and measures the Wasserstein distance between them.

    Args:
        bins: The reference's bins, by row and feature.
        shap: Its SHAP values, by row, feature and class.
        bin_count: The bins that a feature can have.
        least_rows: A feature's bin with fewer rows of the reference leads to expect nothing new.
    """

    def __init__(self, bins: Ints, shap: Floats, bin_count: int, least_rows: int) -> None:
        importance = np.abs(shap).sum(axis=(0, 2))
        order = np.argsort(-importance, kind="stable")
        before = importance[order].cumsum() - importance[order]
        self.watched = np.sort(order[before <= IMPORTANCE * importance.sum()])
        self.low, self.high = float(shap.min()), float(shap.max())
        self.step = (self.high - self.low) / (SHAP_BINS - 2)
        shape = len(self.watched), shap.shape[2]
        counts = np.zeros((*shape, bin_count, SHAP_BINS))
        places = *np.indices(shape), bins[:, self.watched, None], self._shap_bins(shap)
        np.add.at(counts, places, 1)
        counts = counts.cumsum(axis=-1)
        self.sizes = counts[:, 0, :, -1].copy()
        self.known = self.sizes >= least_rows
        overall = counts.sum(axis=2) / len(bins)
        self.given = np.where(
            self.known[:, None, :, None],
            counts / np.maximum(1, counts[..., -1:]),
            overall[:, :, None],
        )
        self.observed, self.expected = overall, overall.copy()
        self.distances, self.means, self.squares = np.zeros((3, *shape))
        self.rows, self.limit = 0, math.inf

    def resampled(self, bins: Ints, shap: Floats, picks: Ints) -> Floats:
        """Gives the largest distance of each line of the reference's row numbers."""
        own = np.ascontiguousarray(bins[:, self.watched])
        return self.step * _resampled(own, self._shap_bins(shap), self.given, self.sizes, picks)

    def follow(
        self, bins: Ints, shap: Floats, fading: float, stride: int, sensitivity: float, blind: int
    ) -> int:
        """Adds rows until a distance passes the limit; returns that row's index, or -1.

        With a `sensitivity`, the rule is the paper's: the first rows weigh alike, and after `blind`
        of them the limit follows the earlier distances.
        """
        index, self.limit = _follow(
            bins, self._shap_bins(shap), self.watched, self.given, self.known, self.observed,
            self.expected, self.distances, self.means, self.squares, self.rows, self.limit,
            self.step, fading, stride, sensitivity, blind,
        )  # fmt: skip
        self.rows += index + 1 if index >= 0 else len(bins)
        return index

    def _shap_bins(self, shap: Floats) -> Ints:
        return _shap_bins(shap, self.watched, self.low, self.high)


@kernel("i8[:, :, ::1](f8[:, :, ::1], i8[::1], f8, f8)")
def _shap_bins(shap: Floats, watched: Ints, low: float, high: float) -> Ints:
    """Equal bins over the reference's range, and one on each side."""
    bins = np.empty((len(shap), len(watched), shap.shape[2]), np.int64)
    for row, feature, label in np.ndindex(bins.shape):
        value = shap[row, watched[feature], label]
        inner = min(SHAP_BINS - 2, 1 + int((value - low) * (SHAP_BINS - 2) / (high - low)))
        bins[row, feature, label] = 0 if value < low else SHAP_BINS - 1 if value > high else inner
    return bins


@helper
def _mean_gap(observed: Floats, expected: Floats) -> float:
    total = 0.0
    for bin in range(SHAP_BINS):
        total += abs(observed[bin] - expected[bin])
    return total / SHAP_BINS


@kernel(
    "Tuple((i8, f8))(i8[:, ::1], i8[:, :, ::1], i8[::1], f8[:, :, :, ::1], b1[:, ::1],"
    " f8[:, :, ::1], f8[:, :, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], i8, f8, f8, f8, i8, f8, i8)"
)
def _follow(
    bins: Ints, shap_bins: Ints, watched: Ints, given: Floats, known: Flags, observed: Floats,
    expected: Floats, distances: Floats, means: Floats, squares: Floats, rows: int, limit: float,
    step: float, fading: float, stride: int, sensitivity: float, blind: int,
) -> tuple[int, float]:  # fmt: skip
    for row in range(len(bins)):
        rows += 1
        weight = max(fading, 1 / rows) if sensitivity else fading
        for feature, label in np.ndindex(distances.shape):
            own, first = uint64(bins[row, watched[feature]]), shap_bins[row, feature, label]
            for bin in range(SHAP_BINS):
                observed[feature, label, bin] += weight * (
                    (bin >= first) - observed[feature, label, bin]
                )
            if known[feature, own]:
                for bin in range(SHAP_BINS):
                    gap = given[feature, label, own, bin] - expected[feature, label, bin]
                    expected[feature, label, bin] += weight * gap
        if rows % stride:
            continue
        tests, largest, highest = rows // stride, 0.0, LEAST_LIMIT
        for pair in np.ndindex(distances.shape):
            spread = math.sqrt(squares[pair] / max(1, tests - 1))
            highest = max(highest, float(means[pair]) + sensitivity * spread)
            distance: float = step * _mean_gap(observed[pair], expected[pair])
            distances[pair] = distance
            largest, offset = max(largest, distance), distance - means[pair]
            means[pair] += offset / tests
            squares[pair] += offset * (distance - means[pair])
        if sensitivity and rows > blind and tests > 1:
            limit = highest
        if largest > limit:
            return row, limit
    return -1, limit


@kernel("f8[::1](i8[:, ::1], i8[:, :, ::1], f8[:, :, :, ::1], f8[:, ::1], i8[:, ::1])")
def _resampled(bins: Ints, shap_bins: Ints, given: Floats, sizes: Floats, picks: Ints) -> Floats:
    """A row is nearer to a bin's distribution that it is part of, so it weighs a little more."""
    largest = np.zeros(len(picks))
    for feature, label in np.ndindex(given.shape[:2]):
        for round in range(len(picks)):
            observed, expected, loads = (
                np.zeros(SHAP_BINS),
                np.zeros(SHAP_BINS),
                np.zeros(sizes.shape[1]),
            )
            for row in picks[round]:
                own = bins[row, feature]
                weight = 1 + 1 / sizes[feature, own]
                observed[shap_bins[row, feature, label]] += weight
                loads[own] += weight
            for own in range(len(loads)):
                for bin in range(SHAP_BINS):
                    expected[bin] += loads[own] * given[feature, label, own, bin]
            largest[round] = max(largest[round], _mean_gap(observed.cumsum(), expected))
    return largest / picks.shape[1]
