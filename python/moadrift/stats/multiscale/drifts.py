"""The drifts that are open, so that one change raises one alarm, and its end another."""

from collections.abc import Sequence

import numpy as np

from moadrift.core.contract import Change, Flags, Floats, Ints
from moadrift.stats.multiscale import kinds
from moadrift.stats.multiscale.finding import NAMING_ALPHA, Finding, chi_square_limit
from moadrift.stats.multiscale.ladder import (
    BEGIN,
    COUNT,
    DEPENDENT,
    LEAST_BASELINE,
    MOMENTS,
    RUNGS,
    SUM,
    VARIANCE,
    Ladder,
)
from moadrift.stats.multiscale.ranks import measured
from moadrift.stats.multiscale.scorer import Scorer

NONE = -1
# A drift has ended if less than this share of it is left, and this is no chance lull: the
# squared z-values of its scores' ways back add up to so much.
FADED, SURELY_FADED = 0.25, 16
PLAINLY_AWAY = 1.5 * kinds.UNIT
# A score that steps this far at once is not part of a gradual drift.
ABRUPT = 0.5
# A feature that lies this share of its range outside it, over so many rows, is recentred.
FAR, FAR_ROWS = 0.2, 128
# A gap is brief if it lasts at most so many rows, and at most this share of all rows so far.
BRIEF_ROWS, BRIEF_SHARE = 256, 1 / 256


class Drifts:
    """A feature's drift restarts the baselines of its scores, and only of those.

    By feature, `since` is the drift's first row, `reported_kinds` its kind, and `reported` has the
    value before, the value after and the category. By score, `usual` is the baseline that it left,
    `shifts` how far, and `gaps` the longest brief run of missing values that has ended.
    """

    def __init__(self, scorer: Scorer, ladder: Ladder) -> None:
        self.scorer, self.ladder = scorer, ladder
        width = scorer.features.max() + 1
        self.since = np.full(width, NONE)
        self.settled = np.zeros(width, np.int64)
        self.reported = np.zeros((width, 3))
        self.reported_kinds = [""] * width
        self.gaps = np.zeros(len(scorer.kinds))
        self.usual = np.zeros((MOMENTS, len(scorer.kinds)))
        self.shifts = np.zeros(len(scorer.kinds))
        self.latest_start, self.latest_kinds = NONE, np.zeros(kinds.KINDS, bool)

    def drifted(self) -> Flags:
        """Flags the scores of the features that have drifted."""
        return self._touching(self.since != NONE)

    def muted(self) -> Flags:
        """Flags a drifted feature's products, which follow their other factor's cycles now.

        Those that make up a change of relation stay, since they show its end.
        """
        return self.drifted() & (self.scorer.kinds == kinds.PRODUCT) & (self.shifts == 0)

    def features_of(self, scores: Ints) -> list[int]:
        """Names the scores' features; a pair's only if neither moved by itself."""
        features, partners = self.scorer.features[scores], self.scorer.partners[scores]
        pairs = list(zip(features.tolist(), partners.tolist()))
        alone = {one for one, other in pairs if one == other}
        kept = (pair for pair in pairs if pair[0] == pair[1] or alone.isdisjoint(pair))
        return list(dict.fromkeys(feature for pair in kept for feature in pair))

    def open(self, finding: Finding, changes: Sequence[Change], doubtful: bool) -> bool:
        """Opens a drift, or adds to the one that the finding is part of. True if it is new.

        While the reference is `doubtful`, only a fault opens a second drift.
        """
        totals, known = self.ladder.totals, self._known_start(finding, doubtful)
        for change in changes:
            self._report(change)

        features, was = [change.feature for change in changes], self.drifted()
        self.since[features] = finding.start if known == NONE else known
        self.settled[features] = self.ladder.rows + max(LEAST_BASELINE, 3 * finding.length)
        earlier = np.maximum(1, totals[COUNT] - finding.length)
        left = totals[:MOMENTS] * earlier / np.maximum(1, totals[COUNT])
        left[SUM] = finding.before * earlier
        self.usual = np.where(self.drifted() & ~was, left, self.usual)
        restarted = self._restart(features)
        self.shifts[restarted & was] = 0
        moved = finding.moved[restarted[finding.moved]]
        alone = self.scorer.features[moved][self.scorer.kinds[moved] <= kinds.SPREAD]
        by_factor = (self.scorer.kinds == kinds.PRODUCT) & self._touching(self._flags(alone))
        moved = moved[~by_factor[moved]]
        self.shifts[moved] = (finding.after - _means(self.usual))[moved]
        if known == NONE:
            self.latest_start = finding.start
            self.latest_kinds = np.isin(np.arange(kinds.KINDS), self.scorer.kinds[finding.moved])
        return known == NONE

    def close(self, features: list[int]) -> list[Change]:
        """Ends these features' drifts, and gives their scores their usual baselines back."""
        totals, ranks, was = self.ladder.totals, self.scorer.ranks, self.drifted()
        self._note_gaps(features)
        self.since[features] = NONE
        ranks.undo_recentring(np.isin(ranks.features, features))
        self._restart(features)
        back = was & ~self.drifted()
        totals[:MOMENTS, back] = self.usual[:, back]
        totals[BEGIN, back] = self.ladder.rows
        self.shifts[back] = 0
        self.latest_start = NONE
        return [
            Change(feature, "returned", drifted, usual, None if np.isnan(category) else category)
            for feature, (usual, drifted, category) in zip(
                features, self.reported[features].tolist()
            )
        ]

    def returned(self, finding: Finding, scores: Floats) -> list[int]:
        """Gives the features that the finding brings back. `scores` are those since its start."""
        scorer, drifted = self.scorer, self.drifted()
        if not drifted[finding.moved[0]]:
            return []
        moved = finding.moved[drifted[finding.moved]]
        sums, length = scores.sum(axis=0), len(scores)
        away, step = sums / length - _means(self.usual), finding.after - finding.before
        if finding.evidence[moved] @ ((away[moved] / step[moved]) ** 2 - 1) >= 0:
            return []
        baseline = self.usual.copy()
        baseline[COUNT] += length
        baseline[SUM] += sums
        evidence = self.ladder.evidence(_rung(length), length, sums, baseline)
        differs = drifted & (evidence > chi_square_limit(NAMING_ALPHA / len(evidence)))
        # A slow feature's evidence is weak even when it is plainly far from the reference.
        differs |= drifted & (scorer.kinds == kinds.LEVEL) & (np.abs(away) > PLAINLY_AWAY)
        differs &= (scorer.features == scorer.partners) | (self.shifts != 0)
        still = self._flags(np.r_[scorer.features[differs], scorer.partners[differs]])
        named = [feature for feature in self.features_of(moved) if self.since[feature] != NONE]
        if not named or still[named[0]]:
            return []
        alike = np.flatnonzero(np.isin(self.since, self.since[named])).tolist()
        return [feature for feature in dict.fromkeys(named + alike) if not still[feature]]

    def faded(self) -> list[int]:
        """Gives the features of a drift whose rows since its alarm are like the reference."""
        ranks, away = self.scorer.ranks, _means(self.ladder.totals) - _means(self.usual)
        recentred = ranks.features[ranks.recentred()]
        for start in np.unique(self.since[self.since != NONE]):
            members = self.since == start
            shifts = self.shifts * self._touching(members)
            ready = self.settled[members].max() <= self.ladder.rows and not members[recentred].any()
            if ready and shifts @ away < FADED * (shifts @ shifts) and self._has_left(shifts, away):
                return np.flatnonzero(members).tolist()
        return []

    def recentre(self, latest: Floats) -> bool:
        """Moves the scale of features that have left it, so that their next change shows too.

        Moves it back once their values are within the range again. True if it moved any.
        """
        ranks, moved = self.scorer.ranks, []
        count, excess = self.ladder.totals[:2, self.scorer.of_kind(kinds.RANGE)]
        ready = (self.since[ranks.features] != NONE) & (count >= FAR_ROWS)
        far = ready & (excess > FAR * count)
        for place in np.flatnonzero(far | (ready & ranks.recentred())).tolist():
            values = measured(latest[-FAR_ROWS:, ranks.features[place]])
            if len(values) and (far[place] or ranks.share_outside(place, values) < FAR / 2):
                ranks.undo_recentring(place)
                if far[place]:
                    ranks.recentre(place, values)
                moved.append(ranks.features[place])
        if moved:
            self._restart(moved)
        return bool(moved)

    def _has_left(self, shifts: Floats, away: Floats) -> bool:
        """Whether the rows since the drift's alarm surely differ from its level."""
        evidence = 0.0
        for score in np.flatnonzero(shifts):
            count = int(self.ladder.totals[COUNT, score])
            variance = self.ladder.rungs[VARIANCE, _rung(count), score]
            evidence += count * (shifts[score] - away[score]) ** 2 / variance
        return evidence > SURELY_FADED

    def _report(self, change: Change) -> None:
        """Keeps a drift's first account, and brings it up to date from later ones of its kind."""
        feature, category = change.feature, np.nan if change.category is None else change.category
        if self.since[feature] == NONE:
            self.reported[feature] = change.before, change.after, category
            self.reported_kinds[feature] = change.kind
        elif change.kind == self.reported_kinds[feature] and np.isnan(self.reported[feature, 2]):
            self.reported[feature, 1] = change.after

    def _note_gaps(self, features: list[int]) -> None:
        """In an autocorrelated feature, a brief gap that has ended is a burst, which will recur."""
        rows, dependent = self.ladder.rows, self.ladder.totals[DEPENDENT]
        for feature in features:
            score, length = self.scorer.starts[kinds.MISSING] + feature, rows - self.since[feature]
            brief = length <= min(BRIEF_ROWS, BRIEF_SHARE * rows)
            if brief and self.shifts[score] > 0 and dependent[score]:
                self.gaps[score] = max(self.gaps[score], length)

    def _known_start(self, finding: Finding, doubtful: bool) -> int:
        """Gives the start of the open drift that the finding is part of, if any."""
        top, scorer, rows = finding.moved[0], self.scorer, self.ladder.rows
        kind, step = scorer.kinds[top], (finding.after - finding.before)[top]
        since = max(self.since[scorer.features[top]], self.since[scorer.partners[top]])
        if since != NONE and (kind < kinds.FAULTS or self.shifts[top]):
            # A gradual drift goes on in the same direction, with no long rest in between.
            rest = finding.start - (rows - self.ladder.totals[COUNT, top])
            further = self.shifts[top] * step >= 0 and abs(step) < ABRUPT
            if further and rest <= 2 * (rows - finding.start) + LEAST_BASELINE:
                return int(since)
        fault = kind >= kinds.FAULTS or (kind == kinds.RANGE and step >= ABRUPT)
        if self.latest_start == NONE or (fault and not self.latest_kinds[kind]):
            return NONE
        if doubtful and (kind < kinds.STEP or abs(step) < ABRUPT):
            return self.latest_start
        close = abs(finding.start - self.latest_start) <= LEAST_BASELINE
        return self.latest_start if close or finding.could_start_at(self.latest_start) else NONE

    def _restart(self, features: Ints | list[int]) -> Flags:
        chosen = self._touching(self._flags(features))
        self.ladder.totals[:MOMENTS, chosen] = self.ladder.ratios[:] = 0
        self.ladder.totals[BEGIN, chosen] = self.ladder.rows + LEAST_BASELINE
        return chosen

    def _flags(self, features: Ints | list[int]) -> Flags:
        return np.bincount(features, minlength=len(self.since)) > 0

    def _touching(self, features: Flags) -> Flags:
        return features[self.scorer.features] | features[self.scorer.partners]


def _rung(length: int) -> int:
    return min(RUNGS - 1, max(0, (length - 1).bit_length() - 5))


def _means(baseline: Floats) -> Floats:
    return baseline[SUM] / np.maximum(1, baseline[COUNT])
