"""The threshold rule of the detectors that test one feature at a time."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from moadrift.core.contract import Alarm, Floats
from moadrift.stats.closeness import closeness, usual_ratio
from moadrift.stats.dependence.empirical_null import EmpiricalNull
from moadrift.stats.order import strongest_first

# A sliding test peaks about this much higher in a window than one test of that window does.
PEAK_OF_SLIDING = 1.3


class FeatureThresholds:
    """Judges a score for each feature's values, and then one for each missing share.

    `critical` is the threshold for independent rows. An empirical null, if there is one, raises
    it test by test. An alarm names the features whose score passes `naming` times its threshold.

    Scores are distances in a sliding window or, `by_batch`, each batch's -log10 p, which grows
    as the square of a shift.
    """

    def __init__(
        self, width: int, critical: float, by_batch: bool = False, naming: float = 1
    ) -> None:
        self.critical, self.by_batch, self.naming = critical, by_batch, naming
        self.factors = np.ones(2 * width)
        self.null: EmpiricalNull | None = None

    def allow_for_dependence(self, reference: Floats, nominal: Sequence[bool], window: int) -> None:
        """Starts the empirical null from the stream's first reference."""
        self.null = EmpiricalNull(reference, nominal, window, per_feature=True)
        self.factors = self.null.factors()

    def replay(self, table: Floats, scores: Callable[[Floats], Floats]) -> None:
        """Learns how far the `scores` of windows stray within a table that was given."""
        if self.null:
            self.null.replay(table, lambda rows: self._ratios(scores(rows)))
            self.factors = self.null.factors()

    def is_idle(self) -> bool:
        """Says whether only scores above `critical` need be judged, until the next alarm."""
        return self.null is None or self.null.is_idle()

    def thresholds(self) -> Floats:
        return self.critical * (self.factors * self.factors if self.by_batch else self.factors)

    def judge(self, scores: Floats, new_rows: Floats) -> Alarm | None:
        """Takes the latest scores, with the rows that have come since the last."""
        if self.null:
            self.null.add(new_rows)
            self.factors = self.null.factors()
            self.null.record(self._ratios(scores) * (PEAK_OF_SLIDING if self.by_batch else 1))
        thresholds = self.thresholds()
        if not (scores > thresholds).any():
            return None
        excess = (scores / thresholds).reshape(2, -1)
        of_features = excess.max(axis=0)
        moved = strongest_first(of_features, of_features >= self.naming)
        test = moved[0] + len(of_features) * excess[:, moved[0]].argmax()
        self.note_new_reference()
        return Alarm(0, float(scores[test]), float(thresholds[test]), tuple(moved.tolist()))

    def closeness(self, scores: Floats | None) -> float:
        """Says how near the largest shift among the tests is to one that would alarm."""
        if scores is None or not self.critical > 0:
            return math.nan
        largest = float((self._ratios(scores) / self.factors[: len(scores)]).max())
        return closeness(largest, usual_ratio(len(self.factors) // 2))

    def note_new_reference(self) -> None:
        if self.null:
            self.null.note_alarm()
            self.factors = self.null.factors()

    def _ratios(self, scores: Floats) -> Floats:
        ratios = scores / self.critical
        return np.sqrt(ratios) if self.by_batch else ratios
