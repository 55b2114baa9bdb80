"""CSV, TSV and their kin. Arrow splits the text into cells; `columns` reads the cells."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial, reduce
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from moadrift.errors import InputError, listed, note
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.csv_layout import Dialect, Layout, find_layout, records
from moadrift.streams.table import Batch, Table

MAX_LINE_CHARS = 1 << 24
LEAST_HEAD_LINES = 12
TOTALS = r"(?i)^\s*((grand )?totals?|sum|summe|gesamt|average)\s*:?\s*$"


def delimited_table(source: ByteSource) -> Table:
    texts = _decoded(source)
    head = ""
    for text in texts:
        head += text
        _check_length(source.name, 1 + head.count("\n"), head.rpartition("\n")[2])
        if sum(bool(line.strip()) for line in head.split("\n")[:-1]) >= LEAST_HEAD_LINES:
            sample = head.rpartition("\n")[0]
            break
    else:
        sample = head
    if not sample.strip(" \t\n,;|"):
        raise InputError(f"{source.name}: expected a table, found an empty file")
    layout = find_layout(source.name, sample)
    if layout.titles:
        note(source.name, f"skipped above the table: {listed(map(repr, layout.titles), 3)}")
    body = (head + "\n" * (sample == head)).split("\n", layout.lines_before_data)[-1]
    batches = (
        _parse(source.name, text, first_line, layout)
        for text, first_line in _whole_records(source.name, chain([body], texts), layout)
    )
    return Table(
        source.name,
        layout.names,
        _without_totals(source.name, (batch for batch in batches if batch.size)),
        source.progress,
        source.live,
        decimal_comma_likely=layout.dialect.delimiter == ";",
    )


def _without_totals(name: str, batches: Iterator[Batch]) -> Iterator[Batch]:
    """A last row that starts with "Total", as no other does, is a spreadsheet's sum."""
    seen, held = 0, None
    for batch in batches:
        if held:
            yield held
        matches = pc.match_substring_regex(batch.columns[0], TOTALS)
        seen, held, last = seen + matches.true_count, None, batch.size - 1
        if seen == 1 and matches[last].as_py():
            held, batch = batch.cut(last, batch.size), batch.cut(0, last)
        if batch.size:
            yield batch
    if held:
        note(name, f"skipped the last row, which starts with '{held.columns[0][0]}'")


def _decoded(source: ByteSource) -> Iterator[str]:
    # Bytes that are not UTF-8 stay distinct, so two labels never merge.
    utf8 = codecs.getincrementaldecoder("utf-8-sig")("backslashreplace")
    decoder = io.IncrementalNewlineDecoder(utf8, translate=True)
    while chunk := source.read():
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)


def _whole_records(name: str, texts: Iterator[str], layout: Layout) -> Iterator[tuple[str, int]]:
    """Cuts the text where records end, and gives each piece's first line."""
    line, pending = layout.lines_before_data + 1, ""
    for text in texts:
        pending += text
        end = _end_of_records(pending, layout.dialect)
        if end:
            yield pending[:end], line
            line, pending = line + pending.count("\n", 0, end), pending[end:]
        _check_length(name, line, pending)
    if _end_of_records(pending + "\n", layout.dialect) <= len(pending):
        raise InputError(
            f"{name}, line {line}: expected a closing quote, found the end of the file"
        )
    if pending:
        yield pending + "\n", line


def _end_of_records(text: str, dialect: Dialect) -> int:
    """A line break inside quotes ends nothing."""
    end = text.rfind("\n") + 1
    if text.count(dialect.quotechar, 0, end) % 2 == 0:
        return end
    quote, breaks = dialect.quotechar, re.escape(dialect.delimiter) + "\n"
    cell = f"{quote}(?:[^{quote}]|{quote}{quote})*+{quote}[^{breaks}]*+|(?!{quote})[^{breaks}]*+"
    record = f"(?:(?:{cell}){re.escape(dialect.delimiter)})*+(?:{cell})\n"
    return re.match(f"(?:{record})*+", text).end()  # type: ignore[union-attr]


def _check_length(name: str, line: int, unfinished: str) -> None:
    if len(unfinished) >= MAX_LINE_CHARS:
        raise InputError(
            f"{name}, line {line}: expected a line of under {MAX_LINE_CHARS:,} characters,"
            " found more, or a quote that is never closed"
        )


def _parse(name: str, text: str, first_line: int, layout: Layout) -> Batch:
    keys = [str(position) for position in range(len(layout.names))]
    delimiter, quote = layout.dialect
    data = text.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=keys, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char=quote,
                newlines_in_values=True,
                invalid_row_handler=lambda row: (
                    "error" if row.text.strip(f" \t{delimiter}") else "skip"
                ),
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
        )
    except pa.ArrowInvalid as unreadable:
        raise _uneven_row(name, text, first_line, layout, unreadable) from None
    columns = [column.combine_chunks() for column in table.columns]
    if pc.any(_is_blank(columns[0])).as_py():
        filled = pc.invert(reduce(pc.and_, map(_is_blank, columns)))
        columns = [column.filter(filled) for column in columns]
    return Batch(columns, partial(_line_of, text, first_line, layout.dialect))


def _is_blank(cells: pa.Array) -> pa.Array:
    return pc.equal(pc.utf8_trim_whitespace(cells), "")


def _line_of(text: str, first_line: int, dialect: Dialect, row: int) -> int:
    return first_line - 1 + records(list(io.StringIO(text)), dialect)[row].end_line


def _uneven_row(name: str, text: str, first_line: int, layout: Layout, why: Exception) -> Exception:
    names = layout.names
    for cells, end_line in records(list(io.StringIO(text)), layout.dialect):
        place = f"{name}, line {first_line - 1 + end_line}"
        if len(cells) < len(names):
            return InputError(
                f"{place}, column '{names[len(cells)]}': expected {len(names)} values,"
                f" found only {len(cells)}"
            )
        if len(cells) > len(names):
            return InputError(
                f"{place}, after column '{names[-1]}': expected {len(names)} values,"
                f" found {len(cells)}, the next being '{cells[len(names)][:80]}'"
            )
    return InputError(f"{name}, from line {first_line}: expected delimited text ({why})")
