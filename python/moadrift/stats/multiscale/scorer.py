"""Turns each row into bounded scores, whose means move when its distribution does."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.multiscale import kinds
from moadrift.stats.multiscale.categories import Categories, score_categories
from moadrift.stats.multiscale.ladder import TICK
from moadrift.stats.multiscale.ranks import SCALE, SHIFT, USUAL_STEP, Ranks, score_numbers
from moadrift.stats.multiscale.relations import Relations, score_relations
from moadrift.stats.multiscale.seasons import SeasonTotals, expected
from moadrift.stats.order import LARGEST_MEASURE

SAMPLE_ROWS = 256
# So many scores fit in the processor's cache.
CHUNK_SCORES = 64_000


class Scorer:
    """`kinds`, `features` and `partners` say what each score is.

    A score of one feature is its own partner. The scores of one kind are those from `starts[kind]`
    to `starts[kind + 1]`. A value after a row's features is its time, and `profile` then has what
    each hour adds to the scores, which is taken off.
    """

    def __init__(self, reference: Floats, nominal: Sequence[bool]) -> None:
        flags = np.array(nominal, bool)
        numbers, words, every = np.flatnonzero(~flags), np.flatnonzero(flags), np.arange(len(flags))
        ranks = self.ranks = Ranks(reference, numbers)
        self.categories = Categories(reference, words)
        sampled, count = sample(reference), len(numbers)
        levels = np.zeros((len(sampled), 3 * count))
        score_numbers(sampled, numbers, ranks.cuts, ranks.levels, ranks.marks, 2 * count, levels)
        self.relations = Relations(levels[:, :count])

        residuals, products = numbers[self.relations.residuals], numbers[self.relations.products]
        smooth = numbers[ranks.marks[USUAL_STEP] > 0]
        owners = [numbers, numbers, residuals[0], products[0], self.categories.owners]
        owners += [smooth, numbers, words, every, every]
        self.starts = np.cumsum([0, *map(len, owners)])
        self.kinds = np.repeat(np.arange(kinds.KINDS), np.diff(self.starts))
        self.features = np.concatenate(owners)
        self.partners = np.concatenate([*owners[:2], residuals[1], products[1], *owners[4:]])

        self.profile: Floats | None = None
        if reference.shape[1] > len(flags):
            totals = SeasonTotals(len(self.kinds))
            for rows, scores in self.chunks(reference):
                totals.add(scores, rows[:, -1])
            self.profile = totals.profile()

    @property
    def chunk_rows(self) -> int:
        return TICK * (4 + CHUNK_SCORES // TICK // len(self.kinds))

    def of_kind(self, kind: int) -> slice:
        return slice(self.starts[kind], self.starts[kind + 1])

    def chunks(self, reference: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Yields the reference's own rows and their scores, a few at a time."""
        previous, size = np.full(reference.shape[1], np.nan), self.chunk_rows
        for at in range(0, len(reference), size):
            rows = reference[at : at + size]
            yield rows, self.scores(rows, previous, held_out=True)
            previous = rows[-1]

    def scores(
        self, rows: Floats, previous: Floats, held_out: bool = False, recentred: bool = True
    ) -> Floats:
        """Scores rows that follow `previous`. `held_out` is for the reference's own rows."""
        ranks, categories, relations, at = self.ranks, self.categories, self.relations, self.starts
        scores, marks, numbers = np.zeros((len(rows), len(self.kinds))), ranks.marks, ranks.features
        if not recentred:
            marks = marks.copy()
            marks[SHIFT], marks[SCALE] = 0, 1
        score_numbers(rows, numbers, ranks.cuts, ranks.levels, marks, at[kinds.RANGE], scores)
        score_relations(
            relations.residuals, relations.slopes, relations.products, at[kinds.RESIDUAL], scores
        )
        if len(categories.features):
            score_categories(
                rows,
                categories.features,
                categories.codes,
                categories.starts,
                categories.held_out if held_out else categories.indicators,
                at[kinds.CATEGORY],
                at[kinds.UNSEEN],
                scores,
            )
        _score_order(rows, previous, numbers, marks, at, scores)
        if self.profile is not None:
            scores -= expected(self.profile, rows[:, -1])
        return scores


def sample(rows: Floats) -> Floats:
    """Gives rows that are spread evenly over all of them."""
    count = min(SAMPLE_ROWS, len(rows))
    return rows[np.arange(count) * len(rows) // count]


@kernel("void(f8[:, ::1], f8[::1], i8[::1], f8[:, ::1], i8[::1], f8[:, ::1])")
def _score_order(
    rows: Floats, previous: Floats, numbers: Ints, marks: Floats, starts: Ints, scores: Floats
) -> None:
    """Writes whether each value is missing or repeats the last, and the steps of smooth ones."""
    missing, repeat = starts[kinds.MISSING], starts[kinds.REPEAT]
    for row in range(len(rows)):
        values = rows[row]
        for feature in range(repeat - missing):
            scores[row, uint64(missing + feature)] = not abs(values[feature]) <= LARGEST_MEASURE
        for feature in range(repeat - missing):
            scores[row, uint64(repeat + feature)] = values[feature] == previous[feature]
        score = starts[kinds.STEP]
        for place in range(len(numbers) if score < starts[kinds.STEP + 1] else 0):
            if marks[USUAL_STEP, place] > 0:
                step = abs(values[numbers[place]] - previous[numbers[place]]) * marks[SCALE, place]
                if step <= LARGEST_MEASURE:
                    scores[row, score] = 2 * step / (step + marks[USUAL_STEP, place]) - 1
                score += 1
        previous = values
