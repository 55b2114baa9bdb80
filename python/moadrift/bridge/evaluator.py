"""Runs the task EvaluateUnsupervisedDrift on a stream that Python supplies."""

import math
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, Protocol

import jpype

from moadrift.bridge import DETECTOR_PACKAGE, JARS
from moadrift.bridge.crossing import to_java
from moadrift.bridge.java_detector import java_twin
from moadrift.bridge.jvm import java
from moadrift.bridge.options import set_options
from moadrift.bridge.ports import DetectorPort, learner_to_java
from moadrift.bridge.tasks import Progress, run_task
from moadrift.core.contract import Block, Learner
from moadrift.core.detector import Detector


class Source(Protocol):
    """A labelled stream; see `Source.java`."""

    name: str
    nominal: tuple[bool, ...]
    numeric_class: bool

    def take(self, rows: int) -> Block | None: ...
    def progress(self) -> float: ...
    def where_is_label(self, row: int) -> str: ...


def run_evaluator(
    source: Source,
    detector: Detector,
    lang: str,
    learner: Learner,
    options: Mapping[str, object],
    progress: Progress | None,
) -> dict[str, Any]:
    """Returns what the task measured, by the names of a result's fields."""
    task = java("moa.tasks.EvaluateUnsupervisedDrift")()
    set_options(task, options)
    method = plugin_for(detector, lang)
    task.detectorOption.setCurrentObject(method)
    task.use(_source_proxy(source), learner_to_java(learner))
    run_task(task, progress)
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
        "stream_hash": str(evaluation.streamHash()),
    }


def plugin_for(detector: Detector, lang: str) -> Any:
    """The MOA object that runs the detector in that language."""
    if lang == "java":
        return java_twin(detector)
    port = DetectorPort(detector).proxy()
    return java(f"{DETECTOR_PACKAGE}.PythonDetector").of(detector.spec, port)


def java_versions() -> dict[str, str]:
    moa_jar = next(JARS.glob("moa-*.jar"))
    return {
        "java": str(java("java.lang.System").getProperty("java.version")),
        "moa": moa_jar.stem.removeprefix("moa-"),
    }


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
