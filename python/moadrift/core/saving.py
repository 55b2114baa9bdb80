"""Writes and reads the file of a saved detector or live model. `SavedFile.java` is its twin.

A file is a few lines of text, a blank line, and the state as CBOR (RFC 8949):

    moadrift detector, format 2
    sha256: of everything after this line
    version: 0.2.0
    spec: iks:window=200
    lang: python
    schema: the columns and their categories, as JSON
"""

import hashlib
import re
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import cbor2

from moadrift import __version__
from moadrift.errors import InputError
from moadrift.files import replacing

FORMAT = 2
FIRST_LINE = re.compile(rb"moadrift ([a-z ]+), format (\d+)\n")


class SavedFile(NamedTuple):
    format: int
    header: dict[str, str]
    body: bytes


def encode(plain: Any) -> bytes:
    return cbor2.dumps(plain, value_sharing=True)


def decode(encoded: bytes) -> Any:
    return cbor2.loads(encoded)


def write(path: str | PathLike[str], kind: str, header: dict[str, str], plain: Any) -> None:
    """Writes the file whole or not at all."""
    header = {"version": __version__} | header
    lines = "".join(f"{key}: {' '.join(text.splitlines())}\n" for key, text in header.items())
    content = f"{lines}\n".encode() + encode(plain)
    with replacing(Path(path)) as draft:
        draft.write_bytes(_first_line(kind) + _checksum_line(content) + content)


def read(path: str | PathLike[str], kind: str) -> SavedFile:
    """Refuses a file of another kind, of a later format, or with any byte changed."""
    with Path(path).open("rb") as file:
        first = file.readline(80)
        found = FIRST_LINE.fullmatch(first)
        if not found or found[1] != kind.encode():
            expected = _first_line(kind)
            raise InputError(f"{path}: expected a file that starts {expected!r}, found {first!r}")
        format, rest = int(found[2]), file.read()
    if format == 1:
        return SavedFile(format, {}, rest)
    if format != FORMAT:
        raise InputError(f"{path}: expected format 1 or {FORMAT}, found {format}; upgrade moadrift")
    checksum, end, content = rest.partition(b"\n")
    if checksum + end != _checksum_line(content):
        raise InputError(f"{path}: expected a whole saved {kind}, found it damaged or cut off")
    lines, _, body = content.partition(b"\n\n")
    pairs = (line.partition(": ") for line in lines.decode().split("\n"))
    return SavedFile(format, {key: text for key, _, text in pairs}, body)


def _first_line(kind: str) -> bytes:
    return f"moadrift {kind}, format {FORMAT}\n".encode()


def _checksum_line(content: bytes) -> bytes:
    return f"sha256: {hashlib.sha256(content).hexdigest()}\n".encode()
