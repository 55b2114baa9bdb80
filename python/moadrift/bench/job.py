"""One evaluation: what to run, and running it in this process."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moadrift.bench import machine
from moadrift.bench.result import Result
from moadrift.core.detector import Detector
from moadrift.core.model_spec import is_simulated
from moadrift.errors import InputError
from moadrift.factory import check_lang
from moadrift.lookup import is_ours, python_detector
from moadrift.streams.catalogue import CATALOGUE
from moadrift.streams.opening import Spooled, is_pipe

if TYPE_CHECKING:
    from moadrift.streams.selection import LabelledSource

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Job:
    stream: Any
    detector: Any
    lang: str | None = None
    model: Any = "forest"
    train: int = 500
    block: int | None = None
    cooldown: int | None = None
    handling: str = "replace"
    seed: int = 0
    class_column: str | int = "last"
    columns: Sequence[str | int] | None = None
    ignore: Sequence[str | int] | None = None
    rows: int | None = None
    data: Path | None = None
    change_points: Sequence[int] | None = None
    change_width: int | None = None
    skip: int = 0
    """Rows to pass over. Those of the result then count from the first one after them."""

    def method(self) -> tuple[Detector, str]:
        """The detector's Python form, which checks its parameters, and the language to run."""
        detector = python_detector(self.detector)
        # A spec may name either twin; an object is one of them.
        named = isinstance(self.detector, str) and is_ours(detector)
        usual = "java" if named else getattr(self.detector, "lang", "python")
        return detector, check_lang(self.lang or usual, detector)

    def run(self, progress: Progress | None = None) -> Result:
        from moadrift.bridge.evaluator import java_versions, run_evaluator
        from moadrift.bridge.learners import make_learner
        from moadrift.bridge.simulated import simulated_learner

        detector, lang = self.method()
        if detector.offline and self._reads_a_pipe():
            raise InputError(f"{detector.spec} reads its stream twice, so it cannot use a pipe")
        load = machine.OtherLoad()
        source = self._open()
        changes, change_width = self._changes(source.reader.table.truth)
        if is_simulated(self.model):
            learner: Any = simulated_learner(self.model, changes or [], self.train)
        else:
            learner = make_learner(self.model, source.nominal, source.class_names)
        chosen = {name: getattr(self, name) for name in ("train", "block", "cooldown", "handling")}
        options = {name: value for name, value in chosen.items() if value is not None}
        options |= {"seed": self.seed, "instanceLimit": -1}
        options |= {"cooldown": 0} if detector.own_model else {}
        sources = chain([source], iter(self._open, None))
        measured = run_evaluator(sources.__next__, detector, lang, learner, options, progress)
        measured["r_load"] += source.reader.opening_seconds
        return Result(
            stream=str(self.stream) if isinstance(self.stream, str | os.PathLike) else source.name,
            detector=self.detector if isinstance(self.detector, str) else detector.spec,
            lang=lang,
            model=self.model if isinstance(self.model, str) else " ".join(repr(self.model).split()),
            train=self.train,
            handling=self.handling,
            seed=self.seed,
            own_model=detector.own_model,
            offline=detector.offline,
            simulated=is_simulated(self.model) and not detector.own_model,
            change_points=changes,
            change_width=change_width,
            features=source.selection.feature_names,
            left_out=source.selection.left_out,
            versions=machine.python_versions() | java_versions(),
            hardware=dict(machine.hardware()),
            other_cores_busy=load.cores(),
            **measured,
        )

    def _open(self) -> "LabelledSource":
        from moadrift.streams.reading import Reader
        from moadrift.streams.selection import LabelledSource, Selection

        reader = Reader(self.stream, self.rows, self.data)
        reader.skip = self.skip
        return LabelledSource(Selection(reader, self.class_column, self.columns, self.ignore))

    def _reads_a_pipe(self) -> bool:
        if isinstance(self.stream, Spooled):
            return self.stream.from_pipe
        return isinstance(self.stream, str | os.PathLike) and is_pipe(self.stream)

    def _changes(self, truth: dict[str, Any]) -> tuple[list[int] | None, int]:
        """As given, or as the file or the catalogue records them."""
        named = CATALOGUE.get(self.stream) if isinstance(self.stream, str) else None
        recorded = truth.get("change_points", named.change_points if named else None)
        points = recorded if self.change_points is None else self.change_points
        width = truth.get("width", 0) if self.change_width is None else self.change_width
        return None if points is None else [int(row) - self.skip for row in points], width
