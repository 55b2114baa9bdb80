"""Decides when performance has fallen, and whether a drift did harm."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats
from moadrift.performance.estimates import DRAWS, estimates
from moadrift.performance.metrics import Metric
from moadrift.performance.tally import LABELLED

# In the metric's own units for a share, and as a share of the reference's value for an error.
SHARE_TOLERANCE, ERROR_TOLERANCE = 0.03, 0.1
FALSE_ALARM, WRONG_ALL_CLEAR = 0.025, 0.1
# A proven fall is dated from when harm became this likely, until it became this unlikely.
BEGINS, ENDS = 0.8, 0.3
# Labels vouch for a period only if rows of nearly every kind get some.
COVERED = 0.9


class Standard(NamedTuple):
    """What all keys are held to."""

    positive: int | None
    tolerance: float | None
    keys: int

    def allowed(self, metric: Metric) -> float:
        default = ERROR_TOLERANCE if metric.is_error else SHARE_TOLERANCE
        return default if self.tolerance is None else self.tolerance

    def limit(self, metric: Metric, reference: Floats) -> Floats:
        """Gives the worst value that is tolerated."""
        allowed = self.allowed(metric)
        return reference * (1 + allowed) if metric.is_error else reference - allowed


class Performance:
    """One metric of one key in consecutive periods, against its value in the reference."""

    def __init__(self, metric: Metric, tallies: Floats, reference: Floats, rule: Standard) -> None:
        self.metric, self.rule, self._tallies, self._reference = metric, rule, tallies, reference
        before = estimates(metric, reference[None], reference, rule.positive)
        self.before = float(before.estimate[0])
        self._limits = np.random.default_rng(1).permutation(rule.limit(metric, before.lasting[0]))
        found = estimates(metric, tallies, reference, rule.positive)
        self._probabilities = self._probability_of_harm(found.lasting)
        self.estimate, self.low, self.high, self.label_free, self.covered = found[:-1]
        self.worse = np.zeros(len(tallies), bool)
        """Whether each period lies in a fall."""
        for first, _, end in self.falls():
            self.worse[first:end] = True

    def falls(self) -> Iterator[tuple[int, int, int]]:
        """Yields each fall's first period, the one that proved it, and the one after its last.

        The keys share the probability of a false alarm.
        """
        sure = self._probabilities > 1 - max(FALSE_ALARM / self.rule.keys, 0.5 / DRAWS)
        known = np.flatnonzero(~np.isnan(self._probabilities))
        edges = np.flatnonzero(np.diff(np.r_[False, self._probabilities[known] > ENDS, False]))
        for first, end in np.r_[known, len(sure)][edges].reshape(-1, 2).tolist():
            if sure[first:end].any():
                start = first + int((self._probabilities[first:end] > BEGINS).argmax())
                yield start, first + int(sure[first:end].argmax()), end

    def effect(self, first: int, end: int) -> str:
        """Judges a stretch of periods as `harmful`, `unclear`, `unverified` or `harmless`."""
        if any(first - 1 <= start < end for start, _, _ in self.falls()):
            return "harmful"
        if self.worse[first:end].any():  # it had fallen already
            return "unclear"
        tally = self._tallies[first:end].sum(axis=0, keepdims=True)
        whole = estimates(self.metric, tally, self._reference, self.rule.positive)
        [probability] = self._probability_of_harm(whole.lasting)
        if not probability <= WRONG_ALL_CLEAR:
            return "unclear"
        checked = tally[:, LABELLED].any() and whole.covered[0] >= COVERED
        return "harmless" if checked else "unverified"

    def _probability_of_harm(self, draws: Floats) -> Floats:
        excess = draws - self._limits if self.metric.is_error else self._limits - draws
        return np.where(np.isnan(excess[:, 0]), np.nan, (excess > 0).mean(axis=1))


def gravest(effects: list[str]) -> str | None:
    return min(effects, key=("harmful", "unclear", "unverified", "harmless").index, default=None)
