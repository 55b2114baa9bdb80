"""The sums from which every metric follows. Tallies of different rows add up.

A tally's axes are the sum, the outcome, the half and the bin. An outcome is a class or a kind of
loss. A class's second half holds the rows for which it was predicted, and its bins go by its score.
"""

from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats, Ints

SUMS = 6
ROWS, EXPECTED, LABELLED, EXPECTED_OF_LABELLED, ACTUAL, SQUARES = range(SUMS)
CELLS = (-3, -2, -1)
STRATA = 16
"""The ranges of the score within which labels count as chosen at random. It divides the bins."""


class Outputs(NamedTuple):
    """What a model logged. Classes are codes from 0, and whatever is unknown is NaN."""

    predictions: Floats
    labels: Floats
    scores: Floats | None = None
    """A column for each class."""
    features: Floats | None = None
    """What a regressor's errors are learnt from."""

    def of(self, chosen: Ints) -> "Outputs":
        return Outputs._make(each if each is None else each[chosen] for each in self)


def summed(cells: Ints, size: int, expected: Floats, actual: Floats) -> Floats:
    """Gives the sums of one outcome for each of `size` cells."""
    known = np.flatnonzero(~np.isnan(actual))
    labelled = (None, expected[known], actual[known], actual[known] ** 2)
    return np.array(
        [np.bincount(cells, each, size) for each in (None, expected)]
        + [np.bincount(cells[known], each, size) for each in labelled],
        float,
    )


def bin_edges(values: Floats, bins: int) -> Floats:
    """Half of the edges are quantiles, and half are evenly spread, to part the rare values too."""
    shares = np.linspace(0, 1, bins // 2 + 1)
    even = np.linspace(values.min(), values.max(), bins // 2 + 2)
    return np.sort(np.r_[np.quantile(values, shares[1:-1]), even[1:-1]])
