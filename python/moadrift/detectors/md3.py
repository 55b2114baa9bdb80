"""Margin density drift detection (Sethi and Kantardzic, Expert Systems with Applications 2017)."""

import math

import numpy as np

from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, preset_param
from moadrift.stats.series.fading_mean import FadingMean

FOLDS = 10


class MD3(Detector):
    """Alarms when the share of rows that the model is unsure of rises or falls.

    It cannot see a change that leaves the model as sure as before.

    Examples:
        >>> import numpy as np
        >>> random = np.random.default_rng(0)
        >>> confidences = np.r_[random.beta(9, 1, 2000), random.beta(3, 2, 500)]
        >>> MD3().update_many(np.zeros(2500), confidences=confidences)
        [2047]

    References:
        Sethi and Kantardzic, Expert Systems with Applications, 2017.
    """

    needs = "model"
    reads_confidence = True
    reads_features = False
    warms_up = True
    growth = Growth(memory="window")

    preset: Param[str] = preset_param()
    window: Param[int] = Param(
        500, 2 * FOLDS, 1e6, "Rows in the reference, and the memory of the share."
    )
    margin: Param[float] = Param(
        0.5, 0, 1, "A row is in the margin if its class leads the rest by at most this."
    )
    sensitivity: Param[float] = Param(
        2.5, 0.01, 100, "Deviations among the reference's folds by which the share must move.", 2.0
    )

    def start(self, setting: Setting) -> None:
        self._first_rows = Batcher(self.window)
        self._density: FadingMean | None = None

    def learn(self, reference: Block) -> None:
        """A model is too sure of its own training rows, so the next rows are the reference."""
        self._first_rows.clear()
        self._density = None

    def scan(self, block: Block) -> Alarm | None:
        assert block.confidences is not None
        inside = (block.confidences <= (1 + self.margin) / 2).astype(float)
        skipped = 0 if self._density else min(len(block), self._first_rows.missing)
        if skipped:
            self._first_rows.scan(Block(inside[:skipped]), self._take_reference)
        if self._density is None or (row := self._density.add(inside[skipped:])) < 0:
            return None
        alarm = Alarm(skipped + row, self._density.distance, self._density.limit)
        self._density = None
        return alarm

    def rows_to_next_test(self) -> int:
        """A row moves the share by at most 1 / `window`."""
        if self._density is None:
            return self._first_rows.missing
        return max(1, int((self._density.limit - self._density.distance) * self.window))

    def closeness(self) -> float:
        limit = self._density.limit if self._density else 0
        return self.current_statistic() / limit if limit else math.nan

    def current_statistic(self) -> float:
        return self._density.distance if self._density else math.nan

    def _take_reference(self, reference: Block) -> None:
        inside = reference.rows
        cuts = np.arange(FOLDS + 1) * len(inside) // FOLDS
        folds = np.add.reduceat(inside, cuts[:-1]) / np.diff(cuts)
        # Ten folds can agree by chance, but never vary less than independent rows do.
        share = (inside.sum() + 1) / (len(inside) + 2)
        deviation = max(folds.std(), math.sqrt(share * (1 - share) * FOLDS / len(inside)))
        self._density = FadingMean(
            float(inside.mean()), 1 / self.window, self.sensitivity * float(deviation)
        )
