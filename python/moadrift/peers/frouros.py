"""frouros's concept drift detectors take one number, and must be reset after an alarm."""

from typing import Any

from moadrift.errors import InputError
from moadrift.peers.peer import Peer, Takes

MODULES = ("frouros.detectors.concept_drift", "frouros.detectors.data_drift")


class Adapter(Peer):
    @staticmethod
    def is_detector(kind: type) -> bool:
        return hasattr(kind, "update") or hasattr(kind, "compare")

    @staticmethod
    def make(kind: Any, params: dict[str, Any]) -> Any:
        _check_alarms(kind)
        return kind(config=kind.config_type(**params))

    def input_of(self, original: Any) -> Takes:
        _check_alarms(type(original))
        return super().input_of(original)

    def warns(self, running: Any) -> bool:
        return getattr(running, "warning", False)

    def alarms_at(self, running: Any, given: Any) -> bool:
        running.update(value=given)
        if alarmed := bool(running.drift):
            running.reset()
        return alarmed


def _check_alarms(kind: type) -> None:
    if not hasattr(kind, "config_type"):
        raise InputError(
            f"{kind.__name__} gives a statistic and never decides on an alarm; expected one of"
            " frouros's concept drift detectors"
        )
