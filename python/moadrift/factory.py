"""Makes a detector in either language."""

from collections.abc import Sequence
from typing import Any

from moadrift.core.detector import Detector
from moadrift.core.threads import THREADS
from moadrift.errors import InputError
from moadrift.registry import find_detector, langs_of

LANGS = ("java", "python")


def make_detector(
    spec: Any,
    lang: str | None = None,
    *,
    model: Any = None,
    threads: int | None = None,
    **params: Any,
) -> Detector:
    """The detector that a spec such as `iks:window=100` names; in Python unless it lacks that.

    `model` matters to methods that fit a model of their own, and takes what `evaluate` takes.
    The per-feature tests share a wide stream's features among `threads`.
    """
    detector = find_detector(spec, **params)
    if threads is not None:
        detector.threads = THREADS.checked("threads", threads)
    if _checked(lang or langs_of(detector)[-1], detector) == "java":
        from moadrift.bridge.java_detector import JavaDetector

        detector = JavaDetector(detector)
    if model is not None:
        from moadrift.bridge.learners import make_learner

        detector.model = make_learner(model)
    return detector


def detector_and_lang(given: Any, lang: str | None) -> tuple[Detector, str]:
    """The detector's Python form, which checks its parameters, and the language to run."""
    detector = find_detector(given)
    # A spec may name either twin; an object is one of them.
    usual = langs_of(detector)[0] if isinstance(given, str) else getattr(given, "lang", "python")
    return detector, _checked(lang or usual, detector)


def langs_among(spec: Any, wanted: Sequence[Any]) -> list[Any]:
    """Where both languages are wanted, a detector that has only one runs in that."""
    return [x for x in wanted if len(wanted) == 1 or x in langs_of(find_detector(spec))]


def _checked(lang: str, detector: Detector) -> str:
    if str(lang).lower() not in LANGS:
        raise InputError(f"lang must be java or python, got '{lang}'")
    if lang.lower() not in (own := langs_of(detector)):
        raise InputError(
            f"{detector.name} has no {lang.title()} twin; run it with the language {own[0]}"
        )
    return lang.lower()
