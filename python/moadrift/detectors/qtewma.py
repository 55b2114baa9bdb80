"""QuantTree with a moving average (Frittoli, Carrera and Boracchi, ECML PKDD 2021)."""

import numpy as np

from moadrift.core.contract import Floats, Setting
from moadrift.core.params import Param
from moadrift.errors import InputError
from moadrift.families.window import WindowDetector, reference_param, stride_param
from moadrift.stats.categories import Categories
from moadrift.stats.histograms.quant_tree import QuantTree
from moadrift.stats.rng import below, seeded
from moadrift.stats.series.ewma_chart import EwmaChart, thresholds
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, WindowStatistic
from moadrift.stats.windows.scale import Scale

SHORTEST_RUN = 100


class BinShares(WindowStatistic):
    """The chart's peak since the last test. Its first rows are scaled to the lasting limit."""

    scale = Scale(power=2)

    def __init__(self, owner: "QTEWMA", reference: Floats, limits: Floats) -> None:
        self.window, self.stride, self.size = owner.window, owner.stride, len(reference)
        # Rows past an alarm draw keys too, which must not affect the next tree.
        self.rng = seeded(below(owner.rng, 2**31 - 1))
        self.categories = Categories(reference, owner.nominal)
        self.tree = QuantTree(self.categories.of(reference, True), owner.bins, self.rng)
        self.chart = EwmaChart(self.size, owner.bins, owner.weight)
        self.early_factors = limits[-1] / limits[:-1]

    def follow(self, rows: Floats, start: int, ends: range) -> Floats:
        values = self.chart.add(self.tree.bins_of(self.categories.of(rows[start:]), self.rng))
        if early := min(len(self.early_factors), len(values)):
            values[:early] *= self.early_factors[:early]
            self.early_factors = self.early_factors[early:]
        return values if self.stride == 1 else values.reshape(-1, self.stride).max(axis=1)

    def replay(self, rows: Floats) -> float:
        chart = EwmaChart(self.size, len(self.chart.expected), self.chart.weight)
        bins = self.tree.bins_of(self.categories.of(rows[-self.window :]), self.rng)
        return float(np.max(chart.add(bins)))

    def rows_to_first_test(self) -> int:
        return self.stride

    def rows_since_change(self) -> int:
        return 0


class QTEWMA(WindowDetector):
    """Watches Pearson's statistic of the fading shares of a QuantTree's bins.

    Its thresholds hold for any distribution, and a row costs the same at any width. Each bin is cut
    on one random feature, so it cannot see a change in those that no bin has drawn. Unlike the
    authors' code, it breaks ties at random, and goes on after an alarm with a new tree.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] += 1
        >>> QTEWMA().update_many(rows)
        [2039]

    References:
        Frittoli, Carrera and Boracchi. Change detection in multivariate datastreams controlling
        false alarms. ECML PKDD 2021.
    """

    reference_size: Param[int] = reference_param(500, paper=4096)
    window: Param[int] = Param(200, 10, 1e5, "Rows in a window of the allowance for dependence.")
    stride: Param[int] = stride_param(20, paper=1)
    bins: Param[int] = Param(32, 2, 128, "Bins, each with an equal share of the reference.")
    weight: Param[float] = Param(0.02, 0.01, 0.3, "The newest row's weight in the shares.", 0.03)
    run_length: Param[int] = Param(
        0,
        0,
        1e9,
        "If above 0, the expected rows from a new tree to a false alarm (ARL0), in place of"
        " false_alarm_interval.",
        paper=1000,
    )
    rule_params = ("run_length",)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.follows_paper or self.dependence == "ignore":
            self.rule_out("window", by="run_length" if self.follows_paper else "dependence")
        if self.bins > self.reference_size:
            raise InputError(
                f"expected reference_size to be at least the {self.bins} bins,"
                f" got {self.reference_size}"
            )
        if 0 < self.run_length < SHORTEST_RUN:
            raise InputError(
                f"expected run_length to be 0 or at least {SHORTEST_RUN}, got {self.run_length}"
            )

    def start(self, setting: Setting) -> None:
        super().start(setting)
        if self._limits()[-1] >= self.bins - 1:  # the statistic when all rows fall in one bin
            raise InputError(
                f"qtewma: {self.bins} bins can never reach the level asked for;"
                " take more bins or a lower weight, or allow more false alarms"
            )

    def calibrated(self, reference: Floats) -> Comparison:
        limits = self._limits()
        return Comparison(BinShares(self, reference, limits), FixedThreshold(float(limits[-1])))

    published = calibrated

    def _limits(self) -> Floats:
        watched = self.run_length or self.false_alarm_interval - self.reference_size
        return thresholds(self.reference_size, self.bins, self.weight, max(SHORTEST_RUN, watched))
