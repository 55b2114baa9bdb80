"""Reads a stream's batches, with the schema that the user's options ask for."""

import time
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from moadrift.core.config import ReadOptions
from moadrift.core.schema import Columns, Schema, roles
from moadrift.core.schema.choices import position
from moadrift.core.schema.inference import SAMPLE_ROWS
from moadrift.core.schema.tables import Cells, Unreadable, is_arrow, plain_list
from moadrift.errors import InputError, NoRows
from moadrift.streams.opening import open_table, row_limit
from moadrift.streams.table import Batch
from moadrift.streams.text_rules import TextRules

WORDS = (pa.string(), pa.large_string(), pa.bool_())


class Reader:
    """Gives every batch of a stream once."""

    def __init__(self, stream: Any, options: ReadOptions, rules: TextRules | None = None) -> None:
        self.options, self.limit = options, row_limit(stream, options.rows)
        self.skip = 0
        """Rows to pass over; they count towards the limit."""
        self.table = open_table(stream, options, rules)
        self.name, opened = self.table.name, time.perf_counter()
        self._ahead = [next(self.table.batches, None) or self._refuse_as_empty()]
        self.opening_seconds = time.perf_counter() - opened
        self.rows = 0
        """Those before the current batch."""

    def schema(self) -> Schema:
        """Makes a schema that knows the user's choices and what the file declares."""
        options, table = self.options, self.table
        columns, names = options.columns, table.column_names
        schema = Schema(None, columns, options.ignore, options.class_column, guess=table.named)
        try:
            chosen = [names[i] for i in schema.choices.chosen(names) or ()]
            ignored = [names[position(names, each)] for each in schema.choices.ignore]
        except InputError as fault:
            raise InputError(f"{self.name}: {fault}") from None
        declared: dict[Any, Any] = dict.fromkeys(table.text_columns, "text")
        by_name = any(map(roles.TARGET_NAME.fullmatch, names))
        if options.class_column == "auto" and not by_name and table.declared_class:
            declared[table.declared_class] = "target"
        given = {name: role for name, role in declared.items() if name not in chosen + ignored}
        schema.choices, schema.source = schema.choices._replace(roles=given), self.name
        return schema

    def head(self) -> Columns:
        """Gives the rows that decide the roles, which `batches` will give again."""
        while sum(batch.size for batch in self._ahead) < SAMPLE_ROWS:
            if (batch := next(self.table.batches, None)) is None:
                break
            self._ahead.append(batch)
        parts = zip(*(batch.columns for batch in self._ahead))
        return Columns(self.table.column_names, [_joined(each)[:SAMPLE_ROWS] for each in parts])

    def batches(self) -> Iterator[Columns]:
        ahead, self._ahead = iter(self._ahead), []
        for batch in chain(ahead, self.table.batches):
            if self.limit and batch.size > self.limit - self.rows:
                batch = batch.cut(0, self.limit - self.rows)
            if skipped := min(batch.size, max(0, self.skip - self.rows)):
                batch, self.rows = batch.cut(skipped, batch.size), self.rows + skipped
            if batch.size:
                yield Columns(self.table.column_names, *batch)
            self.rows += batch.size
            if self.rows == self.limit:
                return

    def whole(self) -> Columns:
        """Gives all the rows at once."""
        parts = zip(*(batch.cells for batch in self.batches()))
        return Columns(self.table.column_names, list(map(_joined, parts)))

    def progress(self) -> float:
        return max(self.table.progress(), self.rows / self.limit if self.limit else -1)

    def _refuse_as_empty(self) -> Batch:
        raise NoRows(f"{self.name}: expected rows of data, found none")


def read_stream(
    stream: Any,
    *,
    rows: int | None = None,
    data: Path | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: str | int | None = None,
) -> Any:
    """Reads a whole stream as a DataFrame: every column, with nominal ones as categories.

    A generated file's change points are in the frame's `attrs`.

    Args:
        stream: A file, a folder, a list of files, a data set's name or `moa:OPTIONS`.
        rows: The most rows to read.
        data: A folder that stands in for downloading a named data set.
        delimiter: The character between a text file's columns, if the guess is wrong.
        decimal: Its decimal mark.
        header: Whether it has a header, or the header's line counted from 1.

    Examples:
        >>> read_stream("arff/mean-shift.arff", rows=100)["class"].dtype.name
        'category'
    """
    layout: dict[str, Any] = {"delimiter": delimiter, "decimal": decimal, "header": header}
    reader = Reader(
        stream, ReadOptions(rows=rows, data=data, **layout), TextRules({}, read_ahead=True)
    )
    try:
        whole = pa.concat_tables(map(_as_arrow, reader.batches()), promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as why:
        raise InputError(f"{reader.name}: expected one type in each column ({why})") from None
    for i, (name, kind) in enumerate(zip(whole.column_names, whole.schema.types)):
        if kind in WORDS and name not in reader.table.text_columns and _is_nominal(name, whole[i]):
            whole = whole.set_column(i, name, whole[i].dictionary_encode())
        elif kind == pa.null():
            whole = whole.set_column(i, name, whole[i].cast(pa.float64()))
    frame = whole.to_pandas()
    if reader.table.truth:
        frame.attrs.update(reader.table.truth, rows=len(frame))
    return frame


def _as_arrow(batch: Columns) -> pa.Table:
    def converted(name: Hashable, cells: Cells) -> pa.Array:
        if isinstance(cells, np.ndarray) and cells.dtype != object:
            return pa.array(cells)
        cells = plain_list(cells)
        for row, cell in enumerate(cells):
            if isinstance(cell, Unreadable) and batch.where:
                raise InputError(f"{batch.where(row)}, column '{name}': {cell.fault}")
        try:
            return pa.array(cells)
        except (pa.ArrowException, OverflowError):  # of several types
            return pa.array([None if cell is None else str(cell) for cell in cells])

    pairs = zip(batch.names or (), batch.cells)
    arrays = [x if isinstance(x, pa.Array) else converted(name, x) for name, x in pairs]
    return pa.Table.from_arrays(arrays, batch.names)


def _joined(parts: Sequence[Cells]) -> Cells:
    """Joins a column's batches, whose types may differ."""
    if len(parts) == 1:
        return parts[0]
    if all(isinstance(part, np.ndarray) for part in parts):
        return np.concatenate(parts)
    if all(map(is_arrow, parts)):
        types = {part.type for part in parts} - {pa.null()} or {pa.null()}
        if len(types) == 1:
            kind = types.pop()
            return pa.concat_arrays(
                [x if x.type == kind else pa.nulls(len(x), kind) for x in parts]
            )
    return [cell for part in parts for cell in plain_list(part)]


def _is_nominal(name: str, cells: pa.ChunkedArray) -> bool:
    try:
        return roles.guess_role(name, cells[:SAMPLE_ROWS]) in ("category", "empty")
    except InputError:  # numbers as text, which the caller may want to convert
        return False
