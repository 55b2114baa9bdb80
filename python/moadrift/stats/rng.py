"""SplitMix64, which Java's twin repeats bit for bit. Its state is an array of one number."""

import math

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import helper, kernel

Rng = NDArray[np.uint64]


def seeded(seed: int) -> Rng:
    return np.array([seed], np.uint64)


@kernel("f8(u8[::1])")
def uniform(rng: Rng) -> float:
    """From 0 up to 1."""
    rng[0] += uint64(0x9E3779B97F4A7C15)
    bits = (rng[0] ^ rng[0] >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    return ((bits ^ bits >> uint64(31)) >> uint64(11)) * 2.0**-53


@kernel("i8(u8[::1], i8)")
def below(rng: Rng, bound: int) -> int:
    return int(uniform(rng) * bound)


@kernel("f8(u8[::1])")
def exponential(rng: Rng) -> float:
    return -math.log(1 - uniform(rng))


@kernel("f8[::1](u8[::1], i8)")
def poissons(rng: Rng, count: int) -> Floats:
    """Draws from the Poisson distribution of mean 1."""
    draws = np.zeros(count)
    for i in range(count):
        time = exponential(rng)
        while time < 1:
            draws[i] += 1
            time += exponential(rng)
    return draws


@helper
def shuffle(rng: Rng, items: Ints, count: int) -> None:
    """Makes the first `count` items a random sample of all, in random order."""
    for i in range(count):
        other = i + below(rng, len(items) - i)
        items[i], items[other] = items[other], items[i]


@kernel("i8[:, ::1](u8[::1], i8, i8, i8)")
def subsets(rng: Rng, rounds: int, pool: int, count: int) -> Ints:
    """For each round, `count` distinct numbers below `pool`."""
    picks, items = np.empty((rounds, count), np.int64), np.empty(pool, np.int64)
    for round in range(rounds):
        for i in range(pool):
            items[i] = i
        shuffle(rng, items, count)
        for i in range(count):
            picks[round, i] = items[i]
    return picks


@kernel("i8[:, ::1](u8[::1], i8, i8, i8)")
def resamples(rng: Rng, rounds: int, pool: int, count: int) -> Ints:
    """For each round, `count` numbers below `pool`, drawn with replacement."""
    picks = np.empty((rounds, count), np.int64)
    for round in range(rounds):
        for i in range(count):
            picks[round, i] = below(rng, pool)
    return picks
