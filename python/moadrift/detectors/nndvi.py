"""Nearest-neighbour density variation (Liu, Lu, Liu and Zhang, Pattern Recognition 2018)."""

from moadrift.core.contract import Floats, Ints
from moadrift.core.params import Param
from moadrift.families.pooled import PooledDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.calibration import z_quantile
from moadrift.stats.space.neighbour_graph import NeighbourGraph
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison
from moadrift.stats.windows.pooled import PooledStatistic
from moadrift.stats.windows.resampling import PermutationThreshold
from moadrift.stats.windows.scale import Scale

PUBLISHED_PERMUTATIONS = 500


class DensityVariation(PooledStatistic):
    """How unevenly the scaled past rows and the window link to each row of either."""

    scale = Scale(ceiling=1)

    def of_picks(self, picks: Ints) -> Floats:
        return self.graph.variations(picks)


class NNDVI(PooledDetector):
    """Watches how unevenly the reference and the window share each row's neighbourhood.

    It sees any change of density, and costs the most per row.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:, 1] = rows[2000:, 0]
        >>> NNDVI().update_many(rows)
        [2099]
    """

    reference_size: Param[int] = reference_param(400, paper=100, published=False)
    window: Param[int] = window_param(100, paper=100, published=False)
    stride: Param[int] = stride_param(100, paper=10, published=False)
    neighbours: Param[int] = Param(30, 1, 1e4, "The nearest rows that each row links to.")
    alpha: Param[float] = rule_param(
        "the level of the normal fitted to the permutations", 0.4, 0.01
    )
    rule_params = ("alpha",)

    def fit_statistic(self, scaler: Scaler, fitting: Floats, past: Floats) -> DensityVariation:
        return DensityVariation(scaler, NeighbourGraph(past, self.window, self.neighbours))

    def published(self, reference: Floats) -> Comparison:
        z = z_quantile(self.alpha)
        rule = PermutationThreshold(z, self.rng, PUBLISHED_PERMUTATIONS, skewed=False)
        return Comparison(self.in_sample(reference), rule)
