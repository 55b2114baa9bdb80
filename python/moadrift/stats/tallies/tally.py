"""What a set of coded rows adds up to, for each column of codes.

With `cells`, a code is a cell's number and a tally counts each cell. With none, a code is a score,
and a tally is the scores' sum and count.
"""

import numpy as np
from numba import int64, uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.order import count_below


def shares(tallies: Floats) -> Floats:
    return tallies / tallies.sum(axis=-1, keepdims=True)


def means(tallies: Floats) -> Floats:
    return tallies[..., 0] / tallies[..., 1]


@kernel("f8[:, ::1](f8[:, ::1], i8)")
def equal_bins(scaled: Floats, bins: int) -> Floats:
    """Bins of equal width from -0.5 to 0.5. The outer two are open."""
    codes = np.empty_like(scaled)
    for row in range(len(scaled)):
        for column in range(scaled.shape[1]):
            code = np.floor((scaled[row, column] + 0.5) * bins)
            codes[row, column] = min(max(code, 0.0), bins - 1.0)
    return codes


@kernel("f8[:, ::1](f8[:, ::1], f8[::1])")
def bins_between(rows: Floats, cuts: Floats) -> Floats:
    """How many of the sorted cuts lie below each value."""
    codes = np.empty_like(rows)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            codes[row, column] = count_below(cuts, rows[row, column])
    return codes


@helper
def _add(tallies: Floats, at: int, codes: Floats, row: int, cells: int, sign: float) -> None:
    for column in range(codes.shape[1]):
        if cells:
            tallies[at, column, uint64(int64(codes[row, column]))] += sign
        else:
            tallies[at, column, 0] += sign * codes[row, column]
            tallies[at, column, 1] += sign


@kernel("f8[:, :, ::1](f8[:, ::1], i8, i8[:, ::1])")
def of_picks(codes: Floats, cells: int, picks: Ints) -> Floats:
    """One tally for each line of row numbers."""
    tallies = np.zeros((len(picks), codes.shape[1], cells if cells else 2))
    for at in range(len(picks)):
        for i in range(picks.shape[1]):
            _add(tallies, at, codes, uint64(picks[at, i]), cells, 1.0)
    return tallies


@kernel("f8[:, :, ::1](f8[:, ::1], i8, i8, i8, i8)")
def of_windows(codes: Floats, cells: int, window: int, stride: int, count: int) -> Floats:
    """The tallies of `count` windows, `stride` rows apart, of which the last ends the codes."""
    tallies = np.zeros((count, codes.shape[1], cells if cells else 2))
    for at in range(count):
        end = len(codes) - (count - 1 - at) * stride
        slides = at > 0 and 2 * stride < window
        if slides:
            for column in range(tallies.shape[1]):
                for cell in range(tallies.shape[2]):
                    tallies[at, column, cell] = tallies[at - 1, column, cell]
            for row in range(end - stride - window, end - window):
                _add(tallies, at, codes, uint64(row), cells, -1.0)
        for row in range(end - (stride if slides else window), end):
            _add(tallies, at, codes, uint64(row), cells, 1.0)
    return tallies


@kernel("f8[:, ::1](f8[:, :, ::1], f8[:, :, ::1])")
def divergences(first: Floats, second: Floats) -> Floats:
    """Kullback and Leibler's, of each pair and column, with half a row added to each cell."""
    pairs, columns, cells = second.shape
    found = np.zeros((pairs, columns))
    for pair in range(pairs):
        for column in range(columns):
            one, other = first[min(pair, len(first) - 1), column], second[pair, column]
            ones, others = one.sum() + cells / 2, other.sum() + cells / 2
            for cell in range(cells):
                p, q = (one[cell] + 0.5) / ones, (other[cell] + 0.5) / others
                found[pair, column] += p * np.log(p / q)
    return found
