"""Adapts any object that takes one row at a time, and says whether it alarmed."""

import copy
import math
from typing import Any

import numpy as np

from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector
from moadrift.errors import InputError


class RowByRow(Detector):
    """The object's `update(row)` returns true on an alarm, or sets `drift_detected`.

    `add_element(row)` with `detected_change()` works too. If its `needs` is `model` or `labels`,
    the row's prediction or label is a second argument.
    """

    def __init__(self, original: Any) -> None:
        if not (hasattr(original, "update") or hasattr(original, "add_element")):
            raise InputError(
                "expected a detector spec, or a class or object with an update(row) method,"
                f" got {original!r}"
            )
        self.original = original
        self.name = type(original).__name__
        self.needs = getattr(original, "needs", "features")

    def start(self, setting: Setting) -> None:
        self.running = copy.deepcopy(self.original)

    def learn(self, reference: Block) -> None:
        if self.needs == "features":
            for row in reference.rows:
                self._alarms_at(row)

    def scan(self, block: Block) -> Alarm | None:
        extra: Any = {"model": [block.predictions], "labels": [block.labels]}.get(self.needs, [])
        for index, arguments in enumerate(zip(block.rows, *extra)):
            if self._alarms_at(*arguments):
                return Alarm(index, math.nan, math.nan)
        return None

    def _alarms_at(self, *arguments: Any) -> bool:
        if not hasattr(self.running, "update"):
            self.running.add_element(*arguments)
            return bool(self.running.detected_change())
        answer = self.running.update(*arguments)
        if answer is None or answer is self.running:
            answer = getattr(self.running, "drift_detected", answer)
        if not isinstance(answer, int | np.bool_ | np.integer):
            raise InputError(
                f"cannot tell whether {self.name} alarmed: expected update(row) to return True or"
                f" False, or to set drift_detected to one; got {type(answer).__name__}"
            )
        return bool(answer)
