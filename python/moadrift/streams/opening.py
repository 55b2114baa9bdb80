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

from moadrift.core.config import ReadOptions
from moadrift.errors import InputError, listed, note
from moadrift.streams.catalogue import CATALOGUE
from moadrift.streams.csv_options import CsvOptions

if TYPE_CHECKING:
    from moadrift.streams.table import Table
    from moadrift.streams.text_rules import TextRules

MOA_PREFIX = "moa:"
MOA_STREAM_ROWS = 100_000
ARFF_START = re.compile(rb"(\xef\xbb\xbf)?(\s|%[^\r\n]*+)*+@relation", re.IGNORECASE)
JSON_START = re.compile(rb'(\xef\xbb\xbf)?(\s|(#|//|```).*)*+(\[\s*)?\{\s*["}]')
OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
FORMATS = "CSV, Parquet, JSON Lines, Excel or ARFF"
TABLE_NAME = re.compile(
    r"\.([ct]sv|parquet|pq|jsonl?|ndjson|xls[xmb]?|ods|arff|log|dat)(\.(gz|bz2|xz|zst|zip))?$", re.I
)


def open_table(stream: Any, options: ReadOptions, rules: "TextRules | None" = None) -> "Table":
    """Opens files, a folder, `-`, a data set's name, `moa:OPTIONS`, a frame or a pair (X, y)."""
    # Each reader is imported only when needed: a CSV needs neither Java nor pandas.
    from moadrift.streams.several import joined_tables
    from moadrift.streams.text_rules import TextRules

    layout = CsvOptions.of(options)
    if not is_named(stream):
        from moadrift.streams.frames import frame_table

        _refuse_layout("the data", layout)
        return frame_table(stream)
    if is_moa_stream(stream):
        from moadrift.streams.arff import moa_table

        _refuse_layout(stream, layout)
        return moa_table(str(stream).removeprefix(MOA_PREFIX))
    files = files_of(stream, options.data)
    rules = rules or TextRules({})
    tables = (_file_table(path, layout, rules) for path in files)
    if len(files) == 1:
        return next(tables)
    name = listed(stream, 3) if isinstance(stream, list | tuple) else str(stream)
    return joined_tables(name, tables, len(files))


def _file_table(path: Any, layout: CsvOptions, rules: "TextRules") -> "Table":
    from moadrift.streams.byte_source import ByteSource
    from moadrift.streams.text.delimited import delimited_table

    source = ByteSource(path)
    source.on_bad_row = rules.on_bad_row if source.live else None
    if source.is_spreadsheet or source.head.startswith(OLD_EXCEL_MAGIC):
        from moadrift.streams.excel import sheet_as_csv

        _refuse_layout(source.name, layout._replace(header=None))
        return delimited_table(sheet_as_csv(source), layout._replace(delimiter=","), rules)
    is_arff = ".arff" in Path(source.name.lower()).suffixes[-2:]
    if source.head.startswith(b"PAR1"):
        from moadrift.streams.frames import parquet_table as read
    elif b"\0" in source.head[:4096]:
        raise InputError(
            f"{source.name}: expected {FORMATS}, found UTF-16 text or another binary format."
            " Unpack an archive; save text as UTF-8"
        )
    elif JSON_START.match(source.head):
        from moadrift.streams.json_lines import json_lines_table as read
    elif is_arff or ARFF_START.match(source.head):
        from moadrift.streams.arff import arff_table as read
    else:
        return delimited_table(source, layout, rules)
    _refuse_layout(source.name, layout)
    return read(source)


def _refuse_layout(name: str, layout: CsvOptions) -> None:
    for option, value in layout._asdict().items():
        if value is not None:
            raise InputError(f"{name}: --{option} cannot apply, since this is not delimited text")


def is_named(stream: Any) -> bool:
    """Says whether the stream is one or more names, and not rows in memory."""
    several = isinstance(stream, list | tuple) and len(stream) > 0
    return all(isinstance(x, str | os.PathLike) for x in (stream if several else [stream]))


def files_of(stream: Any, data: Path | None = None) -> list[Any]:
    """Lists the files of one or several names. A folder's are in the order of their names."""
    files: list[Any] = []
    for each in stream if isinstance(stream, list | tuple) else [stream]:
        found = locate(each, data)
        files += _tables_in(Path(found)) if found != "-" and Path(found).is_dir() else [found]
    return files


def _tables_in(folder: Path) -> list[Path]:
    def by_number(path: Path) -> list[Any]:
        """Puts day-9 before day-10."""
        return [int(x) if i % 2 else x for i, x in enumerate(re.split(r"(\d+)", str(path)))]

    files = [
        path
        for path in sorted(folder.rglob("*"), key=by_number)
        if path.is_file() and path.stat().st_size
        if not any(part.startswith((".", "_", "~$")) for part in path.relative_to(folder).parts)
    ]
    tables = [path for path in files if TABLE_NAME.search(path.name)]
    if not tables:
        raise MissingStream(f"{folder}: expected files of {FORMATS} in this folder, found none")
    if others := sorted(set(files) - set(tables)):
        note(folder, f"not reading {listed((path.name for path in others), 5)}")
    return tables


def is_moa_stream(stream: Any) -> bool:
    return isinstance(stream, str) and stream.startswith(MOA_PREFIX)


def row_limit(stream: Any, rows: int | None) -> int | None:
    """MOA's generators never end."""
    if rows is not None and (not isinstance(rows, int) or rows < 1):
        raise InputError(f"rows must be a whole number from 1, got '{rows}'")
    return rows or (MOA_STREAM_ROWS if is_moa_stream(stream) else None)


def locate(stream: str | os.PathLike[str], data: Path | None = None) -> str | os.PathLike[str]:
    """Gives the file if there is one, or else the data set of that name, or else the folder."""
    path = Path(stream).expanduser()
    if stream == "-" or isinstance(stream, Spooled):
        return stream
    if path.exists() and not path.is_dir():
        return path
    if str(stream).lower() in CATALOGUE:
        from moadrift.streams.download import data_set_file

        return data_set_file(CATALOGUE[str(stream).lower()], data)
    if path.is_dir():
        return path
    raise MissingStream(
        f"{stream}: no such file; expected a file of {FORMATS}, a folder, '-', 'moa:OPTIONS',"
        f" or one of the data sets {listed(CATALOGUE)}"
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
