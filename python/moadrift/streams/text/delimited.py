"""Reads a delimited file, without the rows that are not data."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moadrift.core.schema.choices import position
from moadrift.errors import InputError, NoRows, listed, note
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.csv_options import CsvOptions
from moadrift.streams.lines import whole_lines
from moadrift.streams.table import Batch, Table
from moadrift.streams.text.columns import NameColumn, TextColumn
from moadrift.streams.text.layout import find_layout
from moadrift.streams.text.read_ahead import split_pieces
from moadrift.streams.text.records import as_batch, whole_records, with_doubled_quotes
from moadrift.streams.text.spelling import is_number, shown_mark
from moadrift.streams.text_rules import TextRules

TOTALS = r"(?i)^\s*((grand )?totals?|sum|summe|gesamt|average)\s*:?\s*$"


def delimited_table(source: ByteSource, options: CsvOptions, rules: TextRules) -> Table:
    name, pieces = source.name, with_doubled_quotes(whole_lines(source))
    head = next(pieces, b"")
    layout = find_layout(name, head, options.delimiter, options.header)
    if not layout.names:
        raise NoRows(f"{name}: expected a table, found an empty file")
    if shown := listed((repr(" ".join(row.cells).strip()[:60]) for row in layout.skipped), 3):
        note(name, f"skipped as titles or units: {shown}; see --header")
    if options.header is None and layout.lines_before_data and is_number(layout.names[0]):
        note(name, f"the numbers on line {layout.lines_before_data} are the header; see --header")
    table = Table(name, layout.names, iter(()), source.progress)
    samples = zip(table.column_names, chain(zip(*layout.body), repeat(())))
    columns = [TextColumn(name, *each, rules.words, options.decimal) for each in samples]
    if rules.verbatim is not None:
        with suppress(InputError):
            columns[position(table.column_names, rules.verbatim)] = NameColumn()
    # One column's 0,5 tells what another's 1,234 means.
    marks = Counter(column.mark for column in columns if column.mark)
    mark = max(marks, key=marks.__getitem__, default=None) or shown_mark(chain(*layout.body))
    for column in columns:
        column.file_mark, column.comma_likely = mark, layout.dialect.delimiter == ";"

    dialect, above = layout.dialect._replace(decimal=mark or "."), layout.lines_before_data

    def plain() -> list[bool]:
        return [each.plain and each.mark in (None, dialect.decimal) for each in columns]

    def texts() -> Iterator[Batch]:
        body = chain([head.split(b"\n", above)[-1]], pieces)
        whole = whole_records(name, body, dialect, above, source.on_bad_row)
        ahead = rules.read_ahead and not source.live
        for piece, cells in split_pieces(whole, dialect, plain, ahead):
            batch = as_batch(name, piece, cells, dialect, layout.names, source.on_bad_row)
            yield batch.without(_rows_of(batch, layout.names)) if above else batch

    def typed(batch: Batch) -> Batch:
        return Batch([x.read(cells) for x, cells in zip(columns, batch.columns)], batch.where)

    rows = _without_totals(name, _without_spacers(name, (x for x in texts() if x.size)))
    table.batches = (typed(batch) for batch in rows if batch.size)
    return table


def _rows_of(batch: Batch, wanted: list[str]) -> np.ndarray:
    """Flags the rows that have exactly these cells."""
    found = np.ones(batch.size, bool)
    for cells, text in zip(batch.columns, wanted):
        if cells.type == pa.string():
            found &= pc.equal(pc.utf8_trim(cells, " \t\ufeff"), text).to_numpy(False)
        else:
            found &= not text and cells.null_count > 0 and cells.is_null().to_numpy(False)
        if not found.any():
            break
    return found


def _without_spacers(name: str, batches: Iterator[Batch]) -> Iterator[Batch]:
    """A lone row of bare delimiters is a spreadsheet's empty row. Several are an outage."""
    held, after_blank, skipped, blanks = None, False, 0, 0
    for batch in batches:
        blank = _rows_of(batch, [""] * len(batch.columns)) & (len(batch.columns) > 1)
        if held and blank[0]:
            skipped -= 1
            yield held
        lone = blank & ~np.r_[after_blank, blank[:-1]] & ~np.r_[blank[1:], False]
        held = batch.cut(batch.size - 1, batch.size) if lone[-1] else None
        after_blank, skipped = blank[-1], skipped + int(lone.sum())
        blanks += int(blank.sum())
        if not lone.all():
            yield batch.without(lone)
    if blanks:
        kept = f"{blanks - skipped:,} in stretches kept as outages"
        note(name, f"rows of bare delimiters: {skipped:,} lone ones skipped, {kept}")


def _without_totals(name: str, batches: Iterator[Batch]) -> Iterator[Batch]:
    """A last row that starts with "Total", as no other does, is a spreadsheet's sum."""
    seen, held = 0, None
    for batch in batches:
        if held:
            yield held
        held, last = None, batch.size - 1
        if batch.columns[0].type == pa.string() and seen < 2:
            matches = pc.match_substring_regex(batch.columns[0], TOTALS)
            seen += matches.true_count
            if seen == 1 and matches[last].as_py():
                held, batch = batch.cut(last, batch.size), batch.cut(0, last)
        yield batch
    if held:
        note(name, f"skipped the last row, which starts with '{held.columns[0][0]}'")
