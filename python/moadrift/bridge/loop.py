"""The Java loop, driven from Python block by block."""

from typing import Self

from moadrift.bridge.crossing import HoldsJava, alarm_from_java, to_java
from moadrift.bridge.evaluator import plugin_for
from moadrift.bridge.jvm import java, translated_errors
from moadrift.bridge.ports import setting_to_java
from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector


class Loop(HoldsJava):
    """Pickling it copies the whole run."""

    def __init__(self, detector: Detector, lang: str, setting: Setting, train: int) -> None:
        options = java("moadrift.plugin.PipelineOptions")()
        with translated_errors():
            options.train.setValueViaCLIString(str(train))
            pipeline = options.pipeline(plugin_for(detector, lang), setting_to_java(setting))
        self.java = java("moadrift.loop.Loop")(pipeline, train)

    def push(self, labelled: Block, block_rows: int = 4096) -> Self:
        with translated_errors():
            for start in range(0, len(labelled), block_rows):
                self.java.push(to_java(labelled[start : start + block_rows]))
        return self

    @property
    def alarms(self) -> list[Alarm]:
        return [alarm_from_java(alarm) for alarm in self.java.alarms()]

    def seconds(self, role: str) -> float:
        of = getattr(java("moadrift.loop.Stopwatch$Role"), role.upper())
        return float(self.java.pipeline().stopwatch().seconds(of))

    def detector_bytes(self) -> int:
        """The size of the detector's saved state."""
        return len(java("moadrift.bridge.ForPython").save(self.java.pipeline().detector()))
