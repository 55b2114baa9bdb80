"""The loop under measurement. Python pushes a stream to it, as MOA's task does in Java."""

import math
from collections.abc import Iterator
from typing import Any, Protocol

import jpype
import numpy as np

from moadrift.bridge import JARS
from moadrift.bridge.crossing import to_java
from moadrift.bridge.jvm import has_joined, java, translated_errors
from moadrift.bridge.loop import CodedStep, options_to_java, plugin_for, step_from_java
from moadrift.bridge.ports import learner_to_java
from moadrift.bridge.tasks import Progress, polling_monitor, short_collections
from moadrift.core.config import LoopOptions
from moadrift.core.contract import Block, Floats, Learner
from moadrift.core.detector import Detector


class Source(Protocol):
    """A labelled stream, read once."""

    name: str
    nominal: tuple[bool, ...]
    gives_clock: bool
    numeric_class: bool

    def take(self, rows: int) -> Block | None: ...
    def progress(self) -> float: ...
    def where_is_label(self, row: int) -> str: ...


class Evaluation:
    """Python's side of `Evaluation.java`. Closing it frees the models."""

    def __init__(
        self, detector: Detector, lang: str, options: LoopOptions, progress: Progress | None
    ) -> None:
        self._options, self._monitor = options_to_java(options), polling_monitor(progress)
        plugin = plugin_for(detector, lang)
        with translated_errors():
            plugin.prepareForUse()
        self._java = java("moadrift.task.Evaluation")(self._options, plugin, self._monitor)
        self.passes = int(self._java.passes())

    def steps(self, source: Source, learner: Learner) -> Iterator[tuple[CodedStep, Floats]]:
        """Makes one pass over the stream, and yields each step with the labels of its rows."""
        nominal = jpype.JArray(jpype.JBoolean)(list(source.nominal))
        origin = java("moadrift.task.Evaluation$Origin")(
            source.name, source.numeric_class, lambda row: source.where_is_label(int(row))
        )
        with translated_errors(), short_collections():
            self._java.start(nominal, source.gives_clock, learner_to_java(learner), origin)
            while block := source.take(int(self._java.rowsWanted())):
                assert block.labels is not None
                self._monitor.setCurrentActivityFractionComplete(float(source.progress()))
                step = step_from_java(self._java.push(to_java(block)))
                if step.rows:
                    yield step, block.labels
            self._java.finish()

    def measured(self) -> dict[str, Any]:
        """Returns what the passes measured, by the names of a result's fields."""
        metrics = {str(name): float(value) for name, value in self._java.metrics().items()}
        return {name: x if math.isfinite(x) else None for name, x in metrics.items()} | {
            "rows": int(self._java.loop().rows()),
            "block": int(self._java.blockRows()),
            "explanation": [np.array(line).tolist() for line in self._java.explanation()],
            "stream_hash": str(self._java.streamHash()),
        }

    def recalls(self) -> dict[float, float]:
        """Returns the recall of each class that occurred, by its code."""
        return {float(code): float(x) for code, x in self._java.loop().score().recalls().items()}

    def close(self) -> None:
        self._java.close()


def java_versions() -> dict[str, str]:
    moa_jar = next(JARS.glob("moa-*.jar"))
    return {
        "java": str(java("java.lang.System").getProperty("java.version")),
        "moa": "another package's" if has_joined() else moa_jar.stem.removeprefix("moa-"),
    }
