"""Writing files so that neither a failure nor a second run loses anything."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from moadrift.errors import InputError, note

DRAFT_PREFIX = ".draft-"


def check_writable(path: Path) -> None:
    """Refuses a file that could not be written, before the work that would fill it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as why:
        raise InputError(f"{path}: cannot write there ({why.strerror})") from None


@contextmanager
def locked(path: Path, lock_file: Path, seconds: float = -1) -> Iterator[None]:
    """Has `path` to itself, after waiting for any other run: so many seconds, or without end."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        note(path, "waiting for another run, which is using it")
        try:
            held = lock.acquire(seconds)
        except Timeout:
            raise InputError(
                f"{path}: another run is still using it after {seconds} s; nothing was read"
            ) from None
    with held:
        yield


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which takes the file's place only if all went well."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: expected a file to write, found a folder or a device")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=DRAFT_PREFIX) as folder:
        draft = Path(folder, path.name)
        yield draft
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(path)
