"""Student-teacher drift detection (Cerqueira, Gomes, Bifet and Torgo, Machine Learning 2022)."""

import math

import numpy as np

from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Floats, Model, Setting
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, choice, preset_param
from moadrift.stats.categories import Categories
from moadrift.stats.series.page_hinkley import PageHinkley

# With the teacher's seed the student would be its clone, and never disagree.
STUDENT_SEED_OFFSET = 1_000_003


class STUDD(Detector):
    """Alarms when a student, trained to mimic the model, starts to disagree with it.

    The student is the same kind of model, fitted on the teacher's predictions. A Page-Hinkley
    test watches how often they differ. It cannot see a change that moves both alike.

    Examples:
        >>> import numpy as np
        >>> random = np.random.default_rng(0)
        >>> rows = random.normal(size=(3000, 2))
        >>> predictions = (rows[:, 0] > 0) != (np.arange(3000) >= 2000)
        >>> STUDD(model="sklearn:tree.DecisionTreeClassifier").update_many(rows, predictions)[0]
        2015

    References:
        Cerqueira, Gomes, Bifet and Torgo, Machine Learning, 2022.
    """

    needs = "model"
    fits_models = True
    warms_up = True
    growth = Growth(time="features", memory="features")

    preset: Param[str] = preset_param()
    delta: Param[float] = Param(
        0.02, 0, 1, "The rise in disagreement that the Page-Hinkley test tolerates.", paper=0.001
    )
    threshold: Param[float] = Param(50.0, 0, 1e6, "The Page-Hinkley sum above which it alarms.")
    scale: Param[str] = choice(
        ("noise", "none"), "Whether steps are divided by the noise of the disagreement.", "none"
    )
    student_size: Param[float] = Param(
        0.3, 0.001, 1, "The student's share of an ensemble's members.", paper=1.0
    )
    student_rows: Param[float] = Param(
        0.8, 0.1, 1, "The share of the reference rows that the student learns from.", paper=1.0
    )
    categories: Param[str] = choice(
        ("ranked", "coded"),
        "Whether the student sees categories numbered by their counts, or by their own codes.",
        paper="coded",
        tuned=False,
    )
    window: Param[int] = Param(
        500, 10, 1e6, "Rows taken as the reference when no training rows are given.", tuned=False
    )

    _ranks: Categories | None = None

    def start(self, setting: Setting) -> None:
        self._setting = setting
        self._test = PageHinkley(self.delta, self.threshold, self.scale == "noise")
        self._first_rows = Batcher(self.window)
        self._student: Model | None = None
        self._ranks = None

    def learn(self, reference: Block) -> None:
        chosen = np.diff(np.ceil(np.arange(len(reference) + 1) * self.student_rows)) > 0
        if self.categories == "ranked" and any(self._setting.nominal):
            self._ranks = Categories(reference.rows, self._setting.nominal, len(reference))
        rows = self._shown(reference)
        lessons = Block(rows, reference.predictions, first=reference.first)[chosen]
        self._student = self._setting.learner.fit_model(
            lessons, self._setting.seed + STUDENT_SEED_OFFSET, self.student_size
        )
        self._test.reset()

    def scan(self, block: Block) -> Alarm | None:
        skipped = 0 if self._student else min(len(block), self._first_rows.missing)
        if skipped:
            self._first_rows.scan(block[:skipped], self.learn)
        if self._student is None or skipped == len(block):
            return None
        watched = block[skipped:]
        mimicked = self._student.predict(Block(self._shown(watched), first=watched.first))
        row = self._test.add(np.asarray(mimicked.predictions != watched.predictions, dtype=float))
        if row < 0:
            return None
        alarm = Alarm(skipped + row, self._test.statistic, self.threshold)
        self._test.reset()
        return alarm

    def _shown(self, block: Block) -> Floats:
        return block.rows if self._ranks is None else self._ranks.ranks(block.rows)

    def rows_to_next_test(self) -> int:
        return self._test.values_to_signal() if self._student else self._first_rows.missing

    def closeness(self) -> float:
        return self.current_statistic() / self.threshold if self.threshold else math.nan

    def current_statistic(self) -> float:
        return self._test.statistic if self._student else math.nan
