"""How far each score's windows normally stray, from its moments and its Haar wavelet spectrum.

For independent rows the spectrum is flat, and a window's variance is its length times a row's.
Autocorrelation, bursts and cycles raise the spectrum at their own lengths. The variance of a
window's mean is then the sum of the spectrum over all longer lengths.
"""

import math

import numpy as np

from moadrift.core.contract import Flags, Floats
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.multiscale.ladder import (
    CAP,
    COUNT,
    CUBES,
    ENERGY,
    JITTER,
    PAIRS,
    RUNGS,
    SQUARES,
    SUM,
    VARIANCE,
)

# The z-value at which the spectrum is taken not to be flat.
DOUBT = 3.5
# The pairs of blocks that the extrapolation from shorter lengths counts for.
PRIOR_PAIRS = 4
# From one length to the next it grows at most as a trend's does, and ever less where it is guessed.
MOST_GROWTH = 4
GROWTH_DECAY = 0.7
# One pair of blocks counts for at most this many usual ones, so a change is not learnt as noise.
MOST_ENERGY = 10


@helper
def _is_raised(ratio: float, pairs: float) -> bool:
    """Tests a mean of squares, by Wilson and Hilferty's approximation to the chi-square."""
    ninth = 2 / (9 * max(1.0, pairs))
    return pairs > 0 and ratio > (1 - ninth + DOUBT * math.sqrt(ninth)) ** 3


@kernel("b1[::1](i8, f8[:, ::1], f8[:, :, ::1])")
def long_run_variances(rows: int, totals: Floats, rungs: Floats) -> Flags:
    """Sets each rung's VARIANCE and CAP. Returns the scores whose spectrum is not flat."""
    raised, spectrum = np.empty(totals.shape[1], np.bool_), np.empty(RUNGS + 3)
    for i in range(totals.shape[1]):
        level = flat = (totals[JITTER, i] + 1) / rows
        growth, dependent = 1.0, False
        for rung in range(RUNGS + 3):
            pairs = rungs[PAIRS, rung, i] if rung < RUNGS else 0.0
            energy = rungs[ENERGY, rung, i] if rung < RUNGS else 0.0
            dependent = dependent or _is_raised(energy / (pairs * flat), pairs)
            if dependent:
                estimate = (energy + PRIOR_PAIRS * level * growth) / (pairs + PRIOR_PAIRS)
                # The spectrum falls only as far as the pairs demand.
                highest = energy / pairs * (1 + math.sqrt(8 / pairs)) if pairs else level
                estimate = max(flat, estimate, min(level, highest))
                growth = min(MOST_GROWTH, max(1.0, estimate / level)) ** GROWTH_DECAY
                level = estimate
            spectrum[rung] = level
            if rung < RUNGS:
                rungs[CAP, rung, i] = MOST_ENERGY * level
        raised[i] = dependent
        for rung in range(RUNGS + 1, -1, -1):
            spectrum[rung] = (spectrum[rung] + spectrum[rung + 1]) / 2
        for rung in range(RUNGS):
            rungs[VARIANCE, rung, i] = max(spectrum[rung + 2], spectrum[rung + 3])
    return raised


def moments(baseline: Floats) -> tuple[Floats, Floats, Floats]:
    """Gives each score's mean, variance and third central moment."""
    mean, square, cube = baseline[[SUM, SQUARES, CUBES]] / np.maximum(1, baseline[COUNT])
    return (
        mean,
        np.maximum(0, square - mean * mean),
        cube - 3 * mean * square + 2 * mean * mean * mean,
    )
