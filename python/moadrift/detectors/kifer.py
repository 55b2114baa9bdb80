"""Change detection by several pairs of windows (Kifer, Ben-David and Gehrke, VLDB 2004)."""

import math

import numpy as np

from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import Param, choice
from moadrift.errors import InputError
from moadrift.families.window import WindowDetector, reference_param, rule_param, stride_param
from moadrift.stats.calibration import alpha_per_test
from moadrift.stats.features.counts import CountTests
from moadrift.stats.order import strongest_first
from moadrift.stats.sampling import sample_rows
from moadrift.stats.series.discrepancy import FORMS, LARGEST, WindowPair, critical_value
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, WindowStatistic

# The exact limits take seconds to find at this length.
LONGEST = 20_000


class Pairs(WindowStatistic):
    """The largest statistic of any pair and feature, scaled to the limit of the shortest pair.

    A test of counts reaches that limit at the p-value `level`.
    """

    def __init__(self, pairs: list[WindowPair], counts: CountTests, level: float) -> None:
        self.pairs, self.counts, self.level = pairs, counts, level
        self.window, self.limit = pairs[0].cells.shape[1], pairs[0].limit

    def follow(self, rows: Floats, start: int, ends: range) -> Floats:
        new, within = rows[start:], np.arange(ends.start - start, ends.stop - start, ends.step)
        found = self.pairs[0].follow(new, within)
        for pair in self.pairs[1:]:
            np.maximum(found, pair.follow(new, within) * (self.limit / pair.limit), out=found)
        if not self.counts.is_idle(rows[ends[0] - self.window :]):
            for test, end in enumerate(ends):
                found[test] = self._with_counts(found[test], rows[:end])
        self.scores, self.first_end, self.stride = found, ends.start, ends.step
        return found.max(axis=1)

    def replay(self, rows: Floats) -> float:
        pair = WindowPair(self.pairs[0].form, self.counts.size, self.window, rows.shape[1], 0)
        return float(self._with_counts(pair.follow(rows, np.array([len(rows)]))[0], rows).max())

    def moved(self, rows: Floats, threshold: float) -> tuple[int, ...]:
        scores = self.scores[(len(rows) - self.first_end) // self.stride]
        return tuple(strongest_first(scores, scores > threshold).tolist())

    def rows_since_change(self) -> int:
        return 0

    def _with_counts(self, scores: Floats, rows: Floats) -> Floats:
        unit = self.limit / math.sqrt(-math.log(self.level))
        both = self.counts.scores(scores, rows[-self.window :], lambda x: unit * np.sqrt(x))
        return both.reshape(2, -1).max(axis=0)


class PairsThreshold(FixedThreshold):
    """Also completes the longer pairs' references from a fitted table."""

    def take_table(self, rows: Floats, statistic: Pairs) -> None:
        for pair in statistic.pairs[1:]:
            pair.gather(sample_rows(rows, pair.missing))


class Kifer(WindowDetector):
    """Watches each feature's relativized discrepancy, in pairs of windows of doubling length.

    It weighs a gap between two distributions by its standard error, so it sees more of the tails
    than Kolmogorov-Smirnov does. It cannot see how features relate. The sets are half-lines, and
    the limits come from the exact distribution of one test, where the paper simulates streams.

    Examples:
        >>> rows = np.random.default_rng(0).normal(size=(2500, 3))
        >>> rows[2000:, 2] *= 3
        >>> [(alarm.row, alarm.features) for alarm in Kifer().detect(rows)]
        [(2099, (2,))]

    References:
        Kifer, Ben-David and Gehrke. Detecting change in data streams. VLDB 2004.
    """

    reference_size: Param[int] = reference_param(400, paper=200, published=False)
    stride: Param[int] = stride_param(100, paper=1)
    form: Param[str] = choice(
        FORMS, "The statistic: either relativized discrepancy, or Wilcoxon's rank sum."
    )
    pairs: Param[int] = Param(
        3, 1, 10, "Pairs of windows, each twice as long as the last.", paper=4, published=False
    )
    alpha: Param[float] = rule_param(
        "each pair's chance of a false alarm on a feature within the horizon", 0.5, 0.05, False
    )
    horizon: Param[int] = Param(50_000, 100, 1e9, "The rows to which alpha refers.")
    rule_params = ("alpha", "horizon")

    def check_parameters(self) -> None:
        super().check_parameters()
        if (longest := max(self._sizes[-1])) > LONGEST:
            raise InputError(f"expected windows of at most {LONGEST} rows, got one of {longest}")

    def start(self, setting: Setting) -> None:
        super().start(setting)
        check_kept(2 * sum(map(sum, self._sizes)), setting.width)
        if self._limit_of(*self._sizes[-1]) >= LARGEST[FORMS.index(self.form)]:
            raise InputError(
                f"kifer: a window of {self.window} rows can never reach the level asked for;"
                " widen it, or allow more false alarms"
            )

    def calibrated(self, reference: Floats) -> Comparison:
        form, width = FORMS.index(self.form), reference.shape[1]
        pairs = [WindowPair(form, n, m, width, self._limit_of(n, m)) for n, m in self._sizes]
        for pair in pairs:
            pair.gather(reference)
        counts = CountTests(reference, self.nominal, enabled=not self.follows_paper)
        statistic = Pairs(pairs, counts, self._level_of(*self._sizes[0]))
        return Comparison(statistic, PairsThreshold(statistic.limit))

    published = calibrated

    @property
    def _sizes(self) -> list[tuple[int, int]]:
        return [(self.reference_size << i, self.window << i) for i in range(self.pairs)]

    def _limit_of(self, size: int, window: int) -> float:
        return critical_value(FORMS.index(self.form), size, window, self._level_of(size, window))

    def _level_of(self, size: int, window: int) -> float:
        # The reference's share of the noise stays, so tests are alike for longer than a window.
        span = window * (size + window) / size
        if self.follows_paper:
            return alpha_per_test(self.horizon / -math.log1p(-self.alpha), self.stride, span, 1)
        exposed = sum(max(0, self.false_alarm_interval - n - m) for n, m in self._sizes)
        return alpha_per_test(exposed, self.stride, span, len(self.nominal))
