"""DriftLens (Greco and Cerquitelli, ICDM Workshops 2021)."""

from collections.abc import Iterator

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import halves, reference_param, rule_param, stride_param, window_param
from moadrift.stats.calibration import MARGIN
from moadrift.stats.rng import resamples
from moadrift.stats.space.pca import Pca
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.additive import MomentDistance, covariances, mean_rows
from moadrift.stats.windows.comparison import Comparison, FixedThreshold
from moadrift.stats.windows.sliding_summary import SlidingSummary

# Added to every variance, so that a singular covariance has a Cholesky factor too.
RIDGE = 1e-9


class Frechet(MomentDistance):
    """‖μ - μ'‖ + trace(Σ + Σ' - 2 √(Σ Σ')) of the principal components.

    The norm is not squared, as in the authors' code. With `residual`, a row's distance from the
    components' subspace is one more component.
    """

    def __init__(self, rows: Floats, components: int, residual: bool) -> None:
        self.pca, self.residual = Pca(rows, components), residual

    def values(self, rows: Floats) -> Floats:
        return self.pca.coordinates(rows) if self.residual else self.pca.project(rows)

    def distances(self, past: Floats, recent: Floats) -> Floats:
        ridge = RIDGE * np.eye(past.shape[-1] - 1)
        one, other = (np.linalg.cholesky(covariances(each) + ridge) for each in (past, recent))
        # The trace of the root is the sum of these singular values.
        common = np.linalg.svd(one.swapaxes(1, 2) @ other, compute_uv=False).sum(axis=1)
        spread = (one**2 + other**2).sum(axis=(1, 2)) - 2 * common
        return (np.linalg.norm(mean_rows(past) - mean_rows(recent), axis=1) + spread)[:, None]


class FixedBaseline(SlidingSummary):
    """Keeps its baseline and its threshold after an alarm."""

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        self.codes = self.codes[: self._end]  # rows that were encoded past an alarm come again
        return super().follow(rows, start, ends)

    def rows_since_change(self) -> None:
        return None


class DriftLens(AdditiveDetector):
    """Watches the Fréchet distance between Gaussians fitted to the reference and the window.

    It sees only the means and covariances of the first principal components. The features stand for
    the paper's embeddings. It tests all rows together, as the paper's alarm does, and leaves out
    the distances for each predicted class. The published rule never renews its reference.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] *= 2
        >>> DriftLens().update_many(rows)
        [2149]

    References:
        S. Greco and T. Cerquitelli. Drift Lens: real-time unsupervised concept drift detection by
        evaluating per-label embedding distributions. ICDM Workshops 2021.
    """

    reference_size: Param[int] = reference_param(500, paper=2000, published=False)
    window: Param[int] = window_param(200, paper=1000)
    stride: Param[int] = stride_param(50, paper=1000)
    components: Param[int] = Param(
        10, 1, 500, "The most principal components that are kept.", paper=150
    )
    alpha: Param[float] = rule_param("the share of sampled windows above the threshold", 0.4, 0.01)
    samples: Param[int] = Param(
        1000, 10, 1e5, "The windows that are sampled, under the published rule.", tuned=False
    )
    rule_params = ("alpha", "samples")

    def fit_statistic(self, rows: Floats) -> Frechet:
        return Frechet(rows, self.components, residual=not self.follows_paper)

    def published(self, reference: Floats) -> Comparison:
        baseline, held = halves(reference)
        scaler = Scaler(baseline, self.nominal)
        scaled = scaler.apply(baseline, in_reference=True)
        frechet = self.fit_statistic(scaled)
        distance = FixedBaseline(scaler, frechet, scaled, self.window, 0)
        codes = frechet.encode(scaler.apply(held))
        picks = (resamples(self.rng, 1, len(codes), self.window) for _ in range(self.samples))
        draws = [frechet.between(distance.past, frechet.of_picks(codes, each)) for each in picks]
        limit = np.quantile(draws, 1 - self.alpha, method="lower")
        return Comparison(distance, FixedThreshold(float(limit) + MARGIN))
