"""Reads the pickles of format 1, which name classes that may have moved or gone."""

import io
import pickle
from functools import cache
from importlib import import_module
from typing import Any

from moadrift.core.state import class_of, hyphenated
from moadrift.detectors import REGISTRY
from moadrift.migration.old import Old

PUBLIC = {
    **dict.fromkeys(("Alarm", "Block", "Setting"), "moadrift.core.contract"),
    **dict.fromkeys(("Detector", "Growth"), "moadrift.core.detector"),
    "Param": "moadrift.core.params",
}
"""What users' own classes are made of, and so must be today's classes from the start."""


def unpickled(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if not module.startswith("moadrift."):
            return super().find_class(module, name)
        if name in PUBLIC:
            return getattr(import_module(PUBLIC[name]), name)
        if module == f"moadrift.detectors.{name.lower()}":
            return REGISTRY[name.lower()]
        if name == "Refitter.decode_rows":  # a method, which the step of its holder replaces
            return _stand_in(name)
        if name == "_resumed":
            return lambda: Old("Refitter")
        if name in ("JavaOnly", "_JavaOption", "RowByRow"):
            return class_of(hyphenated(name))
        return (
            _stand_in(name) if name.lstrip("_")[0].isupper() else super().find_class(module, name)
        )


@cache
def _stand_in(name: str) -> type:
    def new(kind: type, *items: Any) -> Any:
        """A named tuple's values arrive here."""
        old: Any = object.__new__(kind)
        vars(old).update({"tuple_items": items} if items else {})
        return old

    return type(name, (Old,), {"class_name": name, "__new__": new})
