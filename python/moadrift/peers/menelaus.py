"""menelaus's detectors say "drift" in `drift_state`, and reset themselves."""

import inspect
from typing import Any

from moadrift.core.contract import Block, Setting
from moadrift.errors import InputError
from moadrift.peers.peer import Peer, Takes

MODULES = ("menelaus.change_detection", "menelaus.concept_drift", "menelaus.data_drift")


class Adapter(Peer):
    def input_of(self, original: Any) -> Takes:
        from menelaus.change_detection import ADWIN, CUSUM, PageHinkley
        from menelaus.detector import BatchDetector, StreamingDetector

        if isinstance(original, BatchDetector):
            return "batches"
        if not isinstance(original, StreamingDetector):
            raise InputError(f"{self.name}: expected a StreamingDetector or a BatchDetector")
        if next(iter(inspect.signature(original.update).parameters)) == "y_true":
            return "errors"
        return "numbers" if isinstance(original, ADWIN | CUSUM | PageHinkley) else "rows"

    def start(self, setting: Setting) -> None:
        super().start(setting)
        self.has_reference = False

    def learn(self, reference: Block) -> None:
        if self.takes == "batches":
            self.alarms_at(self.running[0], reference.rows)
        else:
            super().learn(reference)

    def warns(self, running: Any) -> bool:
        return running.drift_state == "warning"

    def alarms_at(self, running: Any, given: Any) -> bool:
        if self.takes == "batches" and not self.has_reference:
            running.set_reference(given)
            self.has_reference = True
            return False
        running.update(given, None, None)
        return running.drift_state == "drift"

    def alarms_at_outcome(self, running: Any, label: float, prediction: float) -> bool:
        if self.takes == "numbers":
            return super().alarms_at_outcome(running, label, prediction)
        running.update(int(label), int(prediction))
        return running.drift_state == "drift"
