"""Saves a detector of either language, to go on in another process."""

import pickle
from os import PathLike
from pathlib import Path
from typing import Any

from moadrift.errors import InputError
from moadrift.files import replacing

HEADER = b"moadrift detector, format 1\n"


def save_detector(detector: object, path: str | PathLike[str]) -> None:
    import cloudpickle

    with replacing(Path(path)) as draft:
        draft.write_bytes(HEADER + cloudpickle.dumps(detector))


def load_detector(path: str | PathLike[str]) -> Any:
    """Reads what `Detector.save` wrote. As with any pickle, load only files that you trust."""
    with Path(path).open("rb") as file:
        header = file.readline(len(HEADER))
        if header != HEADER:
            raise InputError(f"{path}: expected a file that starts {HEADER!r}, found {header!r}")
        try:
            return pickle.load(file)
        except (EOFError, pickle.UnpicklingError):
            raise InputError(f"{path}: expected a whole saved detector, found it cut off") from None
