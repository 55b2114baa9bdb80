"""The local drift degree (Liu, Song, Zhang and Lu, IJCAI 2017)."""

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.core.params import Param
from moadrift.families.pooled import PooledDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.calibration import z_quantile
from moadrift.stats.rng import Rng, subsets
from moadrift.stats.space.neighbour_graph import NeighbourGraph
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison, ThresholdRule, Verdict
from moadrift.stats.windows.pooled import PooledStatistic
from moadrift.stats.windows.scale import Scale


class DriftDegrees(PooledStatistic):
    """The mean square of δ / (δ + 2), which brings each row's degree δ within ±1."""

    scale = Scale(power=2, ceiling=1)

    def degrees(self, picks: Ints) -> Floats:
        """Gives each row's δ: the other sample's share near it over that of its own, less 1."""
        picked, links = self.graph.marked(picks), self.graph.links
        among = (picked @ links.T).astype(float)
        new, old = among * self.graph.old, (links.sum(axis=1) - among) * self.window
        return np.where(picked, old, new) / np.where(picked, new, old) - 1

    def of_picks(self, picks: Ints) -> Floats:
        degrees = self.degrees(picks)
        return np.mean((degrees / (degrees + 2)) ** 2, axis=1)


class LargestFall(DriftDegrees):
    """The paper's sign of fallen density: the lowest δ of an old row, or the highest of a new."""

    scale = Scale()

    def of_picks(self, picks: Ints) -> Floats:
        return (self.degrees(picks) * (2 * self.graph.marked(picks) - 1)).max(axis=1)


class ShuffledSpread(ThresholdRule):
    """The paper's limit: `z` deviations of the rows' degrees after one permutation."""

    def __init__(self, z: float, rng: Rng) -> None:
        self.z, self.rng = z, rng

    def judge(self, value: float, statistic: DriftDegrees) -> Verdict:
        picks = subsets(self.rng, 1, statistic.graph.size, statistic.window)
        return value, self.z * float(statistic.degrees(picks).std())


class LDD(PooledDetector):
    """Watches how unevenly the reference and the window make up each row's nearest neighbours.

    The published rule flags single rows, and so alarms on most stable windows. The default tests
    the mean square of all rows' degrees by permutation. Under either rule the window starts the new
    reference, where LDD-DSDA resamples it from both batches.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:, 1] = rows[2000:, 0]
        >>> LDD().update_many(rows)
        [2099]

    References:
        A. Liu, Y. Song, G. Zhang and J. Lu. Regional concept drift detection and density
        synchronized drift adaptation. IJCAI 2017.
    """

    reference_size: Param[int] = reference_param(500, paper=100, published=False)
    window: Param[int] = window_param(100)
    stride: Param[int] = stride_param(100)
    neighbourhood: Param[float] = Param(
        0.1, 0.001, 0.5, "The share of both samples that are a row's neighbours."
    )
    alpha: Param[float] = rule_param("the level at which a row is flagged", 0.4, 0.05, False)
    rule_params = ("alpha",)

    def fit_statistic(self, scaler: Scaler, fitting: Floats, past: Floats) -> DriftDegrees:
        others = max(1, int(self.neighbourhood * (len(past) + self.window)) - 1)
        kind = LargestFall if self.follows_paper else DriftDegrees
        return kind(scaler, NeighbourGraph(past, self.window, others))

    def published(self, reference: Floats) -> Comparison:
        rule = ShuffledSpread(z_quantile(self.alpha), self.rng)
        return Comparison(self.in_sample(reference), rule)
