"""DCS-LA with EDDM (Pinagé, dos Santos and Gama, Data Mining and Knowledge Discovery 2020)."""

import math

import numpy as np

from moadrift.core.contract import Block, Floats, Ints, OnlineModel, Setting
from moadrift.core.detector import Growth
from moadrift.core.params import Param, choice, preset_param, shown
from moadrift.core.pipeline import EventSink, Pipeline
from moadrift.errors import InputError
from moadrift.stats import rng
from moadrift.stats.categories import Categories
from moadrift.stats.ensembles.local_accuracy import LocalAccuracy
from moadrift.stats.series import eddms
from moadrift.stats.series.eddms import Eddms

TRAINING_SHARE = 0.7
BUFFER_ROWS = 500
# Predictions past a drift are wasted, so it looks only this far ahead.
STEP = 512


class Pinage(Pipeline):
    """Hoeffding trees that label rows for each other, and alarm when one starts to dissent.

    It requests no label after the initial training, so it can notice a change but hardly mend one.

    Examples:
        >>> from moadrift import evaluate
        >>> result = evaluate("moa:generators.SEAGenerator", Pinage(), rows=1500)
        >>> result.req_labels
        0.0

    References:
        Pinagé, dos Santos and Gama, Data Mining and Knowledge Discovery, 2020.
    """

    needs = "model"
    warms_up = True
    growth = Growth(time="features", memory="features")

    preset: Param[str] = preset_param()
    trees: Param[int] = Param(10, 2, 1000, "The size of the ensemble.")
    neighbours: Param[int] = Param(
        5, 1, 1000, "Validation rows on which a member's competence is judged."
    )
    rate: Param[float] = Param(
        0.0, 0, 10, "How often each tree learns a row with its pseudo-label.", 0.001
    )
    warning: Param[float] = Param(
        0.75, 0, 1, "EDDM's level below which errors are buffered.", paper=0.9
    )
    drift: Param[float] = Param(0.6, 0, 1, "EDDM's level below which it alarms.", paper=0.85)
    settling: Param[int] = Param(
        100, 0, 1e6, "Errors before EDDM's highest level starts to count.", paper=0
    )
    response: Param[str] = choice(
        ("teach", "replace", "none"),
        "At a drift: teach that tree its buffer, replace the trees and validation set, or none.",
        paper="replace",
    )

    def check_parameters(self) -> None:
        if self.drift > self.warning:
            raise InputError(
                f"drift must be at most warning, {shown(self.warning)}, got {shown(self.drift)}"
            )

    def start(self, setting: Setting) -> None:
        self._setting = setting
        self._rng = rng.seeded(setting.seed)
        self._watch_afresh()

    def train(self, training: Block) -> None:
        known = training.labelled()
        # A tree takes codes above those it was made for as missing, so unseen ones must come last.
        self._categories = Categories(known.rows, self._setting.nominal, len(training))
        self._first_training = Block(self._categories.of(known.rows), known.labels)
        split = int(TRAINING_SHARE * len(self._first_training))
        self._rebuild(self._first_training[:split], self._first_training[split:])
        self._row = len(training)
        self._next_lesson = self._row + self._rows_to_next_lesson()

    def advance(self, rows: Floats, events: EventSink) -> Floats:
        events.switch_to("predict")
        step = rows[: int(min(STEP, np.floor(self._next_lesson) - self._row + 1))]
        step = self._categories.of(step)
        votes = self._votes(step)

        events.switch_to("detect")
        labels = self._selector.pseudo_labels(step, votes, self._members)
        marks = np.zeros(votes.shape, np.int64)
        alarm = self._eddms.scan(votes, labels, marks)
        count = alarm.row + 1 if alarm else len(step)
        done = Block(step, labels)[:count]
        for member in np.flatnonzero(marks.any(axis=1)).tolist():
            self._buffer(member, done, marks[member, :count])

        events.switch_to("handle")
        while self._next_lesson < self._row + count:
            member = rng.below(self._rng, self.trees)
            self._teach(member, done[-1:], in_background=marks[member, count - 1] != eddms.CALM)
            self._next_lesson += self._rows_to_next_lesson()
        if alarm:
            events.alarm(alarm.after(self._row))
            self._respond(events)
        self._row += count
        return labels[:count]

    def _rows_to_next_lesson(self) -> float:
        """A Poisson weight for every tree and row is one Poisson process of lessons for all."""
        return rng.exponential(self._rng) / (self.rate * self.trees) if self.rate else math.inf

    def _buffer(self, member: int, done: Block, marks: Ints) -> None:
        fresh = np.flatnonzero(marks == eddms.FIRST_WARNING).max(initial=-1)
        warned = done[(marks != eddms.CALM) & (np.arange(len(marks)) >= fresh)]
        if fresh >= 0:
            self._backgrounds.pop(member, None)
        earlier = [] if fresh >= 0 else [self._buffers[member]]
        self._buffers[member] = Block.join([*earlier, warned])[-BUFFER_ROWS:]

    def _teach(self, member: int, lessons: Block, in_background: bool) -> None:
        if in_background:
            self._background(member).learn(lessons, np.ones(len(lessons)))
        else:
            self._members[member].learn(lessons, np.ones(len(lessons)))
            self._selector.forget(member)

    def _respond(self, events: EventSink) -> None:
        buffer = self._buffers[self._eddms.drifted]
        if self.response == "teach":
            self._teach(self._eddms.drifted, buffer, in_background=False)
        elif self.response == "replace":
            self._rebuild(buffer, buffer)
        if self.response != "none":
            events.refitted()
        self._watch_afresh()

    def _rebuild(self, training: Block, validation: Block) -> None:
        """The background trees learn by online bagging, and become the members."""
        self._members = [self._background(member) for member in range(self.trees)]
        for tree in self._members:
            tree.learn(training, rng.poissons(self._rng, len(training)))
        self._selector = LocalAccuracy(
            validation, self._setting.nominal, self.neighbours, self.trees
        )
        self._backgrounds.clear()

    def _watch_afresh(self) -> None:
        self._eddms = Eddms(self.trees, self.warning, self.drift, self.settling)
        self._backgrounds: dict[int, OnlineModel] = {}
        self._buffers: dict[int, Block] = {}

    def _background(self, member: int) -> OnlineModel:
        if member not in self._backgrounds:
            trees, seed = self._setting.trees, self._setting.seed
            assert trees is not None
            self._backgrounds[member] = trees.untrained(self._first_training, seed)
        return self._backgrounds[member]

    def _votes(self, rows: Floats) -> Floats:
        return np.array([tree.predict(Block(rows)).predictions for tree in self._members])

    def peek(self, rows: Floats) -> Floats:
        ranked = self._categories.of(rows)
        return self._selector.pseudo_labels(ranked, self._votes(ranked), self._members)
