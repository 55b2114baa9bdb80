"""Learns how far a detector's statistic strays on a stream that has not changed."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from moadrift.core.contract import Floats
from moadrift.stats.categories import Categories
from moadrift.stats.dependence.autocorrelation import MISSING, Autocorrelation
from moadrift.stats.dependence.extremes import Extremes
from moadrift.stats.sampling import spread_evenly

# It learns only for so many windows, or it would take a slow drift for normal.
FIRST_WINDOWS = 40
WINDOWS_AFTER_ALARM = 10
FEWEST_PEAKS = 4
MOST_PEAKS = 64
REPLAYS_PER_PEAK = 4
# One peak in this many may be a real change, and is set aside.
PEAKS_PER_CHANGE = 8
MARGIN = 0.63
# A short window is still compared with a reference that lies this many rows back, or more.
LEAST_SPAN = 500


class EmpiricalNull:
    """The factors by which thresholds for independent rows must rise on this stream.

    A *ratio* is a test's statistic over its threshold for independent rows, on a scale that grows
    in proportion to a shift. The null distribution is that of each window's peak ratio. It raises
    a threshold only for rows that are autocorrelated beyond doubt, and not while a feature is out
    of its past range or stuck.

    `reference` holds the rows so far. There is one test of all features together or, with
    `per_feature`, a test of each feature's values and then one of each feature's missing share.

    >>> random = np.random.default_rng(0)
    >>> rows = np.column_stack([random.normal(size=500), random.normal(size=500).cumsum()])
    >>> null = EmpiricalNull(rows, nominal=[False, False], window=100, per_feature=True)
    >>> (null.factors() > 1).tolist()
    [False, True, False, False]
    """

    def __init__(
        self, reference: Floats, nominal: Sequence[bool], window: int, per_feature: bool = False
    ) -> None:
        width = reference.shape[1]
        tests = 2 * width if per_feature else 1
        self.window, self.per_feature = window, per_feature
        self.categories = Categories(reference, nominal)
        self.autocorrelation = Autocorrelation(width, max(window, LEAST_SPAN))
        self.extremes = Extremes(width, window)
        self.inflation = np.ones(tests)
        """Above 1 for the tests whose rows are known not to be independent."""
        self.peaks, self.peak = np.empty((0, tests)), np.zeros(tests)
        self.learnt, self.replayed = np.zeros(tests), False
        self.uncensored = np.zeros(tests, np.int64)
        """How many peaks each test had with a raised threshold. Alarms cut off the others."""
        self.rows, self.peak_start = 0, len(reference)
        self.learn_until = max(len(reference), FIRST_WINDOWS * window)
        for start in range(0, len(reference), 100 * window):
            self.add(reference[start : start + 100 * window])
        self.extremes.accept()

    def replay(self, reference: Floats, ratios: Callable[[Floats], Floats | float]) -> None:
        """Learns from windows across a whole reference. `ratios` tests one window's rows."""
        count = min(MOST_PEAKS, len(reference) // self.window)
        if count <= FEWEST_PEAKS:
            return
        starts = spread_evenly(count * REPLAYS_PER_PEAK, len(reference) - self.window + 1)
        found = np.array([ratios(reference[start : start + self.window]) for start in starts])
        self._keep(found.reshape(count, REPLAYS_PER_PEAK, -1).max(axis=1))
        self.uncensored[:], self.replayed = count, True
        # A cycle too slow to show as autocorrelation makes the reference itself raise alarms.
        alarming = 4 * (self.peaks > 1).sum(axis=0) > count
        self.inflation = np.maximum(self.inflation, np.where(alarming, self.learnt, 1))

    def is_idle(self) -> bool:
        """Whether all factors stay 1 until the next alarm, so that no other call is needed."""
        return self.rows >= self.learn_until and not np.count_nonzero(self.dependent())

    def dependent(self) -> NDArray[np.bool_]:
        return self.inflation > 1

    def add(self, rows: Floats) -> None:
        """Takes the stream's next rows."""
        if self.rows < self.learn_until:
            wanted = self.learn_until - self.rows
            learnt, rows = rows[:wanted], rows[wanted:]
            binned = self.categories.of(learnt)
            self.autocorrelation.add(binned)
            self.extremes.add(learnt, binned, learning=True)
            self.rows += len(learnt)
            scores = self.autocorrelation.inflation
            found = (
                np.concatenate([scores.max(0), scores[MISSING]])
                if self.per_feature
                else scores.max()
            )
            self.inflation = np.maximum(self.inflation, found)
        if len(rows) and not self.is_idle():
            self.extremes.add(rows, self.categories.of(rows), learning=False)

    def factors(self) -> Floats:
        """Each test's factor at the latest row. A ratio above it is an alarm."""
        dependent = self.dependent()
        if not np.count_nonzero(dependent):
            return self.inflation
        unprecedented = self.extremes.unprecedented()
        exempt = np.concatenate([unprecedented] * 2) if self.per_feature else unprecedented.any()
        factors = np.where(self.uncensored > FEWEST_PEAKS, self.learnt, self.inflation)
        return np.where(dependent & ~exempt, np.maximum(1, factors), 1)

    def record(self, ratios: Floats | float) -> None:
        """Takes the ratios of the tests at the latest row, after they were judged."""
        if self.rows < self.learn_until:
            self.peak = np.maximum(self.peak, ratios)
            if self.rows - self.peak_start >= self.window:
                self._keep(np.vstack([self.peaks, self.peak])[-MOST_PEAKS:])
                self.uncensored += self.dependent()
                self.peak, self.peak_start = np.zeros_like(self.peak), self.rows

    def note_alarm(self) -> None:
        """Goes on learning for a while. Nothing is forgotten."""
        self.learn_until = max(self.learn_until, self.rows + WINDOWS_AFTER_ALARM * self.window)
        self.extremes.accept()
        if self.replayed:
            # The new reference is one stretch of rows, which strays as far as a window does.
            self._keep(math.sqrt(2) * self.peaks)
            self.replayed = False

    def _keep(self, peaks: Floats) -> None:
        self.peaks = peaks
        if len(peaks) > FEWEST_PEAKS:
            # The latest peak may be the start of a change that has yet to raise its alarm.
            earlier = np.sort(peaks[:-1], axis=0)
            count, tests = earlier.shape
            high = earlier[-1 - count // PEAKS_PER_CHANGE]
            # The margin grows as the largest of many normal values does, and with fewer peaks.
            self.learnt = high * (MARGIN * math.sqrt(math.log(1000 * tests)) * (1 + 1 / count))
