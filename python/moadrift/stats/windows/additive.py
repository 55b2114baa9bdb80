"""Statistics that depend only on a summary to which each row adds: histograms, or moments.

Summaries are indexed by sample, column and bin. A score's two bins are its sum and count. The
summary of several values is the matrix of the sums of products among them and 1.
"""

from abc import ABC, abstractmethod

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats import calibration
from moadrift.stats.histograms import counts
from moadrift.stats.windows.scale import Scale


class AdditiveStatistic(ABC):
    """Encodes each scaled row once, and measures how far apart two summaries of codes are."""

    scale = Scale()
    names_features = False
    """Whether the columns of codes are the scaled features."""

    @abstractmethod
    def encode(self, rows: Floats) -> Floats:
        """Gives each row's bin indices, or its score."""

    @abstractmethod
    def distances(self, past: Floats, recent: Floats) -> Floats:
        """Gives one distance for each pair of summaries and each column."""

    def between(self, past: Floats, recent: Floats) -> Floats:
        """Gives the statistic of each pair of summaries."""
        return self.distances(past, recent).max(axis=-1)

    def centre(self, past: Floats, unchanged: Floats) -> None:
        """Is told the past's summary, and that of a window which is exactly like the past."""
        return

    @abstractmethod
    def of_windows(self, codes: Floats, window: int, stride: int, count: int) -> Floats:
        """Summarises `count` windows, `stride` rows apart, of which the last ends the codes."""

    @abstractmethod
    def of_picks(self, codes: Floats, picks: Ints) -> Floats:
        """Summarises each line of row numbers."""

    def quantile(self, draws: Floats, alpha: float) -> float:
        """Estimates, from resampled statistics, the value that has this upper tail."""
        return calibration.gamma_quantile(draws, calibration.z_quantile(alpha))

    def guard_alpha(self, alpha: float) -> float:
        """Gives the level of the permutation test that confirms an alarm."""
        # The bootstrap understates the noise of sparse bins, so the guard is the real test.
        return alpha


class HistogramDistance(AdditiveStatistic):
    """A distance between histograms, one for each column of bin indices."""

    def __init__(self, bins: int) -> None:
        self.bins = bins

    def of_windows(self, codes: Floats, window: int, stride: int, count: int) -> Floats:
        return counts.of_windows(codes, self.bins, window, stride, count)

    def of_picks(self, codes: Floats, picks: Ints) -> Floats:
        return counts.of_picks(codes, self.bins, picks)


class MeanScore(AdditiveStatistic):
    """The absolute difference between two means of a score, which must be on `exact`'s grid."""

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return np.abs(means(recent) - means(past))

    def of_windows(self, codes: Floats, window: int, stride: int, count: int) -> Floats:
        return counts.sums_of_windows(codes, window, stride, count)

    def of_picks(self, codes: Floats, picks: Ints) -> Floats:
        sums = codes[picks].sum(axis=1)
        return np.stack([sums, np.full_like(sums, picks.shape[1])], axis=-1)

    def quantile(self, draws: Floats, alpha: float) -> float:
        # It is the square of a difference of means that has a gamma distribution.
        return max(0, calibration.gamma_quantile(draws**2, calibration.z_quantile(alpha))) ** 0.5

    def guard_alpha(self, alpha: float) -> float:
        return calibration.guard_alpha(alpha)


class MomentDistance(AdditiveStatistic):
    """A distance between the means and covariances of values, which must be on `exact`'s grid."""

    @abstractmethod
    def values(self, rows: Floats) -> Floats:
        """Gives each scaled row's values."""

    def encode(self, rows: Floats) -> Floats:
        return np.column_stack([np.ones(len(rows)), self.values(rows)])

    def of_windows(self, codes: Floats, window: int, stride: int, count: int) -> Floats:
        ends = range(len(codes) - (count - 1) * stride, len(codes) + 1, stride)
        return np.array([_products(codes[end - window : end]) for end in ends])

    def of_picks(self, codes: Floats, picks: Ints) -> Floats:
        return np.array([_products(codes.take(line, axis=0)) for line in picks])


def _products(codes: Floats) -> Floats:
    return codes.T @ codes


def mean_rows(moments: Floats) -> Floats:
    """Gives the mean values of each summary of moments."""
    return moments[:, 0, 1:] / moments[:, 0, :1]


def covariances(moments: Floats) -> Floats:
    """Gives the sample covariance of each summary of moments."""
    rows = moments[:, :1, :1]
    return (moments[:, 1:, 1:] - moments[:, 1:, :1] * moments[:, :1, 1:] / rows) / (rows - 1)


def means(summaries: Floats) -> Floats:
    """Gives the mean score of each summary."""
    return summaries[..., 0] / summaries[..., 1]
