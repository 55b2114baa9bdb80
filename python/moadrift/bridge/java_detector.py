"""A Java detector behind the interface of Python's."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import jpype
import numpy as np

from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.crossing import HoldsJava, alarm_from_java, to_java
from moadrift.bridge.jvm import java, translate, translated_errors
from moadrift.bridge.options import set_options
from moadrift.bridge.ports import setting_to_java
from moadrift.bridge.supervised import Supervised
from moadrift.core import saving
from moadrift.core.contract import Alarm, Block, Floats, Setting, Traits
from moadrift.core.detector import Detector, is_ours
from moadrift.core.state import TAG, capture, saved

FEW_VALUES = 1000


def java_twin(detector: Detector) -> Any:
    """The MOA plugin of the same name, with the same parameters."""
    if isinstance(detector, Supervised):
        return detector.plugin()
    twin = java(f"{DETECTOR_PACKAGE}.{type(detector).__name__}")()
    set_options(twin, detector.get_params())
    return twin


@saved(python_twin="twin")
class JavaDetector(HoldsJava, Detector):
    lang = "java"

    def __init__(self, twin: Detector) -> None:
        self.twin = twin
        self.java = java_twin(twin)
        self.model, self.threads = twin.model, twin.threads
        self.restored()

    def restored(self) -> None:
        vars(self).update(self._twins_facts())

    def _twins_facts(self) -> dict[str, Any]:
        twin = self.twin
        facts = {"name": twin.name, "growth": twin.growth, "reads_clock": twin.reads_clock}
        return Traits.of(twin)._asdict() | twin.get_params() | facts

    def _saved_state(self) -> Any:
        """A file holds Java's state itself, so that a JVM reads it, with ours beside it."""
        ours = capture(self)
        stored = ours.pop("java_state")
        node = saving.decode(stored["state"])
        unsaved = {TAG, "params", *self._twins_facts()}
        node.update({key: value for key, value in ours.items() if key not in unsaved})
        node["python_guests"] = stored["guests"]
        return node

    def compare(self, first: Any, second: Any) -> Any:
        """Two tables are no stream, so a batch test's Python twin compares them."""
        return self.twin.compare(first, second)  # type: ignore[attr-defined]

    def get_params(self) -> dict[str, Any]:
        return self.twin.get_params()

    @property
    def spec(self) -> str:
        return self.twin.spec

    def start(self, setting: Setting) -> None:
        with translated_errors():
            given = setting_to_java(setting)
            # Python's learner would keep a JVM with no Python from loading the saved detector.
            needless = is_ours(self.twin) and not self.twin.fits_models
            self.java.start(given.withoutLearners() if needless else given)

    def learn(self, reference: Block) -> None:
        with translated_errors():
            self.java.learn(to_java(reference))

    def scan(self, block: Block) -> Alarm | None:
        rows = block.rows if self.twin.reads_features else np.zeros((len(block), 1))
        try:
            if rows.size <= FEW_VALUES:
                scan = java("moadrift.bridge.ForPython").scan
                alarm = scan(self.java, rows.ravel(), rows.shape[1], *block.columns)
            else:
                alarm = self.java.scan(to_java(replace(block, rows=rows)))
        except jpype.JException as thrown:
            raise translate(thrown) from None
        return None if alarm is None else alarm_from_java(alarm)

    def rows_to_next_test(self) -> int:
        return int(self.java.rowsToNextTest())

    @cached_property
    def _may_hold(self) -> bool:
        return is_ours(self.twin)

    def closeness(self) -> float:
        return float(self.java.closeness())

    def current_statistic(self) -> float:
        return float(self.java.statistic())

    def drifted_features(self) -> list[int]:
        """As the twin's method of this name. A detector that has none gives no features."""
        return list(map(int, getattr(self.java, "driftedFeatures", list)()))

    def hindsight(self) -> list[Alarm]:
        return [alarm_from_java(alarm) for alarm in self.java.hindsight()]

    def explanation(self) -> Floats:
        return np.array([np.array(line) for line in self.java.explanation()])
