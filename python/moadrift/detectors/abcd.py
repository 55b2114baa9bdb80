"""The adaptive Bernstein change detector (Heyden et al., DMKD 2024)."""

import copy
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
from moadrift.stats.space.column_shifts import column_shifts
from moadrift.stats.space.pca import Pca
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, WindowStatistic
from moadrift.stats.windows.loss_window import LossWindow
from moadrift.stats.windows.resampling import PermutationThreshold
from moadrift.stats.windows.scale import Scale

LEAST_ROWS = 60
NAMING_BOUND = 2.5
# A feature's own shift must be this many standard errors to be named.
LEAST_SHIFT = 4


class Reconstruction:
    """The paper's encoder and decoder: a PCA with components for a share of the features."""

    def __init__(self, rows: Floats, nominal: tuple[bool, ...], components: float) -> None:
        self.scaler = Scaler(rows, nominal)
        scaled = self.scaler.apply(rows, in_reference=True)
        self.pca = Pca(scaled, int(components * rows.shape[1]))

    def squared_errors(self, rows: Floats) -> Floats:
        return self.pca.errors(self.scaler.apply(rows)) ** 2


class BernsteinEvidence(WindowStatistic):
    """Minus the logarithm of Bernstein's bound, at the best split of the window of losses."""

    scale = Scale(origin=-math.log(4), power=2)

    def __init__(self, model: Reconstruction, losses: LossWindow) -> None:
        self.model, self.losses = model, losses
        self.window = len(losses.errors) // 4  # the latest rows, which it never drops

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        errors, done = self.model.squared_errors(rows[start:]), 0
        for end in ends:
            yield self.losses.add(errors[done : end - start])
            done = end - start

    def replay(self, rows: Floats) -> float:
        return copy.deepcopy(self.losses).add(self.model.squared_errors(rows[-self.window :]))

    def permuted(self, rng: Rng, rounds: int) -> Floats:
        return self.losses.permuted(rng, rounds)

    def moved(self, rows: Floats, threshold: float) -> tuple[int, ...]:
        return self.model.scaler.features_of(self.losses.by_column(), -math.log(NAMING_BOUND))

    def rows_to_first_test(self) -> int:
        return LEAST_ROWS

    def rows_since_change(self) -> int:
        return self.losses.rows_after_split()


class AttributedEvidence(BernsteinEvidence):
    """Names the features whose own values moved, since one feature raises the errors of many.

    Only where none did, as when features relate differently, does it go by the errors.
    """

    def __init__(self, model: Reconstruction, losses: LossWindow, earlier: int) -> None:
        super().__init__(model, losses)
        self.earlier = earlier

    def moved(self, rows: Floats, threshold: float) -> tuple[int, ...]:
        scaled = self.model.scaler.apply(rows[-self.earlier - self.rows_since_change() :])
        shifts = column_shifts(scaled[: self.earlier], scaled[self.earlier :])
        named = self.model.scaler.features_of(shifts, max(LEAST_SHIFT, shifts.max() / 4))
        return named or super().moved(rows, threshold)


class ABCD(WindowDetector):
    """Looks for the point at which the loss of reconstructing rows by PCA changed.

    It cannot see a change within the components' subspace. Its window grows to `window` rows, and
    then keeps its older half, so that slow drift adds up.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:, 1] += 3
        >>> [(alarm.row, alarm.features) for alarm in ABCD().detect(rows)]
        [(2259, (1,))]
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
        losses = LossWindow(self.window, len(model.pca.mean), self.bound)
        losses.add(model.squared_errors(held))
        z = z_quantile(self.level(self.window, first_test=LEAST_ROWS))
        evidence = AttributedEvidence(model, losses, len(held))
        return Comparison(evidence, PermutationThreshold(z, self.rng))

    def published(self, reference: Floats) -> Comparison:
        model = Reconstruction(reference, self.nominal, self.components)
        losses = LossWindow(self.window, len(model.pca.mean), self.bound)
        return Comparison(BernsteinEvidence(model, losses), FixedThreshold(-math.log(self.alpha)))
