"""Student-teacher drift detection (Cerqueira, Gomes, Bifet and Torgo, Machine Learning 2022)."""

import math

import numpy as np

from moadrift import stats
from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Model, Setting
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, choice, preset_param

# With the teacher's seed the student would be its clone, and never disagree.
STUDENT_SEED_OFFSET = 1_000_003


class STUDD(Detector):
    """Alarms when a student, trained to mimic the model, starts to disagree with it.

    The student is the same kind of model, fitted on the teacher's predictions. A Page-Hinkley
    test watches how often they differ. It cannot see a change that moves both alike.
    """

    needs = "model"
    warms_up = True
    growth = Growth(time="features", memory="features")

    preset = preset_param()
    delta = Param(
        0.02, 0, 1, "The rise in disagreement that the Page-Hinkley test tolerates.", paper=0.001
    )
    threshold = Param(50.0, 0, 1e6, "The Page-Hinkley sum above which it alarms.")
    scale = choice(
        ("noise", "none"), "Whether steps are divided by the noise of the disagreement.", "none"
    )
    student_size = Param(0.3, 0.001, 1, "The student's share of an ensemble's members.", paper=1.0)
    student_rows = Param(
        0.8, 0.1, 1, "The share of the reference rows that the student learns from.", paper=1.0
    )
    window = Param(
        500, 10, 1e6, "Rows taken as the reference when no training rows are given.", tuned=False
    )

    def start(self, setting: Setting) -> None:
        self._setting = setting
        self._test = stats.series.page_hinkley.PageHinkley(
            self.delta, self.threshold, self.scale == "noise"
        )
        self._first_rows = Batcher(self.window)
        self._student: Model | None = None

    def learn(self, reference: Block) -> None:
        chosen = np.diff(np.ceil(np.arange(len(reference) + 1) * self.student_rows)) > 0
        lessons = Block(reference.rows, reference.predictions, first=reference.first)[chosen]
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
        mimicked = self._student.predict(Block(watched.rows, first=watched.first))
        row = self._test.add(np.asarray(mimicked.predictions != watched.predictions, dtype=float))
        if row < 0:
            return None
        alarm = Alarm(skipped + row, self._test.statistic, self.threshold)
        self._test.reset()
        return alarm

    def current_statistic(self) -> float:
        return self._test.statistic if self._student else math.nan
