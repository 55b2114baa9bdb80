"""One evaluation: what to run, and running it in this process."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moadrift.bench import machine
from moadrift.bench.result import Result
from moadrift.core.detector import Detector
from moadrift.factory import check_lang
from moadrift.lookup import is_ours, python_detector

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

    def method(self) -> tuple[Detector, str]:
        """The detector's Python form, which checks its parameters, and the language to run."""
        detector = python_detector(self.detector)
        # An object was written in Python; a spec may name either twin.
        usual = "java" if isinstance(self.detector, str) and is_ours(detector) else "python"
        return detector, check_lang(self.lang or usual, detector)

    def run(self, progress: Progress | None = None) -> Result:
        from moadrift.bridge.evaluator import java_versions, run_evaluator
        from moadrift.bridge.learners import make_learner
        from moadrift.streams.reading import Reader
        from moadrift.streams.selection import LabelledSource, Selection

        detector, lang = self.method()
        reader = Reader(self.stream, self.rows, self.data)
        selection = Selection(reader, self.class_column, self.columns, self.ignore)
        source = LabelledSource(selection)
        learner = make_learner(self.model, source.nominal, source.class_names)
        chosen = {name: getattr(self, name) for name in ("train", "block", "cooldown", "handling")}
        options = {name: value for name, value in chosen.items() if value is not None}
        options |= {"seed": self.seed, "instanceLimit": -1}
        measured = run_evaluator(source, detector, lang, learner, options, progress)
        measured["r_load"] += reader.opening_seconds
        return Result(
            stream=str(self.stream) if isinstance(self.stream, str | os.PathLike) else reader.name,
            detector=self.detector if isinstance(self.detector, str) else detector.spec,
            lang=lang,
            model=self.model if isinstance(self.model, str) else " ".join(repr(self.model).split()),
            train=self.train,
            handling=self.handling,
            seed=self.seed,
            left_out=selection.left_out,
            versions=machine.python_versions() | java_versions(),
            hardware=dict(machine.hardware()),
            **measured,
        )
