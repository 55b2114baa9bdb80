"""Opens saved detectors and live models, of this format or an earlier one."""

from importlib import import_module
from os import PathLike
from typing import Any

from moadrift.core import saving
from moadrift.core.detector import Detector
from moadrift.core.state import TAG, class_of, restore
from moadrift.errors import InputError, MoaError, described

SHARED = ("rows_seen", "stream_width")
"""What both languages keep of a detector's place in the stream."""


def load(path: str | PathLike[str], kind: str, lang: str | None = None) -> Any:
    """Restores what a file of that kind holds."""
    file = saving.read(path, kind)
    try:
        if file.format == 1:
            from moadrift.migration import open_format_1

            opened = open_format_1(file.body)
            if kind != "detector" or lang in (None, opened.lang):
                return opened
            written, plain = opened.lang, opened._saved_state()
        else:
            written, plain = file.header["lang"], saving.decode(file.body)
        return restore(_in_language(plain, written, lang) if kind == "detector" else plain)
    except (InputError, MoaError) as refusal:
        raise type(refusal)(f"{path}: {refusal}") from refusal
    except Exception as failure:  # a pickle can raise anything
        raise InputError(
            f"{path}: cannot restore the saved {kind}, which may be damaged or cut off, or need"
            f" a class that is not installed. {described(failure)}"
        ) from failure


def load_detector(path: str | PathLike[str], lang: str | None = None) -> Detector:
    """Reads what `Detector.save` wrote, or Java's `SavedDetector`.

    A user's own classes and models are stored as pickles, so load only files that you trust.

    Args:
        path: The file.
        lang: The twin that goes on, by default the one that was saved. The other can only where
            both keep the same state, as `multiscale`'s do.

    Examples:
        >>> import tempfile, moadrift
        >>> timer = moadrift.make_detector("periodic:every=5")
        >>> timer.update_many([0.0] * 7)
        [4]
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     timer.save(f"{folder}/timer.saved")
        ...     resumed = load_detector(f"{folder}/timer.saved")
        >>> resumed.update_many([0.0] * 7)
        [9]
    """
    if lang not in (None, "java", "python"):
        raise InputError(f"lang must be java or python, got '{lang}'")
    return load(path, "detector", lang)


def _in_language(node: dict[str, Any], written: str, wanted: str | None) -> dict[str, Any]:
    """A file holds one object: the method's state, and beside it what users' calls keep."""
    wanted = wanted or written
    if wanted != written and ("$class" in node or not _is_portable(node[TAG])):
        raise InputError(
            f"it was saved in {written} and cannot go on in {wanted}: its twins' state differs"
        )
    if node[TAG] == "pickle":
        return node
    # The node is changed in place, since its parts may refer to it.
    twin = node.pop("python_twin", {TAG: node[TAG], "params": node.get("params")})
    guests = node.pop("python_guests", [])
    if written == "java":
        node.pop("moa_alarm", None)
        node["python_started"] = node.get("stream_width", 0) > 0
    if wanted == "python":
        return node
    import_module("moadrift.bridge.java_detector")
    ours = {key: node[key] for key in SHARED if key in node}
    ours |= {key: node.pop(key) for key in list(node) if key.startswith(("python_", "_"))}
    state = {"state": saving.encode(node), "guests": guests}
    return {TAG: "bridge.java-detector", "python_twin": twin, **ours, "java_state": state}


def _is_portable(tag: str) -> bool:
    return tag not in ("pickle", "serialised") and class_of(tag).portable
