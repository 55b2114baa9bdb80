"""What each score is expected to be at each hour of the day and of the week."""

import numpy as np

from moadrift.core.contract import Floats, Ints

DAY, WEEK = 24, 168
LEAST_RELIABILITY = 0.3


class SeasonTotals:
    """Adds up the reference's scores by hour of the week, in even and in odd weeks."""

    def __init__(self, scores: int) -> None:
        self.sums, self.counts = np.zeros((2 * WEEK, scores)), np.zeros(2 * WEEK)

    def add(self, scores: Floats, seconds: Floats) -> None:
        known = np.isfinite(seconds)
        slots = _hours(seconds[known], 2 * WEEK)
        np.add.at(self.sums, slots, scores[known])
        np.add.at(self.counts, slots, 1)

    def profile(self) -> Floats:
        """Gives the offsets by hour of the week: the day's cycle, and the week's beyond it."""
        counts = self.counts[:, None]
        offsets = self.sums - counts * self.sums.sum(axis=0) / max(1, counts.sum())
        daily = np.tile(_cycle(offsets, counts, DAY), (2 * WEEK // DAY, 1))
        return daily[:WEEK] + _cycle(offsets - counts * daily, counts, WEEK)


def expected(profile: Floats, seconds: Floats) -> Floats:
    """Gives the offsets at these times; 0 where the time is missing."""
    known = np.isfinite(seconds)
    return profile[_hours(np.where(known, seconds, 0), WEEK)] * known[:, None]


def _hours(seconds: Floats, period: int) -> Ints:
    return (np.floor(seconds / 3600) % period).astype(np.int64)


def _cycle(sums: Floats, counts: Floats, period: int) -> Floats:
    """Gives the mean at each hour, shrunk by its reliability between even and odd periods."""
    sums = sums.reshape(-1, 2, period, sums.shape[1]).sum(axis=0)
    counts = counts.reshape(-1, 2, period, 1).sum(axis=0)
    both = (counts > 0).all(axis=0)
    halves = both * sums / np.maximum(1, counts)
    weights = counts.min(axis=0)
    halves -= both * (weights * halves).sum(axis=1, keepdims=True) / max(1, weights.sum())
    means = halves.mean(axis=0)
    agreement = (weights * halves[0] * halves[1]).sum(axis=0)
    reliability = agreement / ((weights * means * means).sum(axis=0) + 1e-9)
    return means * np.where(reliability > LEAST_RELIABILITY, reliability, 0)
