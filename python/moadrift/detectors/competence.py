"""The competence-based empirical distance (Lu, Zhang and Lu, Artificial Intelligence 2014)."""

import math

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.core.params import Param
from moadrift.families.pooled import PooledDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.calibration import MARGIN
from moadrift.stats.rng import Rng
from moadrift.stats.space.neighbour_graph import RadiusGraph
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.comparison import Comparison, ThresholdRule, Verdict
from moadrift.stats.windows.pooled import PooledStatistic
from moadrift.stats.windows.scale import Scale

PUBLISHED_PERMUTATIONS = 500
ROUNDS_AT_ONCE = 20


class CompetenceDistance(PooledStatistic):
    """The summed gaps between the two samples' weights on the distinct related sets.

    A row's related set holds the rows that it links to. Each row shares its weight equally among
    the sets that contain it.
    """

    scale = Scale(ceiling=2)

    def link(self, window: Floats) -> None:
        super().link(window)
        sets = self.graph.distinct_links()
        self.shares = sets / sets.sum(axis=0, dtype=float)

    def of_picks(self, picks: Ints) -> Floats:
        weights = np.where(self.graph.marked(picks), 1 / self.window, -1 / self.graph.old)
        return np.abs(weights @ self.shares.T).sum(axis=1)


class AchievedLevel(ThresholdRule):
    """The paper's rule: fewer than `alpha` of the permutations may reach the value.

    It stops once that many have, since the others could only raise the threshold further.
    """

    def __init__(self, alpha: float, rng: Rng) -> None:
        self.rank, self.rng = max(1, math.ceil(alpha * PUBLISHED_PERMUTATIONS - MARGIN)), rng

    def judge(self, value: float, statistic: CompetenceDistance) -> Verdict:
        highest = np.full(self.rank, -math.inf)
        for _ in range(PUBLISHED_PERMUTATIONS // ROUNDS_AT_ONCE):
            draws = statistic.permuted(self.rng, ROUNDS_AT_ONCE)
            highest = np.sort(np.concatenate([highest, draws]))[-self.rank :]
            if value <= highest[0] + MARGIN:
                break
        return value, float(highest[0]) + MARGIN


class Competence(PooledDetector):
    """Watches how differently the reference and the window weigh the sets of related rows.

    Rows are related within a radius. The paper tunes that by hand; here it takes in a given share
    of the reference's pairs. Labels have no say, as in the paper's experiments on detection.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] += 1
        >>> Competence().update_many(rows)
        [2099]

    References:
        N. Lu, G. Zhang and J. Lu. Concept drift detection via competence models. Artificial
        Intelligence 209, 2014.
    """

    reference_size: Param[int] = reference_param(500, paper=200, published=False)
    window: Param[int] = window_param(100, paper=200, published=False)
    stride: Param[int] = stride_param(100)
    neighbourhood: Param[float] = Param(
        0.1,
        0.001,
        0.5,
        "The share of the reference's pairs of rows that are related.",
        paper=0.02,
        published=False,
    )
    alpha: Param[float] = rule_param("the level of the permutation test", 0.4, 0.01)
    rule_params = ("alpha",)

    def fit_statistic(self, scaler: Scaler, fitting: Floats, past: Floats) -> CompetenceDistance:
        graph = RadiusGraph(past, self.window, fitting, self.neighbourhood)
        return CompetenceDistance(scaler, graph)

    def published(self, reference: Floats) -> Comparison:
        return Comparison(self.in_sample(reference), AchievedLevel(self.alpha, self.rng))
