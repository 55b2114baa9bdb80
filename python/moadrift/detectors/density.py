"""The density test (Song, Wu, Jermaine and Ranka, KDD 2007)."""

import math

import numpy as np

from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import Param
from moadrift.families.additive import WINDOWS_OF_HISTORY, AdditiveDetector
from moadrift.families.window import rule_param, stride_param
from moadrift.stats.calibration import MARGIN, z_quantile
from moadrift.stats.rng import resamples
from moadrift.stats.space.exact import on_grid
from moadrift.stats.space.kernel_density import KernelDensity
from moadrift.stats.space.pca import Pca
from moadrift.stats.windows.additive import MeanScore, means
from moadrift.stats.windows.comparison import Comparison, FixedThreshold

RESAMPLES = 100
STEPS = 4  # of the grid on which the level is split between the test and the bound on its variance


class LogDensity(MeanScore):
    """Scores a row by the log of a kernel density of the reference's principal components."""

    def __init__(self, rows: Floats, components: int) -> None:
        self.pca = Pca(rows, components)
        self.density = KernelDensity(self.pca.coordinates(rows))

    def encode(self, rows: Floats) -> Floats:
        return on_grid(self.density.log_densities(self.pca.coordinates(rows)))[:, None]


class Shortfall(LogDensity):
    """The paper's -δ: how far the window's log-likelihood is below that of as many past rows."""

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return recent[..., 1] * (means(past) - means(recent))


class Density(AdditiveDetector):
    """Watches the mean log-likelihood of the window under a kernel density of the reference.

    It cannot see rows moving between places of equal density. The published rule is one-sided, and
    also misses rows that gather where the density is high. Under either rule the density is that
    of the first principal components and the distance from their subspace, and has a ridge.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] *= 2
        >>> Density().update_many(rows)
        [2049]

    References:
        X. Song, M. Wu, C. Jermaine and S. Ranka. Statistical change detection for
        multi-dimensional data. KDD 2007.
    """

    stride: Param[int] = stride_param(50, paper=200, published=False)
    components: Param[int] = Param(8, 1, 50, "The most principal components that are kept.")
    alpha: Param[float] = rule_param("the level of the one-sided test", 0.4, 0.08, published=False)
    rule_params = ("alpha",)

    def start(self, setting: Setting) -> None:
        scored_at_once = self.reference_size + WINDOWS_OF_HISTORY * self.window + self.stride
        check_kept(scored_at_once, self.reference_size)
        super().start(setting)

    def fit_statistic(self, rows: Floats) -> LogDensity:
        return LogDensity(rows, self.components)

    def published(self, reference: Floats) -> Comparison:
        shortfall = self.held_out(reference, lambda rows: Shortfall(rows, self.components))
        scores = shortfall.past_codes[:, 0]
        variances = scores[resamples(self.rng, RESAMPLES, len(scores), len(scores))].var(1, ddof=1)
        rows = self.window * (1 + self.window / len(scores))
        limit = min(
            z_quantile(level) * math.sqrt(rows * np.quantile(variances, 1 - self.alpha + level))
            for level in self.alpha * np.arange(1, STEPS) / STEPS
        )
        return Comparison(shortfall, FixedThreshold(limit + MARGIN))
