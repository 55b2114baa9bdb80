"""Bins for nominal features that depend on neither the codes' values nor their order."""

from collections.abc import Callable, Sequence

import numpy as np

from moadrift.core.contract import Floats

MOST_BINS = 16
MOST_INDICATORS = 100


class Categories:
    """Replaces the codes of nominal features by the numbers of bins, fitted on a reference.

    Categories are ranked by their count in the reference, and ties by their first row there. They
    are dealt into `most` bins in turn, so the commonest are kept apart and rare ones are pooled
    evenly. Categories that the reference lacks share one more bin, `unseen[feature]`. Missing
    values stay missing.

    >>> categories = Categories(np.array([[7.0], [3], [3], [9]]), nominal=[True])
    >>> categories.of(np.array([[3.0], [7], [9], [5], [np.nan]])).ravel().tolist()
    [0.0, 1.0, 2.0, 3.0, nan]
    """

    def __init__(self, reference: Floats, nominal: Sequence[bool], most: int = MOST_BINS) -> None:
        self.features = np.flatnonzero(nominal)
        self.unseen = np.zeros(reference.shape[1], np.int64)
        self.codes, self.bins, self.reference_bins = [], [], []
        for feature in self.features:
            column = reference[:, feature]
            codes, first_rows, counts = np.unique(
                column[np.isfinite(column)], return_index=True, return_counts=True
            )
            ranks = np.argsort(np.lexsort((first_rows, -counts)))
            unseen = self.unseen[feature] = min(most, len(codes))
            # A last code above all others saves a check of the bounds.
            self.codes.append(np.append(codes, np.inf))
            self.bins.append(np.append(ranks % most, unseen))
            self.reference_bins.append(np.where(np.append(counts, 1) > 1, self.bins[-1], unseen))

    def of(self, rows: Floats, in_reference: bool = False) -> Floats:
        """The rows with bins in place of codes.

        For rows `in_reference`, a category that occurs there once counts as unseen. That gives them
        the share of unseen categories that new rows would have (the Good-Turing estimate).
        """
        if len(self.features) == 0:
            return rows
        binned = rows.copy()
        tables = self.reference_bins if in_reference else self.bins
        for feature, codes, bins in zip(self.features, self.codes, tables):
            column = rows[:, feature]
            places = codes[:-1].searchsorted(column)
            found = np.where(codes[places] == column, bins[places], bins[-1])
            binned[:, feature] = np.where(np.isfinite(column), found, np.nan)
        return binned

    def ranks(self, rows: Floats) -> Floats:
        """As `of`, for a model, which may refuse a new category: that passes for the last bin."""
        ranked, rarest = self.of(rows), np.maximum(0, self.unseen[self.features] - 1)
        ranked[:, self.features] = np.minimum(ranked[:, self.features], rarest)
        return ranked


def category_coding(
    form: str, nominal: Sequence[bool], training: Floats
) -> Callable[[Floats], Floats]:
    """Returns what shows rows to a model, with categories as `ranks` by count or as `indicators`.

    Only the commonest categories of the training rows have an indicator.

    >>> rows = np.array([[7.0, 0.5], [3, 1.5], [3, 2.5]])
    >>> category_coding("indicators", [True, False], rows)(rows).tolist()
    [[0.5, 0.0, 1.0], [1.5, 1.0, 0.0], [2.5, 1.0, 0.0]]
    """
    ranks = Categories(training, nominal, most=len(training))

    def indicators(rows: Floats) -> Floats:
        ranked = ranks.of(rows)
        flags = [
            ranked[:, [feature]] == np.arange(min(ranks.unseen[feature], MOST_INDICATORS))
            for feature in ranks.features
        ]
        return np.hstack([np.delete(rows, ranks.features, axis=1), *flags])

    return ranks.ranks if form == "ranks" else indicators
