"""The calibrated threshold rules, which resample rows to learn a statistic's null distribution."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.calibration import ROUNDS, gamma_quantile, resample_size
from moadrift.stats.rng import Rng, resamples, subsets
from moadrift.stats.windows.comparison import ThresholdRule, Verdict
from moadrift.stats.windows.sliding_summary import SlidingSummary

FIRST_ROUNDS = 24
VALUES_AT_ONCE = 1_000_000


class BootstrapThreshold(ThresholdRule):
    """Thresholds an additive statistic by a bootstrap of the past rows.

    A window that passes the threshold must also pass a permutation test against those rows, since
    they may not have shown a rare value yet.
    """

    def __init__(self, statistic: SlidingSummary, alpha: float, rng: Rng) -> None:
        self.alpha, self.rng = alpha, rng
        self.threshold = self._bootstrapped(statistic)

    def judge(self, value: float, statistic: SlidingSummary) -> Verdict:
        if value > self.threshold:
            self.threshold = max(self.threshold, self._permuted(statistic))
        threshold = self.threshold
        if value <= threshold and statistic.double_past():
            self.threshold = self._bootstrapped(statistic)
        return value, threshold

    def take_table(self, rows: Floats, statistic: SlidingSummary) -> None:
        statistic.fill_past(rows)
        self.threshold = self._bootstrapped(statistic)

    def _bootstrapped(self, statistic: SlidingSummary) -> float:
        codes, past = statistic.past_codes, statistic.past
        count = resample_size(len(codes), statistic.window)
        picks, scale = resamples(self.rng, ROUNDS, len(codes), count), statistic.window / count
        draws = _draws(statistic, codes, picks, lambda drawn: (past, drawn * scale))
        return statistic.measure.quantile(draws, self.alpha)

    def _permuted(self, statistic: SlidingSummary) -> float:
        window = statistic.window_codes()
        pool = np.concatenate([statistic.past_codes, window])
        total = statistic.past + statistic.summary(window)
        picks = subsets(self.rng, ROUNDS, len(pool), len(window))
        draws = _draws(statistic, pool, picks, lambda drawn: (total - drawn, drawn))
        return statistic.measure.quantile(draws, statistic.measure.guard_alpha(self.alpha))


def _draws(
    statistic: SlidingSummary,
    codes: Floats,
    picks: Ints,
    pair: Callable[[Floats], tuple[Floats, Floats]],
) -> Floats:
    """Gives the statistic of each line of picks. `pair` makes two summaries of its one."""
    parts = np.array_split(picks, 1 + len(picks) * statistic.past.size // VALUES_AT_ONCE)
    summaries = (statistic.measure.of_picks(codes, part) for part in parts)
    return np.concatenate([statistic.measure.between(*pair(each)) for each in summaries])


class Permutable(Protocol):
    def permuted(self, rng: Rng, rounds: int) -> Floats:
        """Gives the statistic under that many permutations of the rows."""


class PermutationThreshold(ThresholdRule):
    """A permutation test that draws all its rounds only for a value over halfway to significance.

    It fits a gamma distribution to the draws, or a normal one if not `skewed`. For any lower
    value, the threshold is an estimate from the first few rounds.
    """

    def __init__(self, z: float, rng: Rng, rounds: int = ROUNDS, skewed: bool = True) -> None:
        self.z, self.rng, self.rounds, self.skewed = z, rng, rounds, skewed
        self.halfway, self.estimate = -math.inf, math.inf

    def judge(self, value: float, statistic: Permutable) -> Verdict:
        if value > self.halfway:
            first = statistic.permuted(self.rng, FIRST_ROUNDS)
            self.halfway = gamma_quantile(first, self.z / 2, skewed=False)
            self.estimate = gamma_quantile(first, self.z, skewed=False)
            if value > self.halfway:
                rest = statistic.permuted(self.rng, self.rounds - FIRST_ROUNDS)
                return value, gamma_quantile(np.concatenate([first, rest]), self.z, self.skewed)
        return value, self.estimate
