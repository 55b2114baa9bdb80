"""Sets the ladder's variances and limits, from the stream's noise and the false-alarm interval."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.calibration import z_quantile
from moadrift.stats.multiscale import kinds
from moadrift.stats.multiscale.drifts import Drifts
from moadrift.stats.multiscale.ladder import (
    COUNT,
    DEPENDENT,
    FALL,
    LEAST_BASELINE,
    LENGTHS,
    MIN_FALL,
    MIN_RISE,
    MOMENTS,
    RISE,
    RUNGS,
    SINGLE,
    TICK,
    VARIANCE,
    WEIGHT,
    Ladder,
)
from moadrift.stats.multiscale.noise import long_run_variances, moments
from moadrift.stats.multiscale.records import Records
from moadrift.stats.multiscale.relations import standardised
from moadrift.stats.multiscale.scorer import Scorer

# About this many rungs' worth of windows share the false alarms equally, and longer ones get less.
EQUAL_RUNGS = 8
# The pooled tests' share of the false alarms.
POOLED_SHARE = 2 / 3
# Overlapping windows and correlated scores pass their limits together, as one alarm.
CLUMP = 4
# A feature can stay this share of its range outside it, for as long as it is autocorrelated.
USUAL_EXCESS = 0.005
# From this rung on, a window that lies two thirds of the range outside it is never put down to
# autocorrelation.
GROSS_RUNG, GROSS_EXCESS = 3, 2 / 3
# The shifts that are put down to a reference that is worth only one independent row.
RANGE_DOUBT, MOST_RANGE_DOUBT, OTHER_DOUBT = 5, 0.8, 10
# A score with a variance inflation factor above this stays out of the pooled tests.
MOST_POOLED_INFLATION = 4
# A feature that nearly always repeats its value moves in long runs.
STICKY = 0.98
# After a brief gap, the next must have this many times as many missing values.
GAP_MARGIN = 1.5
# No score's mean can move this far.
OUT_OF_REACH = 4


class Thresholds:
    """Limits for independent rows come from the normal and chi-square tails.

    For dependent rows, a score's variance is its long-run variance, times a tolerance
    from `Records`.
    """

    def __init__(self, scorer: Scorer, sampled: Floats, interval: float, min_effect: float) -> None:
        lines = standardised(sampled)
        weights = np.where(scorer.kinds == kinds.CATEGORY, 1 - sampled.mean(axis=0), 1)
        groups = [scorer.of_kind(kind) for kind in range(kinds.POOLED)]
        self.overlaps = np.array([_overlap(lines[each], weights[each]) for each in groups])

        rungs = np.arange(RUNGS)
        shares = np.minimum(1, (EQUAL_RUNGS / (rungs + 3)) ** 4) / (EQUAL_RUNGS + 1)
        alphas = CLUMP * shares * (TICK << rungs) / interval / 2
        varying = max(1, lines.any(axis=1).sum())
        pooled = sum(each.stop - each.start > 1 for each in groups)
        single_share = 1 - POOLED_SHARE if pooled else 1
        self.single = np.array([_z(alpha * single_share / varying / 2) ** 2 for alpha in alphas])
        self.pooled_z = np.array([_z(alpha * POOLED_SHARE / max(1, pooled)) for alpha in alphas])

        self.min_shift = kinds.UNIT * min_effect
        self.tolerances = np.ones((RUNGS, len(scorer.kinds)))
        self.least_pooled = np.zeros((RUNGS, kinds.POOLED))
        self.autocorrelated = False

    def allow_for(self, highest: Floats, ladder: Ladder, scorer: Scorer) -> None:
        """Fits the limits to the highest evidence that the reference itself showed."""
        records = Records(highest, ladder, scorer, self.single)
        self.tolerances, self.least_pooled = records.tolerances(), records.least_pooled()

    def update(self, drifts: Drifts, provisional: int) -> None:
        """Brings the ladder up to date with the rows so far.

        `provisional` is the length of a reference that may yet prove too short, or else 0.
        """
        ladder, scorer, drifted = drifts.ladder, drifts.scorer, drifts.drifted()
        totals, rungs = ladder.totals, ladder.rungs
        dependent = long_run_variances(ladder.rows, totals, rungs)
        mean, variance, third = moments(totals)
        usual_mean, usual_variance, _ = moments(np.where(drifted, drifts.usual, totals[:MOMENTS]))
        # One imagined extreme row keeps a score that never varied from alarming at its first move.
        imagined = 1 / np.maximum(LEAST_BASELINE, totals[COUNT])
        # The residual of near copies is 0 but for rare rows, so it gets any residual's variance.
        added = imagined + (scorer.kinds == kinds.RESIDUAL) * np.maximum(
            0, kinds.UNIT**2 - variance
        )
        own = (np.maximum(variance, usual_variance) + added) * (1 + 8 * imagined)
        long_run = rungs[VARIANCE] * np.where(drifted, own / (usual_variance + added), 1)
        long_run = np.where(dependent, long_run + added, own)
        inflations = long_run / own
        levels, ranges = scorer.of_kind(kinds.LEVEL), scorer.of_kind(kinds.RANGE)
        outside = drifted[ranges] * own[ranges] * inflations[:, levels]
        long_run[:, ranges] = np.maximum(long_run[:, ranges], outside)

        clumps = np.where(dependent, np.maximum(1, long_run / (variance + 1e-9)), 1)
        skew, rare = third / (variance + 1e-9), imagined / (variance + imagined)
        rungs[VARIANCE] = self.tolerances * long_run
        rungs[RISE] = self.tolerances * (np.maximum(0, skew) * clumps + rare) / 3
        rungs[FALL] = self.tolerances * (np.maximum(0, -skew) * clumps + rare) / 3
        rungs[RISE, :, ranges] += USUAL_EXCESS * np.maximum(0, inflations[:, levels] - 1)
        self._bound_ranges(rungs, scorer)
        # Evidence is at most a surplus over its tail, so this tail lets such a gap pass.
        rungs[RISE] += ~drifted * GAP_MARGIN * drifts.gaps / self.single[:, None]

        telling = ((scorer.kinds <= kinds.SPREAD) | (scorer.kinds == kinds.CATEGORY)) & dependent
        telling |= (scorer.kinds == kinds.REPEAT) & (usual_mean > STICKY)
        slowest = telling * inflations[max(0, provisional.bit_length() - 8)]
        self._mark_dependent(ladder, scorer, slowest, provisional)
        totals[MIN_RISE] += OUT_OF_REACH * drifts.muted()
        # Fewer repeats are no fault, and other scores tell whether the values have changed.
        repeats = ~drifted & (scorer.kinds == kinds.REPEAT)
        totals[MIN_FALL] = totals[MIN_RISE] + OUT_OF_REACH * repeats

        self.autocorrelated = bool((inflations[2, : scorer.starts[kinds.POOLED]] > 2).any())
        weights = np.where(scorer.kinds == kinds.CATEGORY, 1 - mean, 1)
        totals[WEIGHT] = weights * (~drifted & (inflations[2] < MOST_POOLED_INFLATION))
        degrees = np.bincount(scorer.kinds, totals[WEIGHT] * (1 - rare), kinds.KINDS)
        ladder.limits[:, :SINGLE] = self._pooled_limits(degrees[:SINGLE].astype(float))
        ladder.limits[:, SINGLE] = self.single

    def _bound_ranges(self, rungs: Floats, scorer: Scorer) -> None:
        """Keeps a gross excess in sight. A recentred feature's range is too rough for that."""
        scores = scorer.starts[kinds.RANGE] + np.flatnonzero(~scorer.ranks.recentred())
        variance, rise = rungs[VARIANCE, GROSS_RUNG:], rungs[RISE, GROSS_RUNG:]
        most = (LENGTHS / self.single * GROSS_EXCESS**2)[GROSS_RUNG:, None]
        most = most * self.tolerances[GROSS_RUNG:, scores]
        factors = np.minimum(1, most / (variance[:, scores] + GROSS_EXCESS * rise[:, scores]))
        variance[:, scores] *= factors
        rise[:, scores] *= factors

    def _mark_dependent(
        self, ladder: Ladder, scorer: Scorer, inflations: Floats, provisional: int
    ) -> None:
        """Spreads each feature's largest inflation, if it has any, to all of its scores."""
        by_feature = np.zeros(scorer.features.max() + 1)
        np.maximum.at(by_feature, scorer.features, inflations)
        inflations = np.maximum(by_feature[scorer.features], by_feature[scorer.partners])
        ladder.totals[DEPENDENT] = inflations > 0
        doubt = inflations / provisional if provisional else 0
        ladder.totals[MIN_RISE] = self.min_shift + np.where(
            scorer.kinds == kinds.RANGE,
            np.minimum(MOST_RANGE_DOUBT, RANGE_DOUBT * doubt),
            OTHER_DOUBT * doubt * (scorer.kinds < kinds.RANGE),
        )

    def _pooled_limits(self, degrees: Floats) -> Floats:
        """Gives quantiles of the scaled chi-square that has each sum's first three moments."""
        half_variance = np.maximum(1, degrees + self.overlaps)
        scale = (half_variance + 2 * self.overlaps + self.overlaps**1.5) / half_variance
        freedom = np.maximum(1, half_variance / scale**2)
        ninth = 2 / (9 * freedom)
        chi_square = freedom * (1 - ninth + self.pooled_z[:, None] * np.sqrt(ninth)) ** 3
        limits = degrees + scale * (chi_square - freedom)
        # Pairs that share features are uncorrelated, but in a short window they stray together.
        limits[:, kinds.PRODUCT] *= 1 + 6 / LENGTHS
        # In a shorter window, one row that is extreme in all features would pass.
        usable = (LENGTHS[:, None] ** 2 >= 2.25 * degrees) & (degrees > 1.5)
        return np.where(usable, np.maximum(self.least_pooled, limits), np.inf)


def _z(alpha: float) -> float:
    return z_quantile(min(0.05, alpha))


def _overlap(lines: Floats, weights: Floats) -> float:
    """Estimates how far the sum of the squared correlations exceeds that of independent scores."""
    rows = lines.shape[1]
    products = (lines.T * weights) @ lines
    diagonal = products.diagonal()
    degrees = diagonal.sum()
    squares = ((products * products).sum() - diagonal @ diagonal) * rows / (rows - 1)
    return max(0, squares - degrees - (degrees / rows) ** 2 - 6 * degrees / rows)
