"""One evaluation: what to run, and running it in this process."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moadrift.bench import machine
from moadrift.bench.curve import AccuracyCurve
from moadrift.bench.result import Result
from moadrift.core.config import LoopOptions, values_of
from moadrift.core.detector import Detector
from moadrift.core.model_spec import is_simulated
from moadrift.detectors import BASELINES
from moadrift.errors import InputError
from moadrift.registry import detector_and_lang
from moadrift.streams.catalogue import CATALOGUE
from moadrift.streams.opening import Spooled, is_pipe

if TYPE_CHECKING:
    from moadrift.streams.labelled import LabelledSource

Progress = Callable[[float], None]

BUDGETED = ("budget", "sample")


@dataclass(frozen=True)
class Job:
    stream: Any
    detector: Any
    lang: str | None = None
    model: Any = "forest"
    train: int = 500
    block: int | None = None
    cooldown: int | None = None
    handling: str | None = None
    budget: float | None = None
    without: str | None = None
    label_delay: int = 0
    threads: int = 1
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
        return detector_and_lang(self.detector, self.lang)

    def handling_in_force(self) -> str:
        """Baselines keep their own."""
        detector, _ = self.method()
        chosen = self.handling not in (None, "default") and detector.needs != "nothing"
        return str(self.handling).lower() if chosen else detector.handling

    def run(self, progress: Progress | None = None) -> Result:
        from moadrift.bridge.evaluator import Evaluation, java_versions
        from moadrift.bridge.learners import make_learner
        from moadrift.bridge.loop import in_force, refusals
        from moadrift.bridge.simulated import simulated_learner

        detector, lang = self.method()
        if detector.offline and self._reads_a_pipe():
            raise InputError(f"{detector.spec} reads its stream twice, so it cannot use a pipe")
        options = LoopOptions(**values_of(self, LoopOptions))
        options = replace(options, **dict.fromkeys(refusals(options, detector)))
        load = machine.OtherLoad()
        with closing(Evaluation(detector, lang, options, progress)) as evaluation:
            for _ in range(2 if detector.offline else 1):
                source, curve, alarms = self._open(), AccuracyCurve(), []
                changes, change_width = self._changes(source.reader.table.truth)
                if is_simulated(self.model):
                    reach = self.train + self.label_delay
                    learner: Any = simulated_learner(self.model, changes or [], reach)
                else:
                    learner = make_learner(self.model, source.nominal, source.class_names)
                for step, labels in evaluation.steps(source, learner):
                    curve.add(step.rows, step.predictions, labels)
                    alarms += [alarm.row for alarm in step.alarms]
            measured = evaluation.measured() | in_force(options, detector)
        measured["r_load"] += source.reader.opening_seconds
        measured |= {"alarms": alarms, "detections": len(alarms), "curve": curve.points()}
        measured["refits"] = int(measured["refits"])
        measured = {name: x for name, x in measured.items() if name in Result.__annotations__}
        return Result(
            stream=str(self.stream) if isinstance(self.stream, str | os.PathLike) else source.name,
            detector=self.detector if isinstance(self.detector, str) else detector.spec,
            lang=lang,
            model=self.model if isinstance(self.model, str) else " ".join(repr(self.model).split()),
            train=self.train,
            label_delay=self.label_delay,
            threads=self.threads,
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
        from moadrift.streams.labelled import LabelledSource
        from moadrift.streams.reading import Reader
        from moadrift.streams.selection import Selection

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


def baselines_for(jobs: Iterable[Job]) -> list[str]:
    """`sampled` refits ten times as often as `periodic`, so it runs only beside a budget."""
    budgeted = any(job.handling_in_force() == "budget" for job in jobs)
    return [name for name in BASELINES if budgeted or name != "sampled"]
