"""Says how each feature of a finding moved, in its own units."""

import numpy as np

from moadrift.core.contract import Change, Floats, Ints
from moadrift.stats.multiscale import kinds
from moadrift.stats.multiscale.finding import Finding
from moadrift.stats.multiscale.ranks import DEVIATION, HIGH, LOW, MEAN, USUAL_STEP, WIDTH, measured
from moadrift.stats.multiscale.relations import standardised
from moadrift.stats.multiscale.scorer import Scorer

# A feature is stuck if at least this share of its values repeat, and that is this much more.
STUCK, MORE_STUCK = 0.85, 0.25
# A mean that moved this many standard deviations explains whichever score noticed.
PLAIN_SHIFT = 0.75
LEAST_EARLIER = 16
# A product score's mean is about this multiple of the correlation.
PRODUCT_SLOPE = 0.4


class Changes:
    """`rows` are those since the start, or the latest of them, and `earlier` those just before."""

    def __init__(
        self, finding: Finding, scorer: Scorer, earlier: Floats, rows: Floats, scores: Floats
    ) -> None:
        self.finding, self.scorer = finding, scorer
        self.earlier, self.rows, self.scores = earlier, rows, scores
        self.before, self.after = np.clip([finding.before, scores.mean(axis=0)], 0, 1)

    def of(self, feature: int, drifted: bool) -> Change:
        """Picks the plainest account. The earlier rows of a `drifted` feature give its `before`."""
        scorer, moved = self.scorer, self.finding.moved
        own = moved[(scorer.features[moved] == feature) | (scorer.partners[moved] == feature)]
        own_kinds = scorer.kinds[own].tolist()
        missing, repeat = scorer.starts[[kinds.MISSING, kinds.REPEAT]] + feature
        gaps, repeats = (self.after - self.before)[[missing, repeat]]
        by_repeats = own_kinds[0] == kinds.REPEAT
        if kinds.MISSING in own_kinds or (by_repeats and 2 * abs(gaps) > abs(repeats)):
            return self._share(feature, "missing", missing)
        stuck = self.after[repeat] >= STUCK and repeats >= MORE_STUCK
        if stuck or (by_repeats and repeats > 0):
            return self._share(feature, "stuck", repeat)
        if feature in scorer.categories.features:
            return self._of_category(feature)
        return self._of_number(feature, own, drifted) or self._share(feature, "stuck", repeat)

    def _share(self, feature: int, kind: str, score: int, code: float = np.nan) -> Change:
        before, after = float(self.before[score]), float(self.after[score])
        return Change(feature, kind, before, after, None if np.isnan(code) else float(code))

    def _of_category(self, feature: int) -> Change:
        scorer, categories = self.scorer, self.scorer.categories
        counted = np.isin(scorer.kinds, (kinds.CATEGORY, kinds.UNSEEN))
        own = np.flatnonzero(counted & (scorer.features == feature))
        score = own[self.finding.evidence[own].astype(np.float32).argmax()]
        if scorer.kinds[score] == kinds.CATEGORY:
            code = categories.named[score - scorer.starts[kinds.CATEGORY]]
            return self._share(feature, "category", score, code)
        place = score - scorer.starts[kinds.UNSEEN]
        known = categories.codes[categories.starts[place] : categories.starts[place + 1]]
        values = measured(self.rows[:, feature])
        latest = np.r_[np.nan, values[~np.isin(values, known)]][-1]
        return self._share(feature, "new_category", score, latest)

    def _of_number(self, feature: int, own: Ints, drifted: bool) -> Change | None:
        scorer, values = self.scorer, measured(self.rows[:, feature])
        own_kinds = scorer.kinds[own].tolist()
        if own_kinds[0] == kinds.REPEAT or not len(values):
            return None
        place = int(scorer.ranks.features.searchsorted(feature))
        marks = scorer.ranks.marks[:, place].tolist()
        earlier = measured(self.earlier[:, feature])
        was = marks[MEAN], marks[DEVIATION]
        if drifted and len(earlier) >= LEAST_EARLIER:
            was = float(earlier.mean()), float(earlier.std())
        mean, deviation = float(values.mean()), float(values.std())

        inside = scorer.ranks.share_outside(place, values) < 0.5
        low, high = float(values.min()), float(values.max())
        above = high - marks[HIGH] >= marks[LOW] - low
        bound, extreme = (marks[HIGH], high) if above else (marks[LOW], low)
        far = max(high - marks[HIGH], marks[LOW] - low) > marks[WIDTH]
        if inside and not drifted and (far or own_kinds[0] == kinds.RANGE):
            return Change(feature, "out_of_range", bound, extreme)
        # The latest rows may be only part of a cycle. The level scores cover more, or allow for it.
        cut_short = len(self.earlier) == 1
        if inside and (cut_short or scorer.profile is not None):
            level = self.finding.after[place] if cut_short else self.scores[:, place].mean()
            mean = was[0] + float(level - self.finding.before[place]) / kinds.UNIT * was[1]
        shift, plain = abs(mean - was[0]), max(PLAIN_SHIFT, 3 / len(values) ** 0.5)
        noticed = kinds.LEVEL in own_kinds or own_kinds[0] == kinds.RESIDUAL
        if shift > plain * max(deviation, was[1]) or (noticed and shift >= deviation - was[1]):
            return Change(feature, "level", was[0], mean)
        if own_kinds[0] == kinds.STEP and len(values) > 1:
            steps = np.sort(np.abs(np.diff(values)))
            return Change(feature, "noise", marks[USUAL_STEP], float(steps[len(steps) // 2]))
        if own_kinds[0] == kinds.PRODUCT and min(own_kinds) > kinds.SPREAD:
            pair = own[0] - scorer.starts[kinds.PRODUCT]
            one, other = standardised(self.scores[:, scorer.relations.products[:, pair]])
            before = float(scorer.relations.correlations[pair])
            after = float(one @ other)
            if cut_short or after == 0:
                step = (self.finding.after - self.finding.before)[own[0]]
                after = float(np.clip(before + step / PRODUCT_SLOPE, -1, 1))
            return Change(feature, "relation", before, after)
        return Change(feature, "spread", was[1], deviation)
