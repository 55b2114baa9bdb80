"""Splits delimited text into cells: with Arrow, or with Python's reader where Arrow cannot."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from moadrift.streams.byte_source import count_lines
from moadrift.streams.lines import MAX_LINE_BYTES, OnBadRow, check_length, refuse
from moadrift.streams.table import Batch

ESCAPED_QUOTE = re.compile(rb'[^\\]\\"[^,;\t|\n"]')
UNESCAPED = {b'"': b'""', b"\\": b"\\"}
Piece = tuple[bytes, int]
"""Whole records, and the number of lines above them."""
# Where bad rows are skipped, a quote that is open for more lines than this is taken for a stray.
MOST_QUOTED_LINES = 20


class Dialect(NamedTuple):
    delimiter: str
    quote: str
    decimal: str = "."


class Record(NamedTuple):
    cells: list[str]
    line: int
    """The one on which it ends."""


def records(lines: Iterable[str], dialect: Dialect, above: int = 0) -> list[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    delimiter, quote, _ = dialect
    lines = (line.strip() + "\n" for line in lines) if delimiter == " " else lines
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    return [Record(list(map(str.strip, cells)), above + reader.line_num) for cells in reader]


def with_doubled_quotes(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Rewrites backslash escapes, once a quote inside a cell has shown that the file uses them."""
    escapes = False
    for text in pieces:
        escapes = escapes or (b"\\" in text and bool(ESCAPED_QUOTE.search(text)))
        yield re.sub(rb'\\(["\\])', lambda found: UNESCAPED[found[1]], text) if escapes else text


def whole_records(
    name: str, pieces: Iterable[bytes], dialect: Dialect, above: int, on_bad_row: OnBadRow = None
) -> Iterator[Piece]:
    """Cuts where records end, which is never inside quotes."""
    delimiter, quote, _ = map(re.escape, dialect)
    # A quote in the middle of a cell, as in 5" pipe, opens nothing.
    opens = f"(?:(?<![^{delimiter}\n])|(?<=[{delimiter}\n] ))"
    quoted = f"{opens}{quote}(?:[^{quote}]++|{quote}{quote})*+{quote}|(?!{opens}){quote}"
    closed: Any = re.compile(f"(?:[^{quote}]++|{quoted})*+".encode()).match
    pending = b""
    for text in chain(pieces, [None]):
        pending += text or b""
        while pending:
            end = len(pending)
            while (
                dialect.quote.encode() in pending and (stop := closed(pending, 0, end).end()) < end
            ):
                end = pending.rfind(b"\n", 0, stop) + 1
            if end:
                yield pending[:end], above
                above, pending = above + count_lines(pending[:end]), pending[end:]
            is_stray = text is None or (on_bad_row and count_lines(pending) > MOST_QUOTED_LINES)
            if not (pending and is_stray):
                break
            fault = f"{name}, line {above + 1}: expected a closing quote, found no more"
            refuse(fault, on_bad_row)
            above, pending = above + 1, pending.partition(b"\n")[2]
        check_length(name, above + 1, len(pending))


def arrow_columns(
    text: bytes, dialect: Dialect, plain: list[bool], use_threads: bool
) -> list[pa.Array] | None:
    """Gives each column as text, or as numbers if all the `plain` ones hold nothing else.

    Gives None for text that Arrow cannot split. Any thread may call this.
    """
    delimiter, quote, mark = dialect
    keys, quoted = list(map(str, range(len(plain)))), quote.encode() in text
    # Arrow keeps a quote that follows a space, and cannot skip the spaces that align columns.
    if quoted and f"{delimiter} {quote}".encode() in text:
        return None
    # A block should fit in the processor's cache, but each costs time for every column.
    block = max(1 << 19, 8000 * len(keys))
    read = ReadOptions(column_names=keys, block_size=block, use_threads=use_threads)
    parse = ParseOptions(
        delimiter=delimiter, quote_char=quoted and quote, newlines_in_values=quoted
    )
    for numeric in (plain, [False] * len(keys)):
        types = dict(zip(keys, [pa.float64() if x else pa.string() for x in numeric]))
        convert = ConvertOptions(
            check_utf8=False, column_types=types, null_values=[""], decimal_point=mark
        )
        with suppress(pa.ArrowInvalid):
            table = read_csv(pa.py_buffer(text), read, parse, convert)
            for batch in table.combine_chunks().to_batches():
                return list(batch.columns)
    return None


def as_batch(
    name: str,
    piece: Piece,
    columns: list[pa.Array] | None,
    dialect: Dialect,
    names: list[str],
    on_bad_row: OnBadRow = None,
) -> Batch:
    """Gives Arrow's columns the lines of their rows, or splits the piece if there are none."""
    text, above = piece

    @cache
    def slowly() -> list[Record]:
        found = records(io.StringIO(text.decode()), dialect, above)
        return [row for row in found if _fits(name, row, names, on_bad_row)]

    if columns is None:
        texts = list(zip(*(row.cells for row in slowly()))) or [()]
        columns = [pa.array(cells, pa.string()) for cells in texts]
    return Batch(columns, lambda row: f"{name}, line {slowly()[row].line}")


def _fits(name: str, row: Record, names: list[str], on_bad_row: OnBadRow) -> bool:
    """Refuses a row of another width, unless it is blank."""
    count, width = len(row.cells), len(names)
    if count == width or not any(row.cells):
        return count == width
    place, found = f"column '{names[min(count, width - 1)]}'", f"only {count}"
    if count > width:
        place, found = f"after {place}", f"{count}, the next being '{row.cells[width][:80]}'"
    fault = f"expected {width} values, found {found}; see also --delimiter and --header"
    refuse(f"{name}, line {row.line}, {place}: {fault}", on_bad_row)
    return False
