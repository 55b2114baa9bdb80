"""CapyMOA's detectors. Those with a reference would alarm at every row, so they get a new one."""

import copy
import inspect
from typing import Any

import numpy as np

from moadrift.bridge.jvm import start_java
from moadrift.core.contract import Block, Floats, Setting
from moadrift.errors import InputError
from moadrift.peers.peer import BATCH_ROWS, Peer, Takes

MODULES = ("capymoa.drift.detectors",)

# Before CapyMOA does, so that results come from our MOA and all our plugins can be named.
start_java()


class Adapter(Peer):
    @staticmethod
    def is_detector(kind: type) -> bool:
        return hasattr(kind, "detected_change") and not inspect.isabstract(kind)

    def input_of(self, original: Any) -> Takes:
        from capymoa.drift.detectors import ABCD, STUDD

        if isinstance(original, STUDD):
            raise InputError("CapyMOA's STUDD needs CapyMOA's own stream; expected ours, studd")
        if original.REQUIRES_FIT or isinstance(original, ABCD):
            return "rows"
        return super().input_of(original)

    def start(self, setting: Setting) -> None:
        super().start(setting)
        self.reference_rows = getattr(self.original, "auto_fit_samples", None) or BATCH_ROWS
        self.next_reference: list[Floats] | None = None
        if self.original.REQUIRES_FIT and not self.original.is_fitted:
            self.next_reference = []

    def learn(self, reference: Block) -> None:
        if self.next_reference is not None:
            self.reference_rows = len(reference)
        super().learn(reference)

    def warns(self, running: Any) -> bool:
        return bool(running.detected_warning())

    def alarms_at(self, running: Any, given: Any) -> bool:
        if self.next_reference is not None:
            self.next_reference.append(given)
            if len(self.next_reference) == self.reference_rows:
                running.reset()
                running.fit(np.array(self.next_reference))
                self.next_reference = None
            return False
        running.add_element(given if self.takes == "rows" else float(given))
        alarmed = bool(running.detected_change())
        if alarmed and running.REQUIRES_FIT:
            self.next_reference = []
        return alarmed

    def copied(self, anything: Any) -> Any:
        """Python cannot copy the MOA objects inside, so it is handed copies of them."""
        if not hasattr(self.original, "moa_detector"):
            return copy.deepcopy(anything)
        running = [each.moa_detector for each in self.running] if anything is self else []
        copies = {id(each): each.copy() for each in running}
        # Not all of MOA's can copy themselves once they have been prepared.
        prototype = self.original.moa_detector
        fresh = copies[id(prototype)] = type(prototype)()
        fresh.getOptions().setViaCLIString(prototype.getOptions().getAsCLIString())
        fresh.prepareForUse()
        fresh.resetLearning()
        return copy.deepcopy(anything, copies)
