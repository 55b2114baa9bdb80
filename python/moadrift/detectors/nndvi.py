"""Nearest-neighbour density variation (Liu, Lu, Liu and Zhang, Pattern Recognition 2018)."""

from collections.abc import Iterator

import numpy as np

from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import Param
from moadrift.families.window import (
    WindowDetector,
    halves,
    reference_param,
    rule_param,
    stride_param,
    window_param,
)
from moadrift.stats.calibration import z_quantile
from moadrift.stats.rng import Rng, subsets
from moadrift.stats.space.neighbour_graph import NeighbourGraph
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison, WindowStatistic
from moadrift.stats.windows.resampling import PermutationThreshold
from moadrift.stats.windows.scale import Scale

PUBLISHED_PERMUTATIONS = 500


class DensityVariation(WindowStatistic):
    """How unevenly the scaled past rows and the window link to each row of either."""

    scale = Scale(ceiling=1)

    def __init__(self, scaler: Scaler, past: Floats, window: int, neighbours: int) -> None:
        self.scaler, self.window = scaler, window
        self.graph = NeighbourGraph(past, window, neighbours)

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        window = np.arange(self.graph.old, self.graph.size)[None]
        for end in ends:
            self.graph.link(self.scaler.apply(rows[end - self.window : end]))
            yield float(self.graph.variations(window)[0])

    def permuted(self, rng: Rng, rounds: int) -> Floats:
        return self.graph.variations(subsets(rng, rounds, self.graph.size, self.window))


class NNDVI(WindowDetector):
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

    def start(self, setting: Setting) -> None:
        check_kept(self.reference_size + self.window, self.reference_size + self.window)
        super().start(setting)

    def calibrated(self, reference: Floats) -> Comparison:
        fitting, held = halves(reference)
        scaler = Scaler(fitting, self.nominal)
        variation = DensityVariation(scaler, scaler.apply(held), self.window, self.neighbours)
        z = z_quantile(self.level(self.window))
        return Comparison(variation, PermutationThreshold(z, self.rng))

    def published(self, reference: Floats) -> Comparison:
        scaler = Scaler(reference, self.nominal)
        past = scaler.apply(reference, in_reference=True)
        z = z_quantile(self.alpha)
        rule = PermutationThreshold(z, self.rng, PUBLISHED_PERMUTATIONS, skewed=False)
        return Comparison(DensityVariation(scaler, past, self.window, self.neighbours), rule)
