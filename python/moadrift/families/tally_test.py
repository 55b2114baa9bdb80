"""Window tests whose statistic depends only on what the rows' codes add up to."""

import math
from collections.abc import Callable

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats, Ints, Setting, check_kept
from moadrift.core.detector import Growth
from moadrift.core.params import dependence_param
from moadrift.families.window_test import Verdicts, WindowTest

# The rows compared with double until they fill this many windows, which makes their noise small.
WINDOWS_OF_HISTORY = 10
VALUES_AT_ONCE = 1_000_000


class TallyTest(WindowTest):
    """A method codes each row, as cells or as scores, and says how far apart two tallies are.

    Its limit comes from resampling the past rows in runs. A window that passes it must also pass a
    permutation test against them, since the past may not have shown a rare value yet.
    """

    growth = Growth(time="features", memory="features window")
    names_features = False
    """Whether the codes' columns are the scaled features."""

    dependence = dependence_param()

    def fit_codes(self, rows: Floats) -> int:
        """Fits on scaled rows. Returns the number of cells in a column, or 0 for scores."""
        raise NotImplementedError

    def encode(self, rows: Floats) -> Floats:
        raise NotImplementedError

    def distances(self, past: Floats, recent: Floats) -> Floats:
        """One for each pair of tallies and each column. This is the one for scores."""
        return np.abs(stats.tallies.tally.means(recent) - stats.tallies.tally.means(past))

    def combined(self, distances: Floats) -> Floats:
        return distances.max(axis=-1)

    def published(self, recent: Floats) -> Verdicts:
        """The published rule, on the tallies of the next windows."""
        raise NotImplementedError

    def statistics(self, recent: Floats) -> list[float]:
        return self.combined(self.distances(self._past, recent)).tolist()

    def start(self, setting: Setting) -> None:
        if not self.is_published():
            check_kept(2 * WINDOWS_OF_HISTORY * self.window, setting.width)
        super().start(setting)
        self._level, self._limit = self.level(self.window), math.inf

    def take_reference(self, rows: Floats) -> None:
        fitting, held = self.halves(rows)
        self._scaler = stats.space.scaler.Scaler(fitting, self._nominal_features)
        self._cells = self.fit_codes(self._scaler.apply(fitting))
        self._inflations = self.inflations(rows)
        self.compare_with(self.encode(self._scaler.apply(held)))
        self._codes = self._past_codes[:0]

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        earlier = self._codes if self._grows else self._codes[-self.window :]
        self._codes = np.concatenate([earlier, self.encode(self._scaler.apply(rows[start:]))])
        recent = stats.tallies.tally.of_windows(
            self._codes, self._cells, self.window, self.stride, len(ends)
        )
        return self.published(recent) if self.is_published() else self._calibrated(recent)

    def moved(self, rows: Floats, limit: float) -> tuple[int, ...]:
        if not self.names_features:
            return ()
        window = self.tally(self.encode(self._scaler.apply(rows[-self.window :])))
        distances = self.distances(self._past, window)[0]
        return self._scaler.features_of(distances, (limit + distances.max()) / 2)

    def _calibrated(self, recent: Floats) -> Verdicts:
        statistics = self.statistics(recent)
        for test in range(len(recent)):
            first = len(self._codes) - (len(recent) - 1 - test) * self.stride - self.window
            if statistics[test] > self._limit:
                window = self._codes[first : first + self.window]
                self._limit = max(self._limit, self._permuted_limit(window))
            yield statistics[test], self._limit
            if self._grows and first >= len(self._past_codes):
                self.compare_with(np.concatenate([self._past_codes, self._codes[:first]]))
                self._codes, statistics = self._codes[first:], self.statistics(recent)

    def compare_with(self, codes: Floats) -> None:
        self._past_codes, self._past = codes, self.tally(codes)
        self._grows = not self.is_published() and len(codes) < WINDOWS_OF_HISTORY * self.window
        if not self.is_published():
            count, run = stats.calibration.stand_in(len(codes), self.window, self._inflations)
            picks = stats.rng.runs(self._rng, stats.calibration.ROUNDS, len(codes), count, run)
            scale = self.window / count
            draws = self._draws(codes, picks, lambda drawn: (self._past, drawn * scale))
            limit = self._limit_from(draws, stats.calibration.deviations(self._level))
            self._limit = stats.calibration.reachable(limit, draws, run)

    def _permuted_limit(self, window: Floats) -> float:
        pool = np.concatenate([self._past_codes, window])
        total = self._past + self.tally(window)
        picks = stats.rng.subsets(self._rng, stats.calibration.ROUNDS, len(pool), self.window)
        draws = self._draws(pool, picks, lambda drawn: (total - drawn, drawn))
        # Resampling understates the noise of sparse cells, so there this test is no mere guard.
        at = stats.calibration.deviations if self._cells else stats.calibration.guard_deviations
        return self._limit_from(draws, at(self._level))

    def _draws(
        self, codes: Floats, picks: Ints, pair: Callable[[Floats], tuple[Floats, Floats]]
    ) -> Floats:
        parts = np.array_split(picks, 1 + len(picks) * self._past.size // VALUES_AT_ONCE)
        tallies = (stats.tallies.tally.of_picks(codes, self._cells, part) for part in parts)
        return np.concatenate([self.combined(self.distances(*pair(each))) for each in tallies])

    def _limit_from(self, draws: Floats, z: float) -> float:
        if self._cells:
            return stats.calibration.upper_limit(draws, z)
        # It is the square of a difference of means that has a gamma distribution.
        return max(0, stats.calibration.upper_limit(draws**2, z)) ** 0.5

    def tally(self, codes: Floats) -> Floats:
        return stats.tallies.tally.of_windows(codes, self._cells, len(codes), 1, 1)
