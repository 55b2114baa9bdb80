"""From the interval between false alarms that the user asks for, to a limit on a statistic."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from moadrift.core.contract import Floats

ROUNDS = 300
FIRST_ROUNDS = 24
HIGHEST_LEVEL = 0.4
MOST_SKEW = 6
# The formula for clumps is for high limits, and overstates them below this.
LEAST_Z = 2
# A second test that only guards against rare values may be this much more lenient.
GUARD_LENIENCY = 4
# A statistic that never varies must not pass its limit by a rounding error.
MARGIN = 1e-12


def deviations(level: float) -> float:
    """What a standard normal value exceeds with that chance."""
    return -NormalDist().inv_cdf(level)


def guard_deviations(level: float) -> float:
    return deviations(min(HIGHEST_LEVEL, GUARD_LENIENCY * level))


def level(exposed_rows: float, stride: int, span: float, tests: int) -> float:
    """The level of each of `tests` tests, made every `stride` rows on the latest `span` rows.

    Overlapping windows cross a limit in clumps, of which only the first test is an alarm. At z
    deviations a clump has about 1 + span / (z² stride) tests, so the level is a fixed point.
    """
    share = stride / max(exposed_rows, stride) / tests
    chance = min(HIGHEST_LEVEL, share)
    for _ in range(4):
        clump = 1 + max(0, span - stride) / (max(LEAST_Z, deviations(chance)) ** 2 * stride)
        # The first test of all is not part of an earlier clump, and takes its full chance.
        chance = min(HIGHEST_LEVEL, share * clump / (1 + share * clump * tests))
    return chance


def upper_limit(draws: Floats, z: float, skewed: bool = True) -> float:
    """The quantile, `z` deviations up, of the gamma distribution with the draws' three moments.

    That reaches levels far below 1 / len(draws). The formula is Wilson and Hilferty's.
    """
    mean = float(draws.mean())
    offsets = draws - mean
    spread = math.sqrt(offsets @ offsets / len(draws))
    skew = 0.0
    if skewed and spread > MARGIN:
        skew = min(MOST_SKEW, max(0, float(offsets**2 @ offsets) / len(draws) / spread**3))
    u = z / 6 - skew / 36
    return mean + spread * (6 * u + 6 * skew * u**2 + 2 * skew**2 * u**3) + MARGIN


def stand_in(reference: int, window: int, inflations: Floats) -> tuple[int, int]:
    """How many rows, in runs of what length, to draw from a reference in place of a window.

    They are fewer than a window, so that they stray from the reference as far as two samples do
    from each other. Runs keep the rows' memory, and fewer rows again make up for what they cut.
    """
    rows = reference * window / (reference + window) / (1 + (inflations > 1).mean() / 2)
    return max(2, round(rows)), round(2 * inflations.max() - 1)


def reachable(limit: float, draws: Floats, run: int) -> float:
    """Long runs can skew the draws until no statistic could pass their limit. However long the
    rows' memory, a window that strays further than any drawn stretch does pass this one."""
    return min(limit, float(draws.max()) + MARGIN) if run > 1 else limit


class PermutationTest:
    """Draws all its rounds only for a statistic that is over halfway to the limit."""

    def __init__(self, z: float, rounds: int = ROUNDS, skewed: bool = True) -> None:
        self.z, self.rounds, self.skewed = z, rounds, skewed
        self.halfway = -math.inf

    def limit(self, statistic: float, draw: Callable[[int], Floats]) -> float:
        """`draw` gives the statistics of that many permutations."""
        if statistic > self.halfway:
            first = draw(FIRST_ROUNDS)
            self.halfway = upper_limit(first, self.z / 2, skewed=False)
            if statistic > self.halfway:
                draws = np.concatenate([first, draw(self.rounds - FIRST_ROUNDS)])
                return upper_limit(draws, self.z, self.skewed)
        return math.inf
