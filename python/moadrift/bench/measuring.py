"""Runs one configuration in this process."""

import os
from contextlib import closing
from typing import Any

import numpy as np

from moadrift.bench import machine
from moadrift.bench.curve import Curve
from moadrift.bench.metrics import COUNTS
from moadrift.bench.result import Result
from moadrift.bridge.evaluator import Evaluation, java_versions
from moadrift.bridge.learners import make_learner
from moadrift.bridge.loop import in_force
from moadrift.bridge.simulated import simulated_learner
from moadrift.bridge.tasks import Progress
from moadrift.core.alarm_text import alarm_record
from moadrift.core.config import LoopOptions, RunConfig, values_of
from moadrift.core.model_spec import is_simulated
from moadrift.errors import InputError
from moadrift.registry import detector_and_lang
from moadrift.streams.catalogue import CATALOGUE
from moadrift.streams.opening import Spooled, is_pipe


def measure(config: RunConfig, progress: Progress | None = None, skip: int = 0) -> Result:
    """Runs it. With `skip`, the result's rows count from the first one after so many."""
    from moadrift.streams.labelled import open_labelled

    stream, model = config.stream, config.model
    detector, lang = detector_and_lang(config.detector, config.lang)
    if detector.offline and _is_read_once(stream):
        raise InputError(f"{detector.spec} reads its stream twice, so it cannot use a pipe")
    reads_clock = detector.reads_clock and detector.needs == "features"
    load = machine.OtherLoad()
    with closing(Evaluation(detector, lang, config, progress)) as evaluation:
        for _ in range(evaluation.passes):
            source = open_labelled(stream, config, skip, reads_clock)
            changes, change_width = _true_changes(config, source.reader.table.truth, skip)
            if is_simulated(model):
                reach = config.train + config.label_delay
                learner: Any = simulated_learner(model, changes or [], reach)
            else:
                learner = make_learner(model, source.nominal, source.class_names)
            regresses = getattr(learner, "regresses", False)
            curve, alarms = Curve(regresses), []
            for step, labels in evaluation.steps(source, learner):
                curve.add(step.rows, step.predictions, labels)
                alarms += step.alarms
        measured = values_of(config, LoopOptions) | in_force(config, detector)
        measured |= evaluation.measured() | {"detections": len(alarms)}
        recalls = evaluation.recalls()
    measured["r_load"] += source.reader.opening_seconds
    measured |= {name: int(measured[name]) for name in COUNTS if name in measured}
    return Result(
        stream=str(stream) if isinstance(stream, str | os.PathLike) else source.name,
        detector=config.detector if isinstance(config.detector, str) else detector.spec,
        lang=lang,
        model=model if isinstance(model, str) else " ".join(repr(model).split()),
        alarms=[alarm.row for alarm in alarms],
        evidence=[alarm_record(source.schema.describe(alarm)) for alarm in alarms],
        curve=curve.points(),
        task="regression" if regresses else "classification",
        recall_by_class=dict(zip(source.class_names(np.array([*recalls])), recalls.values())),
        own_model=detector.own_model,
        offline=detector.offline,
        simulated=is_simulated(model) and not detector.own_model,
        change_points=changes,
        change_width=change_width,
        features=list(map(str, source.schema.feature_names)),
        left_out={str(name): role for name, role in source.schema.left_out.items()},
        versions=machine.python_versions() | java_versions(),
        hardware=dict(machine.hardware()),
        other_cores_busy=load.cores(),
        **measured,
    )


def _is_read_once(stream: Any) -> bool:
    if isinstance(stream, Spooled):
        return stream.from_pipe
    return isinstance(stream, str | os.PathLike) and is_pipe(stream)


def _true_changes(
    config: RunConfig, truth: dict[str, Any], skip: int
) -> tuple[list[int] | None, int]:
    """Returns the change points and their width: as given, or as the file or catalogue has them."""
    named = CATALOGUE.get(config.stream) if isinstance(config.stream, str) else None
    recorded = truth.get("change_points", named.change_points if named else None)
    points = recorded if config.change_points is None else config.change_points
    width = truth.get("width", 0) if config.change_width is None else config.change_width
    return None if points is None else [int(row) - skip for row in points], width
