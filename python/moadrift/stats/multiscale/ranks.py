"""Maps each number to its normal score in the reference, and to its excess over the range."""

import numpy as np
from numpy import uint64

from moadrift.core.contract import Flags, Floats, Ints
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.multiscale.kinds import UNIT
from moadrift.stats.order import LARGEST_MEASURE

CUTS = 31
# Logistic shares, from 1.5% to 98.5%, lie about evenly on the normal scale.
CUT_SHARES = 1 / (1 + np.exp(-0.28 * (np.arange(CUTS) - CUTS // 2)))
# Beyond the outer cuts a level goes on at the slope of the last few, up to a bound.
TAIL_CUTS, TAIL_LEVELS, MOST_TAIL = 6, 0.74 * UNIT, 1.3 * UNIT
SEGMENTS = 16
SPREAD_SCALE = 0.5 / UNIT
# A feature is smooth if its median step is under this share of its interquartile range.
SMOOTH = 0.25

# The rows of `Ranks.marks`, by feature. USUAL_STEP is 0 for one that is not smooth.
LOW, HIGH, WIDTH, MEDIAN, QUARTILES, MEAN, DEVIATION, MEAN_SPREAD, USUAL_STEP = range(9)
LOW_SLOPE, HIGH_SLOPE, SHIFT, SCALE = range(9, 13)


class Ranks:
    """A value falls in a cell: at one of 31 quantiles, or between two. So ties are exact.

    A feature's place is its position among the numeric `features`.
    """

    def __init__(self, reference: Floats, features: Ints) -> None:
        self.features = features
        self.cuts = np.zeros((len(features), CUTS))
        self.levels = np.zeros((len(features), 2 * CUTS + 1))
        self.marks = np.zeros((SCALE + 1, len(features)))
        self.marks[[WIDTH, SCALE]] = 1
        for place, feature in enumerate(features):
            values = measured(reference[:, feature])
            if len(values):
                ordered = np.sort(values)
                self._fit_levels(place, ordered)
                self._fit_marks(place, values, ordered)

    def _fit_levels(self, place: int, ordered: Floats) -> None:
        count = len(ordered)
        cuts = self.cuts[place] = ordered[(CUT_SHARES * count).astype(int)]
        # A cell lies between two ranks. Those of a repeated cut are never reached.
        edges = np.c_[ordered.searchsorted(cuts), ordered.searchsorted(cuts, "right")]
        ranks = np.r_[0, edges.flat, count]
        middles = (ranks[:-1] + ranks[1:] + 1) / (2 * count + 2)
        middles[[0, -1]] = (ranks[[1, -2]] + 0.5) / (count + 1)
        # Tukey's lambda approximation to the normal quantile.
        levels = np.clip(UNIT * 4.91 * (middles**0.14 - (1 - middles) ** 0.14), -1, 1)
        reached = np.r_[np.r_[True, cuts[1:] > cuts[:-1]].repeat(2), True]
        shares = np.diff(ranks) * reached / count
        self.levels[place] = levels - shares @ levels
        self.marks[MEAN_SPREAD, place] = shares @ self.levels[place] ** 2
        tails = cuts[TAIL_CUTS] - cuts[0], cuts[-1] - cuts[-1 - TAIL_CUTS]
        for mark, tail in zip((LOW_SLOPE, HIGH_SLOPE), tails):
            self.marks[mark, place] = TAIL_LEVELS / tail if tail > 1 / LARGEST_MEASURE else 0

    def _fit_marks(self, place: int, values: Floats, ordered: Floats) -> None:
        marks, count = self.marks[:, place], len(values)
        # The second most extreme segment sets the range, so that the reference shows an excess.
        starts = np.unique(np.arange(SEGMENTS) * count // SEGMENTS)
        second = min(1, len(starts) - 1)
        low = marks[LOW] = np.sort(np.minimum.reduceat(values, starts))[second]
        high = marks[HIGH] = np.sort(np.maximum.reduceat(values, starts))[-1 - second]
        marks[WIDTH] = high - low if high > low else abs(high) or 1
        marks[MEDIAN], marks[QUARTILES] = _median_and_quartiles(ordered)
        marks[MEAN], marks[DEVIATION] = values.mean(), values.std()
        step = np.sort(np.abs(np.diff(values, prepend=values[0])))[count // 2]
        marks[USUAL_STEP] = step if step < SMOOTH * marks[QUARTILES] else 0

    def share_outside(self, place: int, values: Floats) -> float:
        return float(
            np.mean((values < self.marks[LOW, place]) | (values > self.marks[HIGH, place]))
        )

    def recentred(self) -> Flags:
        return (self.marks[SHIFT] != 0) | (self.marks[SCALE] != 1)

    def undo_recentring(self, places: Flags | int) -> None:
        self.marks[SHIFT, places], self.marks[SCALE, places] = 0, 1

    def recentre(self, place: int, values: Floats) -> None:
        """Maps the median and the quartiles of these values onto the reference's."""
        marks, (median, quartiles) = self.marks[:, place], _median_and_quartiles(np.sort(values))
        usable = min(marks[QUARTILES], quartiles) > 1 / LARGEST_MEASURE
        marks[SCALE] = marks[QUARTILES] / quartiles if usable else 1
        marks[SHIFT] = marks[MEDIAN] - marks[SCALE] * median


def measured(values: Floats) -> Floats:
    """Gives the values that are neither missing nor infinite."""
    return values[np.abs(values) <= LARGEST_MEASURE]


def _median_and_quartiles(ordered: Floats) -> tuple[float, float]:
    quarter = len(ordered) // 4
    return ordered[len(ordered) // 2], ordered[-1 - quarter] - ordered[quarter]


@helper
def _cell(cuts: Floats, place: int, value: float) -> int:
    # Unsigned indices spare numba's check for negative ones.
    below = 0
    for half in (16, 8, 4, 2, 1):
        below += half * (cuts[place, uint64(below + half - 1)] < value)
    return 2 * below + (cuts[place, uint64(min(below, CUTS - 1))] == value)


@kernel("void(f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], i8, f8[:, ::1])")
def score_numbers(
    rows: Floats,
    features: Ints,
    cuts: Floats,
    levels: Floats,
    marks: Floats,
    first_range: int,
    scores: Floats,
) -> None:
    """Writes the level, spread and range scores. Those of a missing value stay 0."""
    count = len(features)
    for row in range(len(rows)):
        for place in range(count):
            value = rows[row, uint64(features[place])] * marks[SCALE, place] + marks[SHIFT, place]
            if abs(value) <= LARGEST_MEASURE:
                level = levels[place, uint64(_cell(cuts, place, value))]
                above, below = value - cuts[place, CUTS - 1], cuts[place, 0] - value
                if above > 0:
                    level += min(MOST_TAIL, above * marks[HIGH_SLOPE, place])
                elif below > 0:
                    level -= min(MOST_TAIL, below * marks[LOW_SLOPE, place])
                scores[row, place] = level
                spread = level * level - marks[MEAN_SPREAD, place]
                scores[row, uint64(count + place)] = SPREAD_SCALE * spread
                excess = max(value - marks[HIGH, place], marks[LOW, place] - value)
                if excess > 0:
                    scores[row, uint64(first_range + place)] = min(1, excess / marks[WIDTH, place])
