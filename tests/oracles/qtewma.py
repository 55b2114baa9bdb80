"""The thresholds are the product's: tests/methods/test_series_tests.py holds them to real trees."""

import numpy as np
from moadrift.stats.series.ewma_chart import thresholds

from .common import SplitMix

SPECS = ["qtewma", "qtewma:preset=paper", "qtewma:preset=paper,reference_size=128,run_length=100"]


def tree(reference, bins, rng):
    """Gives the function that finds a row's bin, and the bins' expected shares."""
    left, cuts, sizes = [(row, rng.uniform()) for row in reference], [], []
    for j in range(bins - 1):
        feature, sign = rng.below(reference.shape[1]), [1, -1][rng.below(2)]
        left.sort(key=lambda each: (sign * each[0][feature], each[1]))
        sizes.append((j + 1) * len(reference) // bins - sum(sizes))
        (row, key), left = left[sizes[-1] - 1], left[sizes[-1] :]
        cuts.append((feature, sign, (sign * row[feature], key)))

    def bin_of(row):
        key = rng.uniform()
        return [*((sign * row[feature], key) <= cut for feature, sign, cut in cuts), 1].index(1)

    return bin_of, np.array([*sizes, len(left) + 1]) / (len(reference) + 1)


def alarms(block, reference_size, stride, bins, weight, run_length, false_alarm_interval, **_):
    run_length = run_length or false_alarm_interval - reference_size
    limits, seeds, start = thresholds(reference_size, bins, weight, run_length), SplitMix(), 0
    for number, row in enumerate(block.rows):
        if (t := number - start - reference_size) < 0:
            continue
        if t == 0:
            rng = SplitMix(seeds.below(2**31 - 1))
            bin_of, expected = tree(block.rows[start:number], bins, rng)
            shares, excess = expected, 0
        shares = (1 - weight) * shares + weight * (np.arange(bins) == bin_of(row))
        pearson = ((shares - expected) ** 2 / expected).sum()
        excess = max(excess, pearson / limits[min(t, len(limits) - 1)])
        if excess > 1 and (t + 1) % stride == 0:
            yield number, excess * limits[-1]
            start = number + 1
