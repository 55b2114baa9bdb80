"""The adaptive Bernstein change detector (Heyden et al., DMKD 2024)."""

import math

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.core.params import Param, dependence_param
from moadrift.errors import InputError
from moadrift.families.window_test import Verdicts, WindowTest, rule_param, sizes

LEAST_ROWS = 60
NAMING_BOUND = 2.5
# Losses are bounded, so with more than this no change would pass the limit.
MOST_INFLATION = 40


class ABCD(WindowTest):
    """Looks for the point at which the loss of reconstructing rows by PCA changed.

    It cannot see a change within the components' subspace. Its window grows to `window` rows, and
    then keeps its older half, so that slow drift adds up.
    """

    reference_size, window, stride = sizes((500, 1000, 50), paper=(100, 10_000, 1))
    dependence = dependence_param()
    components = Param(0.5, 0, 0.99, "Principal components, as a share of the features.")
    bound = Param(0.1, 1e-6, 1000, "The most that a loss is taken to differ from its mean.")
    alpha = rule_param("the Bernstein bound below which it alarms", 0.5, 0.002)

    def is_published(self) -> bool:
        return self.alpha > 0

    def check_parameters(self) -> None:
        if self.window < 2 * LEAST_ROWS:
            raise InputError(f"window must be at least {2 * LEAST_ROWS}, got {self.window}")

    def rows_to_first_test(self) -> int:
        return LEAST_ROWS

    def take_reference(self, rows: Floats) -> None:
        fitting, held = self.halves(rows)
        self._scaler = stats.space.scaler.Scaler(fitting, self._nominal_features)
        scaled = self._scaler.apply(fitting)
        self._pca = stats.space.pca.Pca(scaled, int(self.components * scaled.shape[1]))
        errors = self._errors(held)
        inflation = min(MOST_INFLATION, self.inflations(errors.sum(axis=1, keepdims=True))[0])
        self._losses = stats.series.loss_window.LossWindow(
            self.window, errors.shape[1], self.bound, inflation
        )
        if not self.is_published():
            self._losses.add(errors)
        z = stats.calibration.deviations(self.level(self.window))
        self._permutations = stats.calibration.PermutationTest(z)

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        def permuted(rounds: int) -> Floats:
            return self._losses.permuted(self._rng, rounds)

        errors, done = self._errors(rows[start:]), start
        for end in ends:
            evidence = self._losses.add(errors[done - start : end - start])
            done = end
            if self.alpha:
                yield evidence, -math.log(self.alpha)
            else:
                yield evidence, self._permutations.limit(evidence, permuted)

    def moved(self, rows: Floats, limit: float) -> tuple[int, ...]:
        return self._scaler.features_of(self._losses.by_column(), -math.log(NAMING_BOUND))

    def rows_kept(self) -> int:
        return self._losses.rows_after_split()

    def _errors(self, rows: Floats) -> Floats:
        return self._pca.errors(self._scaler.apply(rows)) ** 2
