"""Saves a detector or a live model of either language, to go on in another process."""

import pickle
from os import PathLike
from pathlib import Path
from typing import Any

from moadrift.errors import InputError
from moadrift.files import replacing

FORMAT = 1


def save(state: object, path: str | PathLike[str], kind: str) -> None:
    import cloudpickle

    with replacing(Path(path)) as draft:
        draft.write_bytes(_header(kind) + cloudpickle.dumps(state))


def load(path: str | PathLike[str], kind: str) -> Any:
    expected = _header(kind)
    with Path(path).open("rb") as file:
        header = file.readline(len(expected))
        if header != expected:
            raise InputError(f"{path}: expected a file that starts {expected!r}, found {header!r}")
        try:
            return pickle.load(file)
        except (EOFError, pickle.UnpicklingError):
            raise InputError(f"{path}: expected a whole saved {kind}, found it cut off") from None


def load_detector(path: str | PathLike[str]) -> Any:
    """Reads what `Detector.save` wrote. As with any pickle, load only files that you trust."""
    return load(path, "detector")


def _header(kind: str) -> bytes:
    return f"moadrift {kind}, format {FORMAT}\n".encode()
