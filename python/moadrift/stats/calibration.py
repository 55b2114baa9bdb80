"""From the interval between false alarms (ARL₀) that the user asks for, to a threshold."""

import math
from statistics import NormalDist

from moadrift.core.contract import Floats

ROUNDS = 300
HIGHEST_ALPHA = 0.4
MOST_SKEW = 6
# The formula for clumps is for high thresholds, and overstates them below this.
LEAST_Z = 2
# A second test that only guards against rare values may be this much more lenient.
GUARD_LENIENCY = 4
# A statistic that never varies must not pass its threshold by a rounding error.
MARGIN = 1e-12


def z_quantile(alpha: float) -> float:
    """Gives what a standard normal value exceeds with probability `alpha`.

    >>> round(z_quantile(0.025), 2)
    1.96
    """
    return -NormalDist().inv_cdf(alpha)


def guard_alpha(alpha: float) -> float:
    """Gives the level of a second test, which only guards against rare values."""
    return min(HIGHEST_ALPHA, GUARD_LENIENCY * alpha)


def alpha_per_test(exposed_rows: float, stride: int, span: float, tests: int) -> float:
    """Gives the level of each of `tests` tests, made every `stride` rows on the latest `span` rows.

    Overlapping windows cross a threshold in clumps, of which only the first test is an alarm. At z
    deviations a clump has about 1 + span / (z² stride) tests, so the level is a fixed point.

    >>> round(alpha_per_test(10_000, stride=100, span=100, tests=1), 3)
    0.01
    """
    share = stride / max(exposed_rows, stride) / tests
    alpha = min(HIGHEST_ALPHA, share)
    for _ in range(4):
        clump = 1 + max(0, span - stride) / (max(LEAST_Z, z_quantile(alpha)) ** 2 * stride)
        # The first test of all is not part of an earlier clump, and takes its full probability.
        alpha = min(HIGHEST_ALPHA, share * clump / (1 + share * clump * tests))
    return alpha


def gamma_quantile(draws: Floats, z: float, skewed: bool = True) -> float:
    """Gives the quantile, `z` deviations up, of the gamma distribution with the draws' 3 moments.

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


def resample_size(reference: int, window: int) -> int:
    """Gives the rows of a bootstrap sample of the reference that stands for a window.

    It has fewer than a window, so that it strays from the reference as far as two samples do from
    each other.

    >>> resample_size(reference=200, window=200)
    100
    """
    return max(2, round(reference * window / (reference + window)))
