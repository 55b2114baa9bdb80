"""The Java loop, driven from Python block by block."""

from typing import Any, Self

import jpype
import numpy as np

from moadrift.bridge.crossing import HoldsJava, alarm_from_java, doubles, to_java
from moadrift.bridge.evaluator import plugin_for
from moadrift.bridge.jvm import java, translated_errors
from moadrift.bridge.options import set_options
from moadrift.bridge.ports import setting_to_java
from moadrift.core.contract import Alarm, Block, Floats, Ints, Setting
from moadrift.core.detector import Detector

BLOCK_ROWS = 4096


class Loop(HoldsJava):
    """Pickling it copies the whole run. `options` are those of `PipelineOptions` in Java."""

    def __init__(
        self, detector: Detector, lang: str, setting: Setting, train: int, **options: Any
    ) -> None:
        shared = java("moadrift.plugin.PipelineOptions")()
        set_options(shared, options | {"train": train})
        with translated_errors():
            pipeline = shared.pipeline(plugin_for(detector, lang), setting_to_java(setting))
            self.java = self._around(pipeline, shared)

    def _around(self, pipeline: Any, shared: Any) -> Any:
        return shared.loop(pipeline)

    def push(self, labelled: Block, block_rows: int = BLOCK_ROWS) -> Self:
        self.predictions(labelled, block_rows)
        return self

    def predictions(self, labelled: Block, block_rows: int = BLOCK_ROWS) -> Floats:
        """Pushes the rows, and returns what was predicted for those after training."""
        with translated_errors():
            parts = [
                np.array(self.java.push(to_java(labelled[start : start + block_rows])))
                for start in range(0, len(labelled), block_rows)
            ]
        return np.concatenate([[], *parts])

    @property
    def alarms(self) -> list[Alarm]:
        return [alarm_from_java(alarm) for alarm in self.java.alarms()]

    @property
    def rows(self) -> int:
        return int(self.java.rows())

    @property
    def refits(self) -> int:
        return int(self.java.refits())

    @property
    def req_labels(self) -> float:
        return float(self.java.requestedLabels())

    def seconds(self, role: str) -> float:
        of = getattr(java("moadrift.loop.Stopwatch$Role"), role.upper())
        return float(self.java.pipeline().stopwatch().seconds(of))

    def detector_bytes(self) -> int:
        """The size of the detector's saved state."""
        return len(java("moadrift.bridge.ForPython").save(self.java.pipeline().detector()))


class LiveLoop(Loop):
    """A loop whose labels are handed in. See `Desk` in Java."""

    def __init__(
        self,
        detector: Detector,
        lang: str,
        setting: Setting,
        train: int,
        patience: int,
        **options: Any,
    ) -> None:
        self.patience = patience
        super().__init__(detector, lang, setting, train, **options)

    def _around(self, pipeline: Any, shared: Any) -> Any:
        desk = java("moadrift.loop.Desk")(self.patience)
        return java("moadrift.loop.Loop")(pipeline, shared.train.intValue(), desk)

    def predict(self, rows: Floats) -> Floats:
        return self.predictions(Block(rows, np.full(len(rows), np.nan)))

    def take_messages(self) -> tuple[list[Alarm], list[int]]:
        """The alarms and the requested rows since the previous call."""
        alarms = [alarm_from_java(alarm) for alarm in self.java.takeAlarms()]
        return alarms, np.array(self.java.labeller().announce()).tolist()

    def give(self, rows: Ints, labels: Floats) -> list[int]:
        """Returns the rows whose labels came too late."""
        with translated_errors():
            late = self.java.labeller().give(jpype.JArray(jpype.JLong)(rows), doubles(labels))
        return np.array(late).tolist()

    def deliver(self) -> None:
        with translated_errors():
            self.java.deliver()

    @property
    def pending(self) -> list[int]:
        return np.array(self.java.labeller().pending()).tolist()
