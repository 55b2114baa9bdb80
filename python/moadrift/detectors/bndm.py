"""Bayesian nonparametric drift detection (Xuan, Lu and Zhang, ACM TIST 2020)."""

import math
from statistics import NormalDist

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats, Setting
from moadrift.core.params import Param
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes


class BNDM(TallyTest):
    """The log odds, under a Pólya tree prior, that a feature's two samples differ.

    It cannot see how features relate.
    """

    names_features = True

    reference_size, window, stride = sizes((500, 200, 50), paper=(250, 250, 1))
    levels = Param(4, 1, 8, "How often the Pólya tree halves the line.")
    prior = Param(1.0, 0.001, 1000, "How firmly the prior expects even halves.")
    threshold = rule_param("the chance of no change below which it alarms", 0.999, 0.5)

    def is_published(self) -> bool:
        return self.threshold > 0

    def start(self, setting: Setting) -> None:
        super().start(setting)
        cells = 2**self.levels
        self._cuts = np.array([NormalDist().inv_cdf(i / cells) for i in range(1, cells)])
        self._tree = stats.tallies.polya_tree.PolyaTree(self.levels, self.prior)

    def fit_codes(self, rows: Floats) -> int:
        quartile = len(rows) // 4
        low, high = np.sort(rows, axis=0)[[quartile, -1 - quartile]]
        self._means = rows.sum(axis=0) / len(rows)
        self._spreads = np.where(high > low, high - low, 1)
        return 2**self.levels

    def encode(self, rows: Floats) -> Floats:
        return stats.tallies.tally.bins_between((rows - self._means) / self._spreads, self._cuts)

    def compare_with(self, codes: Floats) -> None:
        """Ties lower a feature's odds so far that others would mask it, so by default each
        feature's are counted from those of a window with exactly the past's shares."""
        past = self.tally(codes)
        alike = self._tree.log_odds(past, past * (self.window / len(codes)))
        self._origins = 0 if self.is_published() else alike
        super().compare_with(codes)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return self._tree.log_odds(past, recent) - self._origins

    def published(self, recent: Floats) -> Verdicts:
        limit = math.log(1 / self.threshold - 1)
        return ((odds, limit) for odds in self.statistics(recent))
