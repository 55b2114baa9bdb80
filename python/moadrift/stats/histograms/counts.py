"""Bins rows, and counts them: one histogram for each column of bin indices."""

import numpy as np
from numpy import int64, uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import count_below


def shares(histograms: Floats) -> Floats:
    """Turns counts into proportions."""
    return histograms / histograms.sum(axis=-1, keepdims=True)


@kernel("f8[:, ::1](f8[:, ::1], i8)")
def equal_bins(scaled: Floats, bins: int) -> Floats:
    """Puts values in bins of equal width from -0.5 to 0.5. The outer two are open."""
    codes = np.empty_like(scaled)
    for row in range(len(scaled)):
        for column in range(scaled.shape[1]):
            code = np.floor((scaled[row, column] + 0.5) * bins)
            codes[row, column] = min(max(code, 0.0), bins - 1.0)
    return codes


@kernel("f8[:, ::1](f8[:, ::1], f8[::1])")
def bins_between(rows: Floats, cuts: Floats) -> Floats:
    """Counts the sorted cuts that lie below each value."""
    codes = np.empty_like(rows)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            codes[row, column] = count_below(cuts, rows[row, column])
    return codes


@helper
def _add(histograms: Floats, at: int, codes: Floats, row: int, weight: float) -> None:
    for column in range(codes.shape[1]):
        histograms[at, column, uint64(int64(codes[row, column]))] += weight


@kernel("f8[:, :, ::1](f8[:, ::1], i8, i8[:, ::1])")
def of_picks(codes: Floats, bins: int, picks: Ints) -> Floats:
    """Counts each line of row numbers."""
    histograms = np.zeros((len(picks), codes.shape[1], bins))
    for at in range(len(picks)):
        for i in range(picks.shape[1]):
            _add(histograms, at, codes, uint64(picks[at, i]), 1.0)
    return histograms


@kernel("f8[:, :, ::1](f8[:, ::1], i8, i8, i8, i8)")
def of_windows(codes: Floats, bins: int, window: int, stride: int, count: int) -> Floats:
    """Counts `count` windows, `stride` rows apart, of which the last ends the codes."""
    histograms = np.zeros((count, codes.shape[1], bins))
    for at in range(count):
        end = len(codes) - (count - 1 - at) * stride
        slides = at > 0 and 2 * stride < window
        if slides:
            for column in range(codes.shape[1]):
                for index in range(bins):
                    histograms[at, column, index] = histograms[at - 1, column, index]
            for row in range(end - stride - window, end - window):
                _add(histograms, at, codes, uint64(row), -1.0)
        for row in range(end - (stride if slides else window), end):
            _add(histograms, at, codes, uint64(row), 1.0)
    return histograms


@kernel("f8[:, :, ::1](f8[:, ::1], i8, i8, i8)")
def sums_of_windows(scores: Floats, window: int, stride: int, count: int) -> Floats:
    """Gives the sum and the count of one column of scores, in the same windows."""
    cumulative = np.zeros(len(scores) + 1)
    for row in range(len(scores)):
        cumulative[row + 1] = cumulative[row] + scores[row, 0]
    sums = np.full((count, 1, 2), float(window))
    for at in range(count):
        end = len(scores) - (count - 1 - at) * stride
        sums[at, 0, 0] = cumulative[end] - cumulative[end - window]
    return sums


@kernel("f8[:, ::1](f8[:, :, ::1], f8[:, :, ::1])")
def divergences(first: Floats, second: Floats) -> Floats:
    """Gives the KL divergence of each pair and column, with half a row added to each bin."""
    pairs, (_, columns, bins) = max(len(first), len(second)), second.shape
    found = np.zeros((pairs, columns))
    for pair in range(pairs):
        for column in range(columns):
            one = first[min(pair, len(first) - 1), column]
            other = second[min(pair, len(second) - 1), column]
            ones, others = one.sum() + bins / 2, other.sum() + bins / 2
            for index in range(bins):
                p, q = (one[index] + 0.5) / ones, (other[index] + 0.5) / others
                found[pair, column] += p * np.log(p / q)
    return found
