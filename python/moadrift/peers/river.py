"""river's detectors take one number, and reset themselves."""

from typing import Any

from moadrift.peers.peer import Peer, Takes

MODULES = ("river.drift", "river.drift.binary")


class Adapter(Peer):
    @staticmethod
    def is_detector(kind: type) -> bool:
        return hasattr(kind, "drift_detected")

    def input_of(self, original: Any) -> Takes:
        from river.base import BinaryDriftDetector

        return "errors" if isinstance(original, BinaryDriftDetector) else "numbers"

    def warns(self, running: Any) -> bool:
        return getattr(running, "warning_detected", False)

    def alarms_at(self, running: Any, given: Any) -> bool:
        running.update(given)
        return bool(running.drift_detected)
