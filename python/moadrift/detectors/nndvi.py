"""Nearest-neighbour density variation (Liu, Lu, Liu and Zhang, Pattern Recognition 2018)."""

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import Param
from moadrift.families.window_test import Verdicts, WindowTest, rule_param, sizes

PUBLISHED_PERMUTATIONS = 500


class NNDVI(WindowTest):
    """How unevenly the two samples share each row's neighbourhood.

    It makes no allowance for memory: consecutive readings that are neighbours look like a change.
    """

    reference_size, window, stride = sizes((400, 100, 100), paper=(100, 100, 10))
    neighbours = Param(30, 1, 1e4, "The nearest rows that each row links to.")
    alpha = rule_param("the level of the normal fitted to the permutations", 0.4, 0.01)

    def is_published(self) -> bool:
        return self.alpha > 0

    def start(self, setting: Setting) -> None:
        check_kept(self.reference_size + self.window, self.reference_size + self.window)
        super().start(setting)

    def take_reference(self, rows: Floats) -> None:
        fitting, held = self.halves(rows)
        self._scaler = stats.space.scaler.Scaler(fitting, self._nominal_features)
        self._graph = stats.space.neighbour_graph.NeighbourGraph(
            self._scaler.apply(held), self.window, self.neighbours
        )
        z = stats.calibration.deviations(self.alpha or self.level(self.window))
        rounds = PUBLISHED_PERMUTATIONS if self.alpha else stats.calibration.ROUNDS
        self._permutations = stats.calibration.PermutationTest(z, rounds, skewed=not self.alpha)

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        pool = self._graph.size
        window = np.arange(pool - self.window, pool)[None]

        def permuted(rounds: int) -> Floats:
            return self._graph.variations(stats.rng.subsets(self._rng, rounds, pool, self.window))

        for end in ends:
            self._graph.link(self._scaler.apply(rows[end - self.window : end]))
            variation = float(self._graph.variations(window)[0])
            yield variation, self._permutations.limit(variation, permuted)
