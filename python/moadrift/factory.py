"""Makes a detector in either language."""

from collections.abc import Sequence
from typing import Any

from moadrift.core.detector import Detector
from moadrift.errors import InputError
from moadrift.lookup import is_ours, python_detector

LANGS = ("java", "python")


def make_detector(spec: Any, lang: str = "python", *, model: Any = None, **params: Any) -> Detector:
    """The detector that a spec such as `iks:window=100` names.

    `model` matters to methods that fit a model of their own, and takes what `evaluate` takes.
    """
    detector = python_detector(spec, **params)
    if check_lang(lang, detector) == "java":
        from moadrift.bridge.java_detector import JavaDetector

        detector = JavaDetector(detector)
    if model is not None:
        from moadrift.bridge.learners import make_learner

        detector.model = make_learner(model)
    return detector


def detector_and_lang(given: Any, lang: str | None) -> tuple[Detector, str]:
    """The detector's Python form, which checks its parameters, and the language to run."""
    detector = python_detector(given)
    # A spec may name either twin; an object is one of them.
    named = isinstance(given, str) and is_ours(detector)
    usual = "java" if named else getattr(given, "lang", "python")
    return detector, check_lang(lang or usual, detector)


def langs_among(spec: Any, wanted: Sequence[Any]) -> list[Any]:
    """Where both languages are wanted, a detector of the user's own runs in the one it has."""
    lacks_twin = "python" in wanted and not is_ours(python_detector(spec))
    return ["python"] if lacks_twin else list(wanted)


def check_lang(lang: str, detector: Detector) -> str:
    if str(lang).lower() not in LANGS:
        raise InputError(f"lang must be java or python, got '{lang}'")
    if lang.lower() == "java" and not is_ours(detector):
        raise InputError(f"{detector.name} has no Java twin; run it with the language python")
    return lang.lower()
