"""Finds the Python detector that a spec, a class or an object stands for."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from typing import Any

from moadrift.core.detector import Detector
from moadrift.core.row_by_row import RowByRow
from moadrift.core.spec import literal, parse_spec
from moadrift.detectors import REGISTRY
from moadrift.errors import InputError, listed

ENTRY_POINTS = "moadrift.detectors"


class UnknownDetector(InputError):
    def __init__(self, name: str, *others: str) -> None:
        super().__init__(name, *others)

    def __str__(self) -> str:
        name, *others = self.args
        known = listed([*REGISTRY, *installed(), *others], 100)
        return f"unknown detector '{name}'; expected one of {known}"


def python_detector(detector: Any, **more_params: Any) -> Detector:
    """A fresh detector. A name with dots is the import path of the user's own class."""
    params: dict[str, Any] = {}
    if isinstance(detector, str):
        name, params = parse_spec(detector)
        if name.lower() in REGISTRY:
            detector = REGISTRY[name.lower()]
            params = {key.lower(): value for key, value in params.items()}
        else:
            detector = _imported(name)
            params = {key: literal(value) for key, value in params.items()}
    if isinstance(detector, type):
        detector = detector(**(params | more_params))
    elif isinstance(detector, Detector):
        detector = getattr(detector, "twin", detector).clone()
    return detector if isinstance(detector, Detector) else RowByRow(detector)


@cache
def installed() -> dict[str, EntryPoint]:
    """The detectors that other packages declare, by name. Ours keep their names."""
    found = entry_points(group=ENTRY_POINTS)
    return {each.name.lower(): each for each in found if each.name.lower() not in REGISTRY}


def is_ours(detector: Detector) -> bool:
    """A subclass of one of our detectors is not."""
    return type(detector) in REGISTRY.values()


def _imported(name: str) -> Any:
    if "." not in name and name.lower() not in installed():
        raise UnknownDetector(name)
    try:
        return resolve_name(name) if "." in name else installed()[name.lower()].load()
    except (ImportError, AttributeError, ValueError) as missing:
        raise InputError(f"cannot import the detector '{name}': {missing}") from None
