"""Pearson's statistic of the exponentially weighted shares of a QuantTree's bins."""

import math
from functools import lru_cache

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.calibration import MARGIN
from moadrift.stats.compiling import kernel
from moadrift.stats.histograms.quant_tree import bin_edges
from moadrift.stats.rng import Rng, below, seeded

STREAMS = 10_000
# The statistic has settled after this many times 1 / weight rows.
SETTLING = 3
SILENT_ROWS = 5
# Longer runs would leave too few alarms among the streams, and are extrapolated.
LONGEST_SIMULATED = 1000
FEWEST_STREAMS = 500
# Higher limits are passed in shorter clumps, so alarms thin out more slowly than the tail.
SLOWER_THAN_TAIL = 1.15


class EwmaChart:
    """Follows the bins of a tree of `size` rows, from their expected shares.

    >>> EwmaChart(size=99, bins=2, weight=0.5).add(np.array([0, 0, 1])).round(1).tolist()
    [0.3, 0.6, 0.0]
    """

    def __init__(self, size: int, bins: int, weight: float) -> None:
        self.weight, self.expected = weight, np.diff(bin_edges(size, bins)) / (size + 1)
        self.state = np.append(self.expected, 0)  # the shares, and then their statistic

    def add(self, bins: Ints) -> Floats:
        """Gives the statistic after each of these rows."""
        return _add(bins, self.expected, self.weight, self.state)


@lru_cache
def thresholds(size: int, bins: int, weight: float, run_length: int) -> Floats:
    """Simulates the limits that give each row one chance in `run_length` of the first false alarm.

    The last holds for all later rows.

    >>> round(float(thresholds(4096, bins=32, weight=0.03, run_length=1000)[-1]), 2)
    0.89
    """
    settled, simulated = math.ceil(SETTLING / weight), min(run_length, LONGEST_SIMULATED)
    urn = np.repeat(np.arange(bins), np.diff(bin_edges(size, bins)))
    paths = _simulate(urn, EwmaChart(size, bins, weight).expected, weight, 2 * settled, seeded(0))
    limits, silent = [math.inf] * SILENT_ROWS, np.arange(STREAMS)
    while len(limits) < len(paths) and (len(limits) <= settled or len(silent) >= FEWEST_STREAMS):
        values = paths[len(limits)][silent]
        limits.append(_top(values, simulated) + MARGIN)
        silent = silent[values <= limits[-1]]
    roots = np.sqrt(np.append(limits[:settled], np.mean(limits[settled:])))
    # The root's tail is close to an exponential one, whose scale is its mean excess.
    late = paths[settled:].ravel()
    high = _top(late, LONGEST_SIMULATED) + MARGIN
    mean_excess = np.sqrt(late[late > high]).mean() - math.sqrt(high) if late.max() > high else 0
    return (roots + SLOWER_THAN_TAIL * mean_excess * math.log(run_length / simulated)) ** 2


def _top(values: Floats, one_in: int) -> float:
    """Gives the value that a further one exceeds about once in so many times."""
    place = len(values) - max(1, (len(values) + one_in // 2) // one_in)
    return float(np.partition(values, place)[place])


@kernel("f8[::1](i8[::1], f8[::1], f8, f8[::1])")
def _add(bins: Ints, expected: Floats, weight: float, state: Floats) -> Floats:
    values, value, kept = np.empty(len(bins)), state[-1], 1 - weight
    for row, place in enumerate(bins):
        # The statistic is the sum of share² / expected, less 1. Only one share does not just fade.
        gain = weight * (2 * kept * state[place] + weight) / expected[place]
        values[row] = value = kept * kept * (value + 1) + gain - 1
        for other in range(len(expected)):
            state[other] *= kept
        state[place] += weight
    state[-1] = value
    return values


@kernel("f8[:, ::1](i8[::1], f8[::1], f8, i8, u8[::1])")
def _simulate(urn: Ints, expected: Floats, weight: float, rows: int, rng: Rng) -> Floats:
    """A tree's true shares are a Dirichlet draw, so its stream of bins is that of a Pólya urn."""
    paths, size = np.empty((rows, STREAMS)), len(urn)
    balls, state = np.empty(size + rows, np.int64), np.zeros(len(expected) + 1)
    for ball in range(size):
        balls[ball] = urn[ball]
    for stream in range(STREAMS):
        for ball in range(size, size + rows):
            balls[ball] = balls[below(rng, ball)]
        for place in range(len(state)):
            state[place] = expected[place] if place < len(expected) else 0
        for row, value in enumerate(_add(balls[size:], expected, weight, state)):
            paths[row, stream] = value
    return paths
