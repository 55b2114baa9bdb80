"""Symmetrical uncertainty between binned features and a class, over subsets of some rows."""

import math

import numpy as np
from numpy import uint64

from moadrift.core.contract import Block, Flags, Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.entropy import entropy_table
from moadrift.stats.rng import Rng, shuffle

ROUNDING = 1e-12


class Uncertainty:
    """`bins` is by feature and row. Rows without a label are left out."""

    def __init__(self, bins: Ints, labels: Floats) -> None:
        classes, class_of = Block(labels[:, None], labels).class_indices()
        self.bins, class_of = bins[:, class_of >= 0], class_of[class_of >= 0]
        self.classes = max(1, len(classes))
        self.levels = 1 + self.bins.max(axis=1, initial=0)
        self.starts = np.r_[0, np.cumsum(self.classes * self.levels)]
        self.cells = (self.starts[:-1, None] + self.bins * self.classes + class_of).T.copy()
        self.entropies = entropy_table(len(class_of))

    def of_features(self) -> Floats:
        """Each feature's, over all rows."""
        table = np.bincount(self.cells.ravel(), minlength=self.starts[-1])
        return _of(table, self.starts, self.classes, self.entropies)

    def redundant(self) -> Flags:
        """FCBF: a feature is redundant if a stronger, kept one tells as much of it as it does."""
        strength = self.of_features()
        kept: list[int] = []
        for q in np.argsort(-strength.astype(np.float32), kind="stable"):
            if not any(self._between(p, q) >= strength[q] - ROUNDING for p in kept):
                kept.append(q)
        return ~np.isin(np.arange(len(strength)), kept)

    def distance_and_shuffled(
        self, first_rows: int, ignored: Flags, shuffles: int, rng: Rng
    ) -> tuple[float, float, int]:
        """The distance between the first rows' and the others', then the largest under shuffles.

        It stops at the first shuffle that is as large, and also gives how many it made.
        """
        layout = self.starts, self.classes, self.entropies
        return _shuffled(self.cells, first_rows, ignored, shuffles, rng, *layout)

    def _between(self, p: int, q: int) -> float:
        size = self.levels[p] * self.levels[q]
        table = np.bincount(self.bins[p] * self.levels[q] + self.bins[q], minlength=size)
        return _of(table, np.array([0, size]), self.levels[q], self.entropies)[0]


@kernel("f8[::1](i8[::1], i8[::1], i8, f8[::1])")
def _of(table: Ints, starts: Ints, columns: int, f: Floats) -> Floats:
    results = np.zeros(len(starts) - 1)
    for feature in range(len(results)):
        joint = of_rows = of_columns = 0.0
        total = 0
        for start in range(starts[feature], starts[feature + 1], columns):
            count = 0
            for cell in range(start, start + columns):
                count += table[cell]
                joint += f[table[cell]]
            of_rows += f[count]
            total += count
        for column in range(columns):
            count = 0
            for cell in range(starts[feature] + column, starts[feature + 1], columns):
                count += table[cell]
            of_columns += f[count]
        entropies = 2 * f[total] - of_rows - of_columns
        if entropies > 0:
            results[feature] = 2 - 2 * (f[total] - joint) / entropies
    return results


@helper
def _table(cells: Ints, rows: Ints, size: int) -> Ints:
    table = np.zeros(size, np.int64)
    for row in rows:
        for feature in range(cells.shape[1]):
            table[uint64(cells[row, feature])] += 1
    return table


@kernel("Tuple((f8, f8, i8))(i8[:, ::1], i8, b1[::1], i8, u8[::1], i8[::1], i8, f8[::1])")
def _shuffled(
    cells: Ints, first_rows: int, ignored: Flags, shuffles: int, rng: Rng,
    starts: Ints, classes: int, f: Floats,
) -> tuple[float, float, int]:  # fmt: skip
    order = np.arange(len(cells))
    whole = _table(cells, order, starts[-1])
    observed = largest = 0.0
    for attempt in range(shuffles + 1):
        if attempt:
            shuffle(rng, order, first_rows)
        part = _table(cells, order[:first_rows], starts[-1])
        first, second = _of(part, starts, classes, f), _of(whole - part, starts, classes, f)
        total = 0.0
        for feature in range(len(first)):
            total += 0.0 if ignored[feature] else (first[feature] - second[feature]) ** 2
        if attempt:
            largest = max(largest, math.sqrt(total))
        else:
            observed = math.sqrt(total)
        if largest >= observed - ROUNDING:
            break
    return observed, largest, attempt
