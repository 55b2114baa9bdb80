"""MOA's own change detectors, which watch the model's errors."""

from typing import Any

from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.jvm import java
from moadrift.bridge.options import from_cli
from moadrift.core.detector import Detector
from moadrift.errors import InputError


class Supervised(Detector):
    """Stands for `OnErrors.java` around the detector that a MOA option string names."""

    lang = "java"
    needs = "labels"
    warms_up = True

    def __init__(self, options: str) -> None:
        super().__init__()
        self.options, self.name = options, f"moa:{options.strip()}"
        self.plugin()

    def plugin(self) -> Any:
        made = from_cli(self.options, f"{DETECTOR_PACKAGE}.ChangeDetector")
        if isinstance(made, java(f"{DETECTOR_PACKAGE}.RowChangeDetector")):
            raise InputError(f"{self.name}: expected one of MOA's own detectors; ours need no moa:")
        return java("moadrift.task.OnErrors")(made)
