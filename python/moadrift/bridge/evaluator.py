"""Runs the task EvaluateUnsupervisedDrift on a stream that Python supplies."""

import math
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, Protocol

import jpype
import numpy as np

from moadrift.bridge import DETECTOR_PACKAGE, JARS
from moadrift.bridge.crossing import to_java
from moadrift.bridge.java_detector import java_twin
from moadrift.bridge.jvm import java
from moadrift.bridge.options import set_options
from moadrift.bridge.ports import detector_to_java, learner_to_java
from moadrift.bridge.tasks import Progress, run_task
from moadrift.core.contract import Block, Learner
from moadrift.core.detector import Detector

CURVE_POINTS = 100


class Source(Protocol):
    """A labelled stream; see `Source.java`."""

    name: str
    nominal: tuple[bool, ...]
    numeric_class: bool

    def take(self, rows: int) -> Block | None: ...
    def progress(self) -> float: ...
    def where_is_label(self, row: int) -> str: ...


def run_evaluator(
    sources: Callable[[], Source],
    detector: Detector,
    lang: str,
    learner: Learner,
    options: Mapping[str, object],
    progress: Progress | None,
) -> dict[str, Any]:
    """Returns what the task measured, by the names of a result's fields.

    `sources` opens the stream, which an offline detector has done twice.
    """
    task = java("moa.tasks.EvaluateUnsupervisedDrift")()
    set_options(task, options)
    method = plugin_for(detector, lang)
    task.detectorOption.setCurrentObject(method)
    task.use(lambda: _source_proxy(sources()), learner_to_java(learner))
    curve = run_task(task, progress)
    evaluation, loop = task.evaluation(), task.evaluation().loop()
    figures = {str(name): float(value) for name, value in evaluation.figures().items()}
    alarms = [int(alarm.row()) for alarm in loop.alarms()]
    return {name: None if math.isnan(value) else value for name, value in figures.items()} | {
        "alarms": alarms,
        "detections": len(alarms),
        "refits": int(loop.refits()),
        "rows": int(loop.rows()),
        "block": int(evaluation.blockRows()),
        "cooldown": int(task.cooldown(method)),
        "budget": float(task.budgetOption.value()),
        "curve": _recent_accuracy(curve),
        "explanation": [np.array(line).tolist() for line in task.explanation()],
        "stream_hash": str(evaluation.streamHash()),
    }


def plugin_for(detector: Detector, lang: str) -> Any:
    """The MOA object that runs the detector in that language."""
    if lang == "java":
        return java_twin(detector)
    port = detector_to_java(detector)
    return java(f"{DETECTOR_PACKAGE}.PythonDetector").of(detector.spec, port)


def java_versions() -> dict[str, str]:
    moa_jar = next(JARS.glob("moa-*.jar"))
    return {
        "java": str(java("java.lang.System").getProperty("java.version")),
        "moa": moa_jar.stem.removeprefix("moa-"),
    }


def _recent_accuracy(curve: Any) -> list[tuple[int, float | None]]:
    """Each stretch's last row and accuracy, from the task's running totals."""
    names = [str(name) for name in curve.getMeasurementNames()]
    last = curve.numEntries() - 1
    entries = [*range(last, -1, -(last // CURVE_POINTS + 1))][::-1]
    points = np.array([np.array(curve.getEntryData(entry)) for entry in entries])
    scored, accuracy = (points[:, names.index(x)] for x in ("classified instances", "accuracy"))
    right, counts = np.diff(np.nan_to_num(scored * accuracy), prepend=0), np.diff(scored, prepend=0)
    return [
        (int(row), round(float(hits / count), 4) if count else None)
        for row, hits, count in zip(points[:, 0], right, counts)
    ]


def _source_proxy(source: Source) -> Any:
    def take(rows: int) -> Any:
        block = source.take(int(rows))
        return None if block is None else to_java(block)

    methods = {
        "name": lambda: source.name,
        "nominal": lambda: jpype.JArray(jpype.JBoolean)(list(source.nominal)),
        "numericClass": lambda: source.numeric_class,
        "next": take,
        "progress": source.progress,
        "whereIsLabel": source.where_is_label,
    }
    return jpype.JProxy("moadrift.loop.Source", inst=SimpleNamespace(**methods))
