"""What lies behind a test that passed its limit: which scores moved, and since when."""

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.stats.multiscale import kinds
from moadrift.stats.multiscale.ladder import (
    BEGIN,
    COUNT,
    CUTS,
    RUNGS,
    SINGLE,
    SUM,
    WEIGHT,
    Ladder,
)
from moadrift.stats.multiscale.scorer import Scorer
from moadrift.stats.order import strongest_first

FALSE_DISCOVERIES = 0.01
NAMING_ALPHA = 0.01
# A step that fits at least this share as well as the best is a possible start.
LEAST_FIT = 0.75


class Finding:
    """By score, has the `evidence`, and the means `before` and `after` the window's first row.

    `moved` lists scores, strongest first, and `start` estimates the change's first row.
    """

    def __init__(self, ladder: Ladder, scorer: Scorer, latest_scores: Floats) -> None:
        rung, blocks, test = map(int, ladder.found[1:])
        first, sums = ladder.window(rung, blocks)
        totals, length = ladder.totals, ladder.rows - first
        self.length = length
        self.evidence = ladder.evidence(rung, length, sums, totals) * (totals[BEGIN] <= first)
        self.before = (totals[SUM] - sums) / np.maximum(1, totals[COUNT] - length)
        self.after = sums / length
        self.moved = _moved(self.evidence, scorer, totals[WEIGHT], test)
        self._starts, self._fits = self._steps(ladder, latest_scores[:, self.moved])
        self.start = int(self._starts[self._fits.astype(np.float32).argmax()])

    def could_start_at(self, row: int) -> bool:
        nearest = np.abs(self._starts - row).argmin()
        close = abs(self._starts[nearest] - row) <= self.length / 2
        return close and self._fits[nearest] >= LEAST_FIT * self._fits.max()

    def _steps(self, ladder: Ladder, latest: Floats) -> tuple[Ints, Floats]:
        """Fits one step by least squares: at each of the latest rows, and at each earlier cut."""
        moved, totals = self.moved, ladder.totals
        weights = self.evidence[moved] / (self.after - self.before)[moved]
        mean = (totals[SUM, moved] / totals[COUNT, moved]) @ weights
        starts = list(range(ladder.rows - 1, ladder.rows - 1 - len(latest), -1))
        sums = np.cumsum(latest[::-1] @ weights).tolist()
        for rung in range(RUNGS):
            for blocks in range(1, CUTS):
                start, window = ladder.window(rung, blocks)
                if 0 <= start < ladder.rows - len(latest):
                    starts.append(start)
                    sums.append(window[moved] @ weights)
        lengths = ladder.rows - np.array(starts)
        possible = lengths <= min(2 * self.length, ladder.rows - totals[BEGIN, moved].max())
        lengths, surplus = lengths[possible], (sums - lengths * mean)[possible]
        shares = lengths / totals[COUNT, moved].min()
        return ladder.rows - lengths, np.maximum(0, surplus) ** 2 / (lengths * (1 - shares))


def chi_square_limit(alpha: Floats | float) -> Floats:
    """Approximates the upper quantile of a chi-square with one degree of freedom."""
    return -2 * np.log(alpha) - 3


def _moved(evidence: Floats, scorer: Scorer, weights: Floats, test: int) -> Ints:
    """Chooses by Benjamini and Hochberg within the kind that fired, and by Bonferroni outside."""
    kind = test if test != SINGLE else scorer.kinds[evidence.astype(np.float32).argmax()]
    among = strongest_first(evidence, (scorer.kinds == kind) & ((weights > 0) | (test == SINGLE)))
    ranks = np.arange(1, len(among) + 1)
    passed = evidence[among] >= chi_square_limit(FALSE_DISCOVERIES * ranks / len(among))
    count = max(1, (ranks * passed).max())
    if test != SINGLE:
        # A thin change may leave no score significant: take those with half of the excess.
        excess = np.cumsum(evidence[among] - 1)
        count = max(count, 1 + (excess >= excess[-1] / 2).argmax())
    chosen = evidence >= chi_square_limit(NAMING_ALPHA / len(evidence))
    chosen[among[:count]] = True
    # A shift in one factor moves a product too, and may show there first.
    factors = scorer.relations.products[:, chosen[scorer.of_kind(kinds.PRODUCT)]]
    chosen[factors] |= evidence[factors] >= chi_square_limit(NAMING_ALPHA)
    return strongest_first(evidence, chosen)
