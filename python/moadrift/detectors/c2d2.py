"""Collaborative concept drift detection (Quon and Gaudiot, ICLR Tiny Papers 2023)."""

import math

import numpy as np

from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Floats, Needs, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, choice, preset_param
from moadrift.stats import order, rng, sampling
from moadrift.stats.categories import MOST_BINS, Categories
from moadrift.stats.features.bins import Bins
from moadrift.stats.features.uncertainty import Uncertainty

COMPONENTS = 4
BATCHES_SHOWN = 200
MOST_CATEGORIES = 255


class C2D2(Detector):
    """Alarms when the information that features carry about the class changes by batch.

    Each batch gives one column of symmetrical uncertainties. The paper scores the finished matrix
    by its SVD. The online forms test each column's distance from the one before by shuffling.

    Examples:
        >>> import numpy as np
        >>> random = np.random.default_rng(0)
        >>> rows = random.normal(size=(4000, 2))
        >>> predictions = np.r_[rows[:2000, 0], rows[2000:, 1]] > 0
        >>> C2D2().update_many(rows, predictions)
        [2999]

    References:
        Quon and Gaudiot, ICLR Tiny Papers, 2023.
    """

    needs: Needs = "model"
    warms_up = True
    growth = Growth(time="features", memory="features batch")

    preset: Param[str] = preset_param()
    form: Param[str] = choice(
        ("predictions", "labels", "offline"),
        "Online on the model's predictions, online on labels, or on all labels in hindsight.",
        paper="offline",
        tuned=False,
    )
    batch: Param[int] = Param(1000, 10, 1e6, "Rows in each batch.")
    bins: Param[int] = Param(10, 2, 255, "Bins for each numeric feature.")
    redundancy: Param[str] = choice(
        ("keep", "fcbf"), "Keep all features, or let FCBF zero the redundant ones."
    )
    shuffles: Param[int] = Param(
        499, 1, 1e6, "Online: a change must exceed this many shuffles of the two batches."
    )
    score: Param[str] = choice(
        ("weighted", "signed", "absolute"),
        "Offline: how the steps of the singular vectors are summed.",
        paper="signed",
        tuned=False,
    )

    _shuffles_made = 0
    """In the latest test, unless it alarmed. Its p-value is about one over this."""

    def check_parameters(self) -> None:
        self.needs = "model" if self.form == "predictions" else "labels"
        self.offline = self.form == "offline"
        self.rule_out("shuffles" if self.offline else "score", by="form")

    def start(self, setting: Setting) -> None:
        check_kept(self.batch, setting.width)
        self._setting, self._rng = setting, rng.seeded(setting.seed)
        self._batcher = Batcher(self.batch)
        self._matrix: list[Floats] = []
        self._previous: Block | None = None
        self._binning: Bins | None = None
        self._row, self._statistic, self._shuffles_made = 0, math.nan, 0

    def learn(self, reference: Block) -> None:
        """A new model's predictions cannot be compared with the old one's, or on its own rows."""
        if self.form == "predictions":
            self._row, self._previous = self._row or len(reference), None
            self._batcher.clear()
        elif self._row == 0:
            self._row = max(0, len(reference) - self.batch)
            size = min(self.batch, len(reference))
            sample = sampling.spread_evenly(size, len(reference))
            self.scan(reference[-size:] if self.offline else reference[sample])

    def scan(self, block: Block) -> Alarm | None:
        self._batch_end = self._row + self._batcher.missing - self.batch
        classes = block.predictions if self.form == "predictions" else block.labels
        alarm = self._batcher.scan(Block(block.rows, classes), self._test)
        self._row = self._batch_end if alarm else self._row + len(block)
        return alarm

    def _test(self, current: Block) -> Alarm | None:
        self._batch_end += self.batch
        self._binning = self._binning or self._bins_of(current)
        own = self._uncertainty(self._recoded(current, MOST_CATEGORIES, pool_lone=False))
        self._matrix.append(np.r_[self._batch_end - 1, own.of_features() * ~self._redundant(own)])
        if self.offline:
            return None
        del self._matrix[:-BATCHES_SHOWN]
        alarm = self._compare(self._previous, current) if self._previous else None
        self._previous = current.copy()
        if alarm:
            self._binning = self._bins_of(current)
        return alarm

    def _compare(self, first: Block, second: Block) -> Alarm | None:
        # Both batches choose the categories' bins, or the shuffles would not be like the split.
        both = self._recoded(Block.join([first, second]), MOST_BINS, pool_lone=True)
        first, second = both[: len(first)], both[len(first) :]
        pooled = self._uncertainty(both)
        ignored = self._redundant(pooled)
        self._statistic, shuffled, self._shuffles_made = pooled.distance_and_shuffled(
            len(first.labelled()), ignored, self.shuffles, self._rng
        )
        if shuffled >= self._statistic - 1e-12:
            return None
        self._shuffles_made = 0
        # Those that account for over a tenth of the squared distance, or else the foremost.
        before, now = (self._uncertainty(each).of_features() for each in (first, second))
        moves = (np.abs(now - before) * ~ignored).astype(np.float32).astype(float)
        least = min(moves.max(), self._statistic / math.sqrt(10))
        moved = order.strongest_first(moves, moves >= least)
        return Alarm(0, self._statistic, shuffled, tuple(moved.tolist()))

    def hindsight(self) -> list[Alarm]:
        """Marks the batch of the highest score, and all within one deviation of it."""
        if not self.offline or len(self._matrix) < 2:
            return []
        scores = self._scores(np.array(self._matrix)[:, 1:])
        limit = float(scores.max() - scores.std())
        marked = np.flatnonzero((scores >= limit - 1e-12) & (np.abs(scores).max() >= 1e-9))
        return [Alarm(int(self._matrix[b + 1][0]), float(scores[b]), limit) for b in marked]

    def _scores(self, matrix: Floats) -> Floats:
        by_batch, values, loadings = np.linalg.svd(matrix, full_matrices=False)
        kept = np.flatnonzero(values > 1e-12 * values[0])[:COMPONENTS]
        # A pair of singular vectors may come with either sign: make the largest loading positive.
        signs = np.sign(loadings[kept, np.abs(loadings[kept]).astype(np.float32).argmax(axis=1)])
        steps = signs * np.diff(by_batch[:, kept], axis=0)
        if self.score == "weighted":
            return np.linalg.norm(values[kept] * steps, axis=1)
        return (steps if self.score == "signed" else np.abs(steps)).sum(axis=1)

    def _recoded(self, block: Block, most: int, pool_lone: bool) -> Block:
        """Numbers the categories by their counts, so that their codes do not matter."""
        categories = Categories(block.rows, self._setting.nominal, most)
        return Block(categories.of(block.rows, pool_lone), block.labels)

    def _bins_of(self, block: Block) -> Bins:
        return Bins(block.rows, self._setting.nominal, self.bins)

    def _uncertainty(self, block: Block) -> Uncertainty:
        assert self._binning is not None and block.labels is not None
        return Uncertainty(self._binning.of(block.rows), block.labels)

    def _redundant(self, uncertainty: Uncertainty) -> np.ndarray:
        if self.redundancy == "fcbf":
            return uncertainty.redundant()
        return np.zeros(self._setting.width, bool)

    def explanation(self) -> Floats:
        return np.array(self._matrix)

    def rows_to_next_test(self) -> int:
        return self._batcher.missing

    def closeness(self) -> float:
        return math.log(max(1, self._shuffles_made)) / math.log(self.shuffles + 1)

    def current_statistic(self) -> float:
        return self._statistic
