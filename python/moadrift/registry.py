"""All the detectors there are: ours, those of installed packages, and those in the user's jars."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from moadrift.bridge.jars import user_classes
from moadrift.core.detector import Detector
from moadrift.core.spec import parse_spec
from moadrift.detectors import REGISTRY
from moadrift.errors import InputError, described, note
from moadrift.lookup import UnknownDetector, installed, is_ours, python_detector


def find_detector(spec: Any, **more_params: Any) -> Detector:
    """A fresh Python detector, or the stand-in for one that exists only in Java."""
    try:
        return python_detector(spec, **more_params)
    except UnknownDetector:
        name, params = parse_spec(spec)
    classes = {each.lower(): each for each in user_classes()}
    if name.lower() not in classes:
        raise UnknownDetector(name, *classes)
    if kind := _java_only(classes[name.lower()]):
        given: dict[str, Any] = params | more_params
        return kind(**given)
    raise InputError(f"the class {classes[name.lower()]} is no RowChangeDetector that can be made")


def langs_of(detector: Detector) -> tuple[str, ...]:
    """A user's Python detector is the twin of their Java class of the same name."""
    if detector.lang == "java":
        return ("java",)
    has_twin = is_ours(detector) or type(detector).__name__ in user_classes()
    return ("java", "python") if has_twin else ("python",)


def all_detectors() -> Iterator[tuple[str, Detector]]:
    """With their names. One that cannot be loaded is noted, and hides no other."""
    twins = set()
    for name in [*REGISTRY, *installed()]:
        with _noting(name):
            detector = python_detector(name)
            twins.add(type(detector).__name__)
            yield name, detector
    for name in sorted(user_classes().keys() - twins):
        with _noting(name):
            if kind := _java_only(name):
                yield name.lower(), kind()


@contextmanager
def _noting(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        note(name, described(failure))


def _java_only(name: str) -> type[Detector] | None:
    from moadrift.bridge.java_only import java_only

    return java_only(name)
