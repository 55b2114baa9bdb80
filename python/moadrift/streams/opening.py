"""Opens anything that can be named as a stream."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moadrift.errors import InputError, listed
from moadrift.streams.catalogue import CATALOGUE

if TYPE_CHECKING:
    from moadrift.streams.table import Table

MOA_PREFIX = "moa:"
MOA_STREAM_ROWS = 100_000
ARFF_START = re.compile(rb"(\xef\xbb\xbf)?(\s|%[^\r\n]*+)*+(@relation|\Z)", re.IGNORECASE)


def open_table(stream: Any, data: Path | None = None) -> "Table":
    """A path, `-`, a data set's name, `moa:OPTIONS`, a DataFrame, a matrix, or a pair (X, y)."""
    # Each reader is imported only when needed: a CSV needs neither Java nor pandas.
    from moadrift.streams.byte_source import ByteSource

    if not isinstance(stream, str | os.PathLike):
        from moadrift.streams.frames import frame_table

        return frame_table(stream)
    if is_moa_stream(stream):
        from moadrift.streams.arff import moa_table

        return moa_table(str(stream).removeprefix(MOA_PREFIX))
    source = ByteSource(locate(stream, data))
    if source.head.startswith(b"PAR1"):
        from moadrift.streams.frames import parquet_table

        return parquet_table(source)
    if b"\0" in source.head[:4096]:
        raise InputError(
            f"{source.name}: expected ARFF, CSV or Parquet, found UTF-16 text or another binary"
            " format. Unpack an archive; save a spreadsheet as 'CSV UTF-8'"
        )
    named_arff = source.name.lower().removesuffix(".gz").endswith(".arff")
    if named_arff or (source.head.strip() and ARFF_START.match(source.head)):
        from moadrift.streams.arff import arff_table

        return arff_table(source)
    from moadrift.streams.delimited import delimited_table

    return delimited_table(source)


def is_moa_stream(stream: Any) -> bool:
    return isinstance(stream, str) and stream.startswith(MOA_PREFIX)


def row_limit(stream: Any, rows: int | None) -> int | None:
    """MOA's generators never end."""
    if rows is not None and (not isinstance(rows, int) or rows < 1):
        raise InputError(f"rows must be a whole number from 1, got '{rows}'")
    return rows or (MOA_STREAM_ROWS if is_moa_stream(stream) else None)


def locate(stream: str | os.PathLike[str], data: Path | None = None) -> str | os.PathLike[str]:
    """The file itself if there is one, and otherwise the data set of that name."""
    path = Path(stream).expanduser()
    if stream == "-" or isinstance(stream, Spooled):
        return stream
    if path.exists() and not path.is_dir():
        return path
    if str(stream).lower() in CATALOGUE:
        from moadrift.streams.download import data_set_file

        return data_set_file(CATALOGUE[str(stream).lower()], data)
    raise MissingStream(
        f"{stream}: {'a folder' if path.is_dir() else 'no such file'}; expected an ARFF, CSV or"
        f" Parquet file, '-', 'moa:OPTIONS', or one of the data sets {listed(CATALOGUE)}"
    )


class MissingStream(InputError, FileNotFoundError):
    pass


@dataclass(frozen=True)
class Spooled(os.PathLike[str]):
    """A copy of a stream on disk, still under the original's name in messages."""

    path: str
    name: str
    from_pipe: bool = True

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.name


@contextmanager
def rereadable(stream: Any) -> Iterator[Any]:
    """The stream in a form that several runs, and other processes, can each read."""
    named = isinstance(stream, str | os.PathLike)
    if not (named and is_pipe(stream)):
        yield stream
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "stream")
        source = sys.stdin.fileno() if stream == "-" else stream
        with open(source, "rb", closefd=stream != "-") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield Spooled(str(copy), "standard input" if stream == "-" else str(stream))


def is_pipe(stream: str | os.PathLike[str]) -> bool:
    """/dev/stdin and /dev/fd mean something else in another process, even when they are files."""
    path = Path(stream)
    if is_moa_stream(stream):
        return False
    return stream == "-" or path.is_fifo() or str(path).startswith(("/dev/stdin", "/dev/fd/"))
