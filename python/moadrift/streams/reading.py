"""Reads a stream's batches, with the schema that the user's options ask for."""

import time
from collections.abc import Iterator, Sequence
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
from moadrift.errors import InputError
from moadrift.streams.opening import open_table, row_limit
from moadrift.streams.table import Batch


class Reader:
    """Gives every batch of a stream once."""

    def __init__(self, stream: Any, options: ReadOptions) -> None:
        self.options, self.limit = options, row_limit(stream, options.rows)
        self.skip = 0
        """Rows to pass over; they count towards the limit."""
        self.table = open_table(stream, options)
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
        declared: dict[Any, Any] = {name: "text" for name in table.text_columns}
        if options.class_column == "auto" and table.declared_class not in (None, *ignored):
            if not any(map(roles.TARGET_NAME.fullmatch, names)):
                declared[table.declared_class] = "target"
        given = {name: role for name, role in declared.items() if name not in chosen}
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

    def progress(self) -> float:
        return max(self.table.progress(), self.rows / self.limit if self.limit else -1)

    def _refuse_as_empty(self) -> Batch:
        raise InputError(f"{self.name}: expected rows of data, found none")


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
    import pandas as pd

    layout: dict[str, Any] = {"delimiter": delimiter, "decimal": decimal, "header": header}
    reader = Reader(stream, ReadOptions(rows=rows, data=data, **layout))
    names, text = reader.table.column_names, set(reader.table.text_columns)
    parts = zip(*map(_readable, reader.batches()))
    columns = {name: _series(name, each, name in text) for name, each in zip(names, parts)}
    if all(type(each) is np.ndarray and each.dtype == float for each in columns.values()):
        frame = pd.DataFrame(np.array(list(columns.values())).T, columns=names, copy=False)
    else:
        frame = pd.DataFrame(columns)
    if reader.table.truth:
        frame.attrs.update(reader.table.truth, rows=len(frame))
    return frame


def _readable(batch: Columns) -> Sequence[Cells]:
    assert batch.names and batch.where
    for name, cells in zip(batch.names, batch.cells):
        if isinstance(cells, np.ndarray) and cells.dtype == object:
            for row, cell in enumerate(cells):
                if isinstance(cell, Unreadable):
                    raise InputError(f"{batch.where(row)}, column '{name}': {cell.fault}")
    return list(batch.cells)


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


def _series(name: str, parts: Sequence[Cells], is_text: bool) -> Any:
    import pandas as pd

    cells = _joined(parts)
    if is_arrow(cells) and cells.type in (pa.float64(), pa.null()):
        return cells.cast(pa.float64()).to_numpy(False) if cells.null_count else cells.to_numpy()
    series, first = cells.to_pandas() if is_arrow(cells) else pd.Series(cells), cells[:SAMPLE_ROWS]
    if is_text or series.dtype == "category" or roles.role_by_type(first) != "category":
        return series
    try:
        nominal = roles.guess_role(name, first) == "category"
    except InputError:  # numbers as text, which the caller may want to convert
        nominal = False
    return pd.Categorical.from_codes(*pd.factorize(series)) if nominal else series
