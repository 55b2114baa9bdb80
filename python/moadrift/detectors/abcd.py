"""The adaptive Bernstein change detector (Heyden et al., DMKD 2024)."""

import math
from collections.abc import Iterator

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.errors import InputError
from moadrift.families.window import (
    WindowDetector,
    halves,
    reference_param,
    rule_param,
    stride_param,
    window_param,
)
from moadrift.stats.calibration import z_quantile
from moadrift.stats.rng import Rng
from moadrift.stats.space.pca import Pca
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, WindowStatistic
from moadrift.stats.windows.loss_window import LossWindow
from moadrift.stats.windows.resampling import PermutationThreshold

LEAST_ROWS = 60
NAMING_BOUND = 2.5
# Losses are bounded, so with more than this no change would pass the threshold.
MOST_INFLATION = 40


class Reconstruction:
    """The paper's encoder and decoder: a PCA that keeps a share of the scaled columns."""

    def __init__(self, rows: Floats, nominal: tuple[bool, ...], components: float) -> None:
        self.scaler = Scaler(rows, nominal)
        scaled = self.scaler.apply(rows)
        self.pca = Pca(scaled, int(components * scaled.shape[1]))

    def squared_errors(self, rows: Floats) -> Floats:
        return self.pca.errors(self.scaler.apply(rows)) ** 2


class BernsteinEvidence(WindowStatistic):
    """Minus the logarithm of Bernstein's bound, at the best split of the window of losses."""

    def __init__(self, model: Reconstruction, losses: LossWindow) -> None:
        self.model, self.losses = model, losses

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        errors, done = self.model.squared_errors(rows[start:]), 0
        for end in ends:
            yield self.losses.add(errors[done : end - start])
            done = end - start

    def permuted(self, rng: Rng, rounds: int) -> Floats:
        return self.losses.permuted(rng, rounds)

    def moved(self, threshold: float) -> tuple[int, ...]:
        return self.model.scaler.features_of(self.losses.by_column(), -math.log(NAMING_BOUND))

    def rows_to_first_test(self) -> int:
        return LEAST_ROWS

    def rows_since_change(self) -> int:
        return self.losses.rows_after_split()


class ABCD(WindowDetector):
    """Looks for the point at which the loss of reconstructing rows by PCA changed.

    It cannot see a change within the components' subspace. Its window grows to `window` rows, and
    then keeps its older half, so that slow drift adds up.
    """

    reference_size: Param[int] = reference_param(500, paper=100)
    window: Param[int] = window_param(1000, paper=10_000, published=False)
    stride: Param[int] = stride_param(50, paper=1)
    components: Param[float] = Param(
        0.5, 0, 0.99, "Principal components, as a share of the features."
    )
    bound: Param[float] = Param(
        0.1, 1e-6, 1000, "The most that a loss is taken to differ from its mean."
    )
    alpha: Param[float] = rule_param(
        "the Bernstein bound below which it alarms", 0.5, 0.002, published=False
    )
    rule_params = ("alpha",)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.window < 2 * LEAST_ROWS:
            raise InputError(f"window must be at least {2 * LEAST_ROWS}, got {self.window}")

    def calibrated(self, reference: Floats) -> Comparison:
        fitting, held = halves(reference)
        model = Reconstruction(fitting, self.nominal, self.components)
        errors = model.squared_errors(held)
        losses = self._loss_window(errors)
        losses.add(errors)
        z = z_quantile(self.level(self.window, first_test=LEAST_ROWS))
        return Comparison(BernsteinEvidence(model, losses), PermutationThreshold(z, self.rng))

    def published(self, reference: Floats) -> Comparison:
        model = Reconstruction(reference, self.nominal, self.components)
        losses = self._loss_window(model.squared_errors(reference))
        return Comparison(BernsteinEvidence(model, losses), FixedThreshold(-math.log(self.alpha)))

    def _loss_window(self, errors: Floats) -> LossWindow:
        inflation = min(MOST_INFLATION, self.inflations(errors.sum(axis=1, keepdims=True))[0])
        return LossWindow(self.window, errors.shape[1], self.bound, inflation)
