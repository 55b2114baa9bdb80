"""QuantTree (Boracchi et al., ICML 2018): bins whose null shares do not depend on the data."""

import math
from itertools import pairwise

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.rng import Rng, below, uniform

SIGN, VALUE, KEY = range(3)
FAR = 1e300


def bin_edges(size: int, bins: int) -> Ints:
    """Shares out `size` rows evenly, and one more to the last bin, which is not cut at a row.

    Each bin's expected share is its part of these.

    >>> bin_edges(10, bins=4).tolist()
    [0, 2, 5, 7, 11]
    """
    return np.append(np.arange(bins) * size // bins, size + 1)


class QuantTree:
    """Cuts each bin from a random end of a random feature, among the rows that are still left.

    Every row draws a key that orders equal values, so ties leave the shares as they are.

    >>> from moadrift.stats.rng import seeded
    >>> rows = np.arange(12.0).reshape(6, 2)
    >>> np.bincount(QuantTree(rows, 3, seeded(0)).bins_of(rows + 0.5, seeded(1))).tolist()
    [2, 2, 2]
    """

    def __init__(self, reference: Floats, bins: int, rng: Rng) -> None:
        keys = _keys(rng, len(reference))
        self.features, self.cuts = np.empty(bins - 1, np.int64), np.empty((bins - 1, 3))
        left = np.arange(len(reference))
        for cut, (first, last) in enumerate(pairwise(bin_edges(len(reference), bins)[:-1])):
            feature, sign = below(rng, reference.shape[1]), 1 - 2 * below(rng, 2)
            values, size = _column(reference, left, feature, sign), last - first
            value = np.partition(values, size - 1)[size - 1]
            taken, tied = values < value, np.flatnonzero(values == value)
            tied = tied[keys[left[tied]].argsort()[: size - np.count_nonzero(taken)]]
            self.features[cut], self.cuts[cut] = feature, (sign, value, keys[left[tied[-1]]])
            taken[tied] = True
            left = left[~taken]

    def bins_of(self, rows: Floats, rng: Rng) -> Ints:
        return _bins_of(rows, self.features, self.cuts, rng)


@helper
def _signed(sign: float, value: float) -> float:
    """Missing values rank above all others. The twin's selection needs them finite."""
    return sign * (2 * FAR if math.isnan(value) else min(FAR, max(-FAR, value)))


@kernel("f8[::1](f8[:, :], i8[::1], i8, i8)")
def _column(rows: Floats, chosen: Ints, feature: int, sign: int) -> Floats:
    values = np.empty(len(chosen))
    for place, row in enumerate(chosen):
        values[place] = _signed(sign, rows[row, feature])
    return values


@kernel("f8[::1](u8[::1], i8)")
def _keys(rng: Rng, count: int) -> Floats:
    keys = np.empty(count)
    for row in range(count):
        keys[row] = uniform(rng)
    return keys


@kernel("i8[::1](f8[:, :], i8[::1], f8[:, ::1], u8[::1])")
def _bins_of(rows: Floats, features: Ints, cuts: Floats, rng: Rng) -> Ints:
    bins = np.empty(len(rows), np.int64)
    for row in range(len(rows)):
        key, cut = uniform(rng), 0
        while cut < len(features):
            value = _signed(cuts[cut, SIGN], rows[row, features[cut]])
            if value < cuts[cut, VALUE] or (value == cuts[cut, VALUE] and key <= cuts[cut, KEY]):
                break
            cut += 1
        bins[row] = cut
    return bins
