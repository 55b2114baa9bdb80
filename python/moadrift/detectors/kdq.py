"""Change detection with a kdq-tree (Dasu, Krishnan, Venkatasubramanian and Yi, Interface 2006)."""

import math

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes

BOOTSTRAPS = 500


class KDQ(TallyTest):
    """The Kullback-Leibler divergence between the rows' shares in the leaves of kdq-trees.

    One tree has too few levels to cut many features, so each small group of them gets its own.
    """

    reference_size, window, stride = sizes((500, 200, 50), paper=(1000, 1000, 1))
    leaf = Param(25, 1, 1e5, "The most reference rows in a leaf.", paper=100)
    group = Param(3, 0, 1e6, "Features in each tree; 0 puts all in one.", paper=0)
    alpha = rule_param("the level of the bootstrapped limit", 0.5, 0.01)
    persistence = Param(
        0.05, 0, 1, "With alpha: for what share of a window the limit must be passed.", tuned=False
    )

    def is_published(self) -> bool:
        return self.alpha > 0

    def fit_codes(self, rows: Floats) -> int:
        self._trees = stats.space.kdq_trees.KdqTrees(rows, self.group or rows.shape[1], self.leaf)
        return self._trees.most_leaves

    def encode(self, rows: Floats) -> Floats:
        return self._trees.leaves_of(rows)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return stats.tallies.tally.divergences(past, recent)

    def take_reference(self, rows: Floats) -> None:
        super().take_reference(rows)
        if self.is_published():
            picks = stats.rng.runs(self._rng, 2 * BOOTSTRAPS, len(rows), self.window, 1)
            drawn = stats.tallies.tally.of_picks(self._past_codes, self._cells, picks)
            draws = np.sort(self.combined(self.distances(drawn[0::2].copy(), drawn[1::2].copy())))
            self._limit = float(draws[math.ceil((1 - self.alpha) * BOOTSTRAPS) - 1])
            self._limit += stats.calibration.MARGIN
            self._rows_above = 0

    def published(self, recent: Floats) -> Verdicts:
        for divergence in self.statistics(recent):
            self._rows_above = self._rows_above + self.stride if divergence > self._limit else 0
            persists = self._rows_above > self.persistence * self.window
            yield divergence, self._limit if persists else math.inf
