"""Chooses the pairs of features whose relation is watched, and scores them."""

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.multiscale.kinds import UNIT

# All pairs are watched up to this many. Beyond that, each feature meets its next few neighbours.
MOST_PAIRS = 150
LEAST_NEIGHBOURS = 2
# A feature's closest partner is sought this far on either side, which keeps the cost linear.
REACH = 64
LEAST_CORRELATION = 0.6
MOST_CORRELATION = 0.99
# Clipped factors give products with light tails.
CLIP = 1.3 * UNIT
PRODUCT_SCALE = 1.5 / UNIT


class Relations:
    """Holds pairs of places among the numeric features.

    A residual is a level less its regression on that of the most correlated feature, so it shows a
    shift that the feature's cycles hide. The mean of a product follows the pair's correlation.
    """

    def __init__(self, levels: Floats) -> None:
        count = levels.shape[1]
        lines = standardised(levels)
        correlations, partners = _closest_partners(lines)
        close = np.flatnonzero(np.abs(correlations) > LEAST_CORRELATION)
        self.residuals = np.array([close, partners[close]])
        self.slopes = np.clip(correlations[close], -MOST_CORRELATION, MOST_CORRELATION)

        neighbours = min(count // 2, max(LEAST_NEIGHBOURS, MOST_PAIRS // max(1, count)))
        pairs = [(i, (i + step) % count) for step in range(1, neighbours + 1) for i in range(count)]
        distinct = sorted({(min(pair), max(pair)) for pair in [*pairs, *self.residuals.T.tolist()]})
        self.products = np.array(distinct, np.int64).reshape(-1, 2).T.copy()
        self.correlations = np.einsum("ij,ij->i", *lines[self.products])


def standardised(scores: Floats) -> Floats:
    """Gives one line for each score, of mean 0 and length 1; all 0 for a constant score."""
    lines = (scores - scores.mean(axis=0)).T.copy()
    lengths = np.sqrt((lines * lines).sum(axis=1, keepdims=True))
    return lines / np.where(lengths > 1e-9, lengths, np.inf)


def _closest_partners(lines: Floats) -> tuple[Floats, Ints]:
    count = len(lines)
    best, partners = np.zeros(count), np.zeros(count, np.int64)
    for step in range(1, min(REACH, count - 1) + 1):
        correlations = np.einsum("ij,ij->i", lines[:-step], lines[step:])
        lower = np.arange(count - step)
        for own, other in ((lower, lower + step), (lower + step, lower)):
            # The margin keeps rounding from deciding between copies of a feature.
            closer = np.abs(correlations) > np.abs(best[own]) + 1e-9
            best[own[closer]], partners[own[closer]] = correlations[closer], other[closer]
    return best, partners


@kernel("void(i8[:, ::1], f8[::1], i8[:, ::1], i8, f8[:, ::1])")
def score_relations(
    residuals: Ints, slopes: Floats, products: Ints, first: int, scores: Floats
) -> None:
    """Writes the residuals and then the products from `first` on, given the level scores."""
    scales = 1 / np.sqrt(1 - slopes * slopes)
    clipped = np.empty(first // 2)
    for row in range(len(scores)):
        for i in range(len(slopes)):
            own, other = scores[row, uint64(residuals[0, i])], scores[row, uint64(residuals[1, i])]
            residual = scales[i] * (own - slopes[i] * other)
            scores[row, uint64(first + i)] = min(1, max(-1, residual))
        for place in range(len(clipped)):
            clipped[place] = min(CLIP, max(-CLIP, scores[row, place]))
        for i in range(products.shape[1]):
            product = clipped[uint64(products[0, i])] * clipped[uint64(products[1, i])]
            scores[row, uint64(first + len(slopes) + i)] = PRODUCT_SCALE * product
