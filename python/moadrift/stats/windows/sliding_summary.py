"""Slides a window over encoded rows, and compares its summary with that of the past rows."""

from collections.abc import Iterator

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.sampling import spread_evenly
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.additive import AdditiveStatistic
from moadrift.stats.windows.comparison import WindowStatistic
from moadrift.stats.windows.scale import Scale


class SlidingSummary(WindowStatistic):
    """An additive statistic of each window. The scaled `past` may grow to `history` rows."""

    past: Floats
    """The summary of `past_codes`."""

    def __init__(
        self, scaler: Scaler, measure: AdditiveStatistic, past: Floats, window: int, history: int
    ) -> None:
        self.scaler, self.measure, self.window, self.history = scaler, measure, window, history
        self._compare_with(measure.encode(past))
        self.codes = self.past_codes[:0]
        self._end = 0  # of the window under test, among the codes

    @property
    def scale(self) -> Scale:  # type: ignore[override]
        return self.measure.scale

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        earlier = self.codes if self._grows() else self.codes[-self.window :]
        self.codes = np.concatenate([earlier, self._encode(rows[start:])])
        windows = self.measure.of_windows(self.codes, self.window, ends.step, len(ends))
        past, self._end = None, len(self.codes) - len(ends) * ends.step
        for test in range(len(ends)):
            if past is not self.past:
                past = self.past
                values = iter(self.measure.between(past, windows[test:]).tolist())
            self._end += ends.step
            yield next(values)

    def replay(self, rows: Floats) -> float:
        recent = self.summary(self._encode(rows[-self.window :]))
        return float(self.measure.between(self.past, recent)[0])

    def moved(self, rows: Floats, threshold: float) -> tuple[int, ...]:
        if not self.measure.names_features:
            return ()
        distances = self.measure.distances(self.past, self.summary(self.window_codes()))[0]
        return self.scaler.features_of(distances, (threshold + distances.max()) / 2)

    def window_codes(self) -> Floats:
        return self.codes[self._end - self.window : self._end]

    def summary(self, codes: Floats) -> Floats:
        return self.measure.of_windows(codes, len(codes), 1, 1)

    def absorb_window(self) -> None:
        """Adds the window to the past's summary."""
        self.past = self.past + self.summary(self.window_codes())

    def fill_past(self, table: Floats) -> None:
        """Adds rows from all over a table to the past, as many as it has room for."""
        count = min(len(table), self.history - len(self.past_codes))
        if count > 0:
            codes = self._encode(table[spread_evenly(count, len(table))])
            self._compare_with(np.concatenate([self.past_codes, codes]))

    def double_past(self) -> bool:
        """Adds the rows that have left the window to the past, once they are as many."""
        left = self._end - self.window
        if not self._grows() or left < len(self.past_codes):
            return False
        self._compare_with(np.concatenate([self.past_codes, self.codes[:left]]))
        self.codes, self._end = self.codes[left:], self.window
        return True

    def _encode(self, rows: Floats) -> Floats:
        return self.measure.encode(self.scaler.apply(rows))

    def _grows(self) -> bool:
        return len(self.past_codes) < self.history

    def _compare_with(self, codes: Floats) -> None:
        self.past_codes, self.past = codes, self.summary(codes)
        self.measure.centre(self.past, self.past * (self.window / len(codes)))
