"""A random forest of shallow trees on binned features, kept as its leaves."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.rng import Rng, resamples, subsets

DEPTH = 4
MOST_BINS = 64


class Condition(NamedTuple):
    """The bins of one feature that lead to a leaf, and the share of the rows that they pass."""

    low: int = 0
    high: int = MOST_BINS
    share: float = 1.0


class Leaf(NamedTuple):
    path: dict[int, Condition]
    values: Floats
    """What it adds to the forest's probability of each class."""


def grow_forest(bins: Ints, classes: Ints, trees: int, rng: Rng) -> list[Leaf]:
    """Grows each tree on a bootstrap sample, trying √features at each node, as Breiman does."""
    width, class_count = bins.shape[1], int(classes.max()) + 1

    def grow(rows: Ints, path: dict[int, Condition], depth: int) -> Iterator[Leaf]:
        counts, feature, cut = np.bincount(classes[rows], minlength=class_count), -1, 0
        if depth < DEPTH and counts.max() < len(rows):
            tried = subsets(rng, 1, width, math.isqrt(width))[0]
            feature, cut = _best_split(bins, classes, rows, tried, counts)
        if feature < 0:
            yield Leaf(path, counts / len(rows) / trees)
            return
        low, high, share = path.get(feature, Condition())
        left = bins[rows, feature] <= cut
        for side, bounds in (rows[left], (low, cut)), (rows[~left], (cut + 1, high)):
            condition = Condition(*bounds, share * len(side) / len(rows))
            yield from grow(side, path | {feature: condition}, depth + 1)

    samples = (resamples(rng, 1, len(bins), len(bins))[0] for _ in range(trees))
    return [leaf for sample in samples for leaf in grow(sample, {}, 0)]


@kernel("UniTuple(i8, 2)(i8[:, ::1], i8[::1], i8[::1], i8[::1], i8[::1])")
def _best_split(
    bins: Ints, classes: Ints, rows: Ints, tried: Ints, totals: Ints
) -> tuple[int, int]:
    """Gives the first feature and bin that leave the least Gini impurity; -1 if none splits."""
    best, best_purity = (-1, 0), 0.0
    for feature in tried:
        counts, left = np.zeros((MOST_BINS, len(totals)), np.int64), np.zeros_like(totals)
        for row in rows:
            counts[bins[row, feature], classes[row]] += 1
        for cut in range(MOST_BINS):
            size = left_squares = right_squares = 0
            for label in range(len(totals)):
                left[label] += counts[cut, label]
                size += left[label]
                left_squares += left[label] ** 2
                right_squares += (totals[label] - left[label]) ** 2
            if 0 < size < len(rows):
                purity = left_squares / size + right_squares / (len(rows) - size)
                if purity > best_purity:
                    best, best_purity = (feature, cut), purity
    return best
