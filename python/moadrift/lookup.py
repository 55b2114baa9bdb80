"""Finds the Python detector that a spec, a class or an object stands for."""

import ast
from pkgutil import resolve_name
from typing import Any

from moadrift.core.detector import Detector
from moadrift.core.row_by_row import RowByRow
from moadrift.core.spec import parse_spec
from moadrift.detectors import REGISTRY
from moadrift.errors import InputError, listed


def python_detector(detector: Any, **more_params: Any) -> Detector:
    """A fresh detector. A name with dots is the import path of the user's own class."""
    params: dict[str, Any] = {}
    if isinstance(detector, str):
        name, params = parse_spec(detector)
        if "." in name:
            detector = _imported(name)
            params = {key: _literal(value) for key, value in params.items()}
        elif name.lower() in REGISTRY:
            detector = REGISTRY[name.lower()]
            params = {key.lower(): value for key, value in params.items()}
        else:
            raise InputError(f"unknown detector '{name}'; expected one of {listed(REGISTRY)}")
    if isinstance(detector, type):
        detector = detector(**(params | more_params))
    elif isinstance(detector, Detector):
        detector = getattr(detector, "twin", detector).clone()
    return detector if isinstance(detector, Detector) else RowByRow(detector)


def is_ours(detector: Detector) -> bool:
    """A subclass of one of our detectors is not: it has no twin."""
    return type(detector) in REGISTRY.values()


def _imported(path: str) -> Any:
    try:
        return resolve_name(path)
    except (ImportError, AttributeError, ValueError) as missing:
        raise InputError(f"cannot import the detector '{path}': {missing}") from None


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
