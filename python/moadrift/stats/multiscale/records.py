"""Turns the highest evidence that the reference itself showed into factors on the limits."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.multiscale import kinds
from moadrift.stats.multiscale.ladder import (
    COUNT,
    DEPENDENT,
    LENGTHS,
    MOMENTS,
    RUNGS,
    SINGLE,
    SUM,
    TICK,
    WINDOWS,
    Ladder,
)
from moadrift.stats.multiscale.scorer import Scorer

# By kind, a window may have this many times the evidence that any like it had in the reference.
RECORD_MARGINS = np.where(np.arange(kinds.KINDS) == kinds.PRODUCT, 4, 2)
POOLED_MARGIN = 1.5
# A reference of this many windows that never came near the limit lowers it, to a multiple of its
# record and at most to a share. The longer-tailed kinds keep theirs.
MANY_WINDOWS, LOWERED_MARGIN, LEAST_TOLERANCE = 200, 3, 0.3
LONG_TAILED = (kinds.RESIDUAL, kinds.PRODUCT, kinds.CATEGORY, kinds.RANGE)
# Likewise for repeats, in a feature that changes often enough: to a share of a stuck window's.
STUCK_WINDOWS, STUCK_MARGIN, STUCK_SHARE, MOST_REPEATS = 20, 1.25, 0.85, 0.9


class Records:
    """`highest` is what `Ladder.rehearse` gave, and `single` has each rung's limit on one score."""

    def __init__(self, highest: Floats, ladder: Ladder, scorer: Scorer, single: Floats) -> None:
        self.ladder, self.scorer, self.single = ladder, scorer, single
        padded = np.concatenate([highest[:1], highest, highest[-1:]])
        self.highest = np.maximum(highest, np.maximum(padded[:-2], padded[2:]))
        self.dependent = ladder.totals[DEPENDENT] > 0

    def tolerances(self) -> Floats:
        """Gives the factor on each score's variance and tails, by rung."""
        score_kinds, rows = self.scorer.kinds, self.ladder.rows
        ratios = self.highest[:, : len(score_kinds)] / self.single[:, None]
        raised = np.maximum(1, RECORD_MARGINS[score_kinds] * ratios)
        tolerances = np.where(self.dependent | (ratios > 1), raised, 1)

        known = self.dependent & (ratios > 1e-6) & ~np.isin(score_kinds, LONG_TAILED)
        known &= rows >= MANY_WINDOWS * LENGTHS[:, None]
        lowered = np.where(known, np.maximum(LEAST_TOLERANCE, LOWERED_MARGIN * ratios), np.inf)
        reached = np.maximum(STUCK_MARGIN * ratios, STUCK_SHARE * self._stuck_ratios())
        return np.minimum(tolerances, np.minimum(lowered, reached))

    def least_pooled(self) -> Floats:
        """Gives the least limit of each pooled test, by rung."""
        highest = self.highest[:, len(self.scorer.kinds) : -1]
        passed = highest > self.ladder.limits[:, :SINGLE]
        return np.where(passed | self.dependent.any(), POOLED_MARGIN * highest, 0)

    def _stuck_ratios(self) -> Floats:
        """Gives what a window of nothing but repeats would show; infinity for the other scores."""
        ladder, baseline = self.ladder, self.ladder.totals[:MOMENTS]
        varied = self.dependent & (self.scorer.kinds == kinds.REPEAT)
        varied &= baseline[SUM] < MOST_REPEATS * baseline[COUNT]
        ratios = np.full((RUNGS, len(varied)), np.inf)
        for rung in range(RUNGS):
            length = WINDOWS[-1] * TICK << rung
            if STUCK_WINDOWS * length <= ladder.rows:
                sums = np.full(len(varied), float(length))
                evidence = ladder.evidence(rung, length, sums, baseline + length)
                ratios[rung, varied] = evidence[varied] / self.single[rung]
        return ratios
