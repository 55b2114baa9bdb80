"""Counts each column's values in bins that the reference fixes, and compares such counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moadrift.core.contract import Floats, Ints

Counts = NDArray[np.int32]
EDGES = 31
# A number's first and last bins lie outside the reference's range. A category's first bin holds
# those that the reference lacks, and its second those too rare for a bin of their own.
BINS = EDGES + 2
UNSEEN, RARE, ABOVE, MISSING = 0, 1, EDGES, EDGES + 1
CHUNK_VALUES = 1 << 19


class Differences(NamedTuple):
    """Shares of the rows, each with a value for every group and column."""

    distance: Floats
    """Kolmogorov's for numbers, and the total variation for categories, among values present."""
    missing: Floats
    unseen: Floats
    """Categories that the reference lacks, and numbers outside its range."""


class Histograms:
    """The bins of each column: quantiles of the reference, or its commonest categories."""

    def __init__(self, reference: Floats, nominal: Sequence[bool]) -> None:
        self.nominal = np.array(nominal, bool)
        self.edges = np.full((len(nominal), EDGES), np.inf)
        lookups = [np.zeros(0, np.int64)] * len(nominal)
        for column, values in enumerate(reference.T):
            values = np.sort(values[np.isfinite(values)])
            if not len(values):
                continue
            if nominal[column]:
                lookups[column] = _category_bins(np.bincount(values.astype(np.int64)))
            else:
                self.edges[column] = _number_edges(values)
        self.lookup = np.concatenate(lookups)
        self.starts = np.cumsum([0, *map(len, lookups)])

    def add(self, counts: Counts, rows: Floats, groups: Ints) -> None:
        """Adds each row to its group's counts, whose axes are the column and the bin."""
        width = len(self.nominal)
        step, firsts = 1 + CHUNK_VALUES // width, BINS * np.arange(width)[:, None]
        for at in range(0, len(rows), step):
            places = self._bins(rows[at : at + step].T.copy()) + firsts
            places += width * BINS * groups[at : at + step]
            np.add.at(counts.reshape(-1), places.ravel(), np.int32(1))

    def _bins(self, columns: Floats) -> NDArray[np.uint8]:
        bins = np.zeros(columns.shape, np.uint8)
        for edges in self.edges.T:  # several times as fast as a binary search
            bins += (edges[:, None] < columns).view(np.uint8)
        codes, starts = columns[self.nominal], self.starts[:-1][self.nominal, None]
        known = codes < np.diff(self.starts)[self.nominal, None]
        places = np.where(known, starts + codes, -1).astype(np.int64)
        bins[self.nominal] = np.append(self.lookup, UNSEEN)[places]
        bins[np.isnan(columns)] = MISSING
        return bins

    def compare(self, counts: Counts, reference: Counts) -> Differences:
        with np.errstate(invalid="ignore"):
            now, before = (
                each[..., :MISSING] / each[..., :MISSING].sum(axis=-1, keepdims=True)
                for each in (counts, reference)
            )
            gaps, rows = now - before, counts.sum(axis=-1)
            distance = np.where(
                self.nominal,
                np.abs(gaps).sum(axis=-1) / 2,
                np.abs(gaps.cumsum(axis=-1)).max(axis=-1),
            )
            unseen = counts[..., UNSEEN] + counts[..., ABOVE] * ~self.nominal
            return Differences(distance, counts[..., MISSING] / rows, unseen / rows)


def _number_edges(ordered: Floats) -> Floats:
    """A bin ends at its edge. Few distinct values each get a bin, and so do the gaps between."""
    distinct = np.unique(ordered)
    if 2 * len(distinct) < EDGES:
        edges = np.c_[np.nextafter(distinct, -np.inf), distinct].ravel()
        return np.pad(edges, (0, EDGES - len(edges)), "edge")
    edges = ordered[np.linspace(0, len(ordered) - 1, EDGES).astype(int)]
    # A value that fills several bins, as zero often does, is parted from those below it.
    first_of_run = np.r_[True, (edges[1:-1] == edges[2:]) & (edges[1:-1] > edges[:-2]), False]
    return np.where(first_of_run, np.nextafter(edges, -np.inf), edges)


def _category_bins(counts: Ints) -> Ints:
    bins = np.where(counts > 0, RARE, UNSEEN)
    # Categories of equal count are treated alike, so that nothing depends on their codes.
    least = np.sort(np.r_[counts, np.zeros(EDGES, int)])[-EDGES]
    common = np.flatnonzero(counts > least)
    bins[common] = RARE + 1 + np.arange(len(common))
    return bins
