"""Finds and makes detectors: ours, those of installed packages, and those in the user's jars."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from typing import Any

from moadrift.bridge.jars import user_classes
from moadrift.core.detector import Detector, is_ours
from moadrift.core.row_by_row import RowByRow
from moadrift.core.spec import LIBRARIES, literal, parse_spec
from moadrift.core.threads import THREADS
from moadrift.detectors import REGISTRY
from moadrift.errors import InputError, described, listed, note
from moadrift.peers import as_peer, named_peer

ENTRY_POINTS = "moadrift.detectors"
LANGS = ("java", "python")


def make_detector(
    spec: Any,
    lang: str | None = None,
    *,
    model: Any = None,
    threads: int | None = None,
    **params: Any,
) -> Detector:
    """Makes the detector that a spec such as `iks:window=100` names.

    Args:
        spec: A name with any parameters, the import path of a class, a class, or an object.
        lang: `java` or `python`. By default Python, unless the detector exists only in Java.
        model: For methods that fit a model of their own; anything that `evaluate` takes.
        threads: Those among which a per-feature test shares a wide stream's features.
        **params: The detector's parameters. An object already has its own.

    Raises:
        InputError: If the name, a parameter or the language does not exist.

    Examples:
        >>> make_detector("iks", window=200)
        <IKS iks:window=200>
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


def find_detector(given: Any, **params: Any) -> Detector:
    """Returns a fresh detector's Python form, which holds and checks its parameters."""
    if isinstance(given, str) and given.startswith("moa:"):
        from moadrift.bridge.supervised import Supervised

        given = Supervised(given.removeprefix("moa:"))
    elif isinstance(given, str) and given.partition(":")[0] in LIBRARIES:
        return named_peer(given, **params)
    elif isinstance(given, str):
        name, texts = parse_spec(given)
        given = _find_class(name)
        if name.lower() in REGISTRY:
            params = {key.lower(): text for key, text in texts.items()} | params
        else:
            params = {key: literal(text) for key, text in texts.items()} | params
    if isinstance(given, type):
        given = given(**params)
    elif params:
        raise InputError(
            f"a detector object keeps its own parameters; expected a spec or a class"
            f" beside {listed(params)}, got {given!r}"
        )
    elif isinstance(given, Detector):
        given = getattr(given, "twin", given).clone()
    return given if isinstance(given, Detector) else as_peer(given) or RowByRow(given)


def detector_and_lang(given: Any, lang: str | None) -> tuple[Detector, str]:
    """Finds a detector for the loop. By default a spec runs in Java, and an object as it is."""
    detector = find_detector(given)
    usual = langs_of(detector)[0] if isinstance(given, str) else getattr(given, "lang", "python")
    return detector, _checked(lang or usual, detector)


def langs_of(detector: Detector) -> tuple[str, ...]:
    """Returns the languages it exists in. A user's two classes of one name are twins."""
    if detector.lang == "java":
        return ("java",)
    has_twin = is_ours(detector) or type(detector).__name__ in user_classes()
    return LANGS if has_twin else ("python",)


def langs_among(spec: Any, wanted: Sequence[Any]) -> list[Any]:
    """Returns the languages to run. Of two that are wanted, the detector may lack one."""
    return [lang for lang in wanted if len(wanted) == 1 or lang in langs_of(find_detector(spec))]


def all_detectors() -> Iterator[tuple[str, Detector]]:
    """Yields every name with its detector. One that cannot be loaded hides no other."""
    twins = set()
    for name in [*REGISTRY, *_installed(), *sorted(user_classes())]:
        try:
            if name in user_classes() and (name in twins or not _java_only(name)):
                continue
            detector = find_detector(name)
        except Exception as failure:
            note(name, described(failure))
            continue
        twins.add(type(detector).__name__)
        yield name.lower(), detector


def _find_class(name: str) -> Any:
    """Looks among ours, then imports, then looks in the user's jars."""
    key = name.lower()
    if key in REGISTRY:
        return REGISTRY[key]
    if "." in name or key in _installed():
        try:
            return resolve_name(name) if "." in name else _installed()[key].load()
        except (ImportError, AttributeError, ValueError) as missing:
            raise InputError(f"cannot import the detector '{name}': {missing}") from None
    in_jars = {each.lower(): each for each in user_classes()}
    if key not in in_jars:
        known = listed([*REGISTRY, *_installed(), *in_jars], 100)
        raise InputError(f"unknown detector '{name}'; expected one of {known}")
    if found := _java_only(in_jars[key]):
        return found
    raise InputError(f"the class {in_jars[key]} is no RowChangeDetector that can be made")


@cache
def _installed() -> dict[str, EntryPoint]:
    """Returns the detectors that other packages declare, by name. Ours keep their names."""
    found = entry_points(group=ENTRY_POINTS)
    return {each.name.lower(): each for each in found if each.name.lower() not in REGISTRY}


def _java_only(name: str) -> type[Detector] | None:
    from moadrift.bridge.java_only import java_only

    return java_only(name)


def _checked(lang: str, detector: Detector) -> str:
    if str(lang).lower() not in LANGS:
        raise InputError(f"lang must be java or python, got '{lang}'")
    if lang.lower() not in (own := langs_of(detector)):
        raise InputError(
            f"{detector.name} has no {lang.title()} twin; run it with the language {own[0]}"
        )
    return lang.lower()
