"""Splits delimited text into cells: with Arrow, or with Python's reader where Arrow cannot."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv

from moadrift.errors import InputError
from moadrift.streams.lines import MAX_LINE_BYTES, check_length
from moadrift.streams.table import Batch


class Dialect(NamedTuple):
    delimiter: str
    quote: str


class Record(NamedTuple):
    cells: list[str]
    line: int
    """The one on which it ends."""


def records(lines: Iterable[str], dialect: Dialect, above: int = 0) -> list[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    delimiter, quote = dialect
    lines = (line.strip() + "\n" for line in lines) if delimiter == " " else lines
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    return [Record([cell.strip() for cell in cells], above + reader.line_num) for cells in reader]


def with_doubled_quotes(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Rewrites backslash escapes, once a quote inside a cell has shown that the file uses them."""
    escapes = False
    for text in pieces:
        escapes = escapes or (b"\\" in text and bool(re.search(rb'[^\\]\\"[^,;\t|\n"]', text)))
        yield text.replace(b"\\\\", b"\0").replace(b'\\"', b'""').replace(b"\0", b"\\") if escapes else text


def whole_records(name: str, pieces: Iterable[bytes], dialect: Dialect, above: int) -> Iterator[tuple[bytes, int]]:
    """Cuts where records end, which is never inside quotes. Also gives the lines above each cut."""
    delimiter, quote = map(re.escape, dialect)
    # A quote in the middle of a cell, as in 5" pipe, opens nothing.
    opens = f"(?:(?<![^{delimiter}\n])|(?<=[{delimiter}\n] ))"
    quoted = f"{opens}{quote}(?:[^{quote}]++|{quote}{quote})*+{quote}|(?!{opens}){quote}"
    closed = re.compile(f"(?:[^{quote}]++|{quoted})*+".encode())
    pending = b""
    for text in pieces:
        pending += text
        end = len(pending)
        while dialect.quote.encode() in pending and (stop := closed.match(pending, 0, end).end()) < end:  # type: ignore[union-attr]
            end = pending.rfind(b"\n", 0, stop) + 1
        if end:
            yield pending[:end], above
            above, pending = above + pending.count(b"\n", 0, end), pending[end:]
        check_length(name, above + 1, len(pending))
    if pending:
        raise InputError(f"{name}, line {above + 1}: expected a closing quote, found the end of the file")


def split(name: str, text: bytes, above: int, dialect: Dialect, names: list[str], plain: list[bool], mark: str) -> Batch:
    """Gives each column as text, or as numbers if all the `plain` ones hold nothing else."""

    def slowly() -> list[Record]:
        found = records(io.StringIO(text.decode()), dialect, above)
        return [row for row in found if _fits(name, row, names)]

    def where(row: int) -> str:
        return f"{name}, line {slowly()[row].line}"

    keys = list(map(str, range(len(names))))
    # Arrow keeps a quote that follows a space, and cannot skip the spaces that align columns.
    if dialect.quote.encode() not in text or f"{dialect.delimiter} {dialect.quote}".encode() not in text:
        for numeric in (plain, [False] * len(names)):
            types = dict(zip(keys, [pa.float64() if x else pa.string() for x in numeric]))
            with suppress(pa.ArrowInvalid):
                table = pyarrow.csv.read_csv(
                    pa.py_buffer(text),
                    pyarrow.csv.ReadOptions(column_names=keys, use_threads=False, block_size=len(text) + 1),
                    pyarrow.csv.ParseOptions(*dialect, newlines_in_values=True),
                    pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], decimal_point=mark),
                )
                if table.num_rows:
                    return Batch(table.combine_chunks().to_batches()[0].columns, where)
    columns = list(zip(*(row.cells for row in slowly()))) or [()]
    return Batch([pa.array(cells, pa.string()) for cells in columns], where)


def _fits(name: str, row: Record, names: list[str]) -> bool:
    """Refuses a row of another width, unless it is blank."""
    count, width = len(row.cells), len(names)
    if count == width or not any(row.cells):
        return count == width
    if count < width:
        place, found = f"column '{names[count]}'", f"only {count}"
    else:
        place, found = f"after column '{names[-1]}'", f"{count}, the next being '{row.cells[width][:80]}'"
    raise InputError(
        f"{name}, line {row.line}, {place}: expected {width} values, found {found}."
        " If the file's layout was misjudged, give --delimiter or --header"
    )
