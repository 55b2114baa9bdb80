"""Hellinger distance drift detection (Ditzler and Polikar, CIDUE 2011)."""

import math

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes


class HDDDM(TallyTest):
    """The Hellinger distance between histograms, averaged over the features.

    It cannot see how features relate, and a change in one of many is diluted.
    """

    names_features = True

    reference_size, window, stride = sizes((500, 200, 50), paper=(250, 250, 250))
    gamma = rule_param("the deviations by which a step in the distance must stand out", 100, 1.0)

    def is_published(self) -> bool:
        return self.gamma > 0

    def fit_codes(self, rows: Floats) -> int:
        self._distance = math.nan
        self._steps = stats.series.running.Running()
        return math.isqrt(self.window)

    def encode(self, rows: Floats) -> Floats:
        return stats.tallies.tally.equal_bins(rows, self._cells)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        gaps = np.sqrt(stats.tallies.tally.shares(recent)) - np.sqrt(
            stats.tallies.tally.shares(past)
        )
        return np.sqrt((gaps * gaps).sum(axis=-1))

    def combined(self, distances: Floats) -> Floats:
        return distances.mean(axis=-1)

    def published(self, recent: Floats) -> Verdicts:
        for batch in recent[:, None]:
            distance = self.statistics(batch)[0]
            step, self._distance = abs(distance - self._distance), distance
            usual = self._steps.mean + self.gamma * self._steps.deviation
            yield step, usual + stats.calibration.MARGIN if self._steps.count >= 2 else math.inf
            self._past = self._past + batch
            if not math.isnan(step):
                self._steps.add(step)
