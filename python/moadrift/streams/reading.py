"""Reads a table's batches as typed columns."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from moadrift.core.contract import Floats
from moadrift.errors import InputError
from moadrift.streams import spelling
from moadrift.streams.columns import ENOUGH_ROWS, Column, share_decimal_mark
from moadrift.streams.opening import open_table, row_limit
from moadrift.streams.table import Batch, Table

SAMPLE_ROWS = 1000
SAMPLE_VALUES = 1 << 21


class Reader:
    """Looks at the first rows to learn the columns, then gives every batch once."""

    def __init__(self, stream: Any, rows: int | None = None, data: Path | None = None) -> None:
        self.limit = row_limit(stream, rows)
        self.skip = 0
        """Rows to pass over; they count towards the limit."""
        self.table: Table = open_table(stream, data)
        self.name, opened = self.table.name, time.perf_counter()
        width = len(self.table.column_names)
        sample_rows = max(ENOUGH_ROWS, min(SAMPLE_ROWS, SAMPLE_VALUES // width))
        head: list[Batch] = []
        for batch in self.table.batches:
            head.append(batch)
            if sum(each.size for each in head) >= (ENOUGH_ROWS if self.table.live else sample_rows):
                break
        if not head:
            raise InputError(f"{self.name}: expected rows of data, found none")
        self.samples = [
            pa.concat_arrays(parts)[:sample_rows] for parts in zip(*(each.columns for each in head))
        ]
        self.columns = list(map(partial(Column, self.table), self.table.column_names, self.samples))
        share_decimal_mark(self.table, self.columns)
        self._batches = chain(iter(head), self.table.batches)
        self.opening_seconds = time.perf_counter() - opened
        self.rows = 0
        """Those before the current batch."""

    def batches(self) -> Iterator[Batch]:
        for batch in self._batches:
            if self.limit and batch.size > self.limit - self.rows:
                batch = batch.cut(0, self.limit - self.rows)
            if skipped := min(batch.size, max(0, self.skip - self.rows)):
                batch, self.rows = batch.cut(skipped, batch.size), self.rows + skipped
            if batch.size:
                yield batch
            self.rows += batch.size
            if self.rows == self.limit:
                return

    def encode(self, batch: Batch, position: int) -> Floats:
        where = partial(self.where, batch, self.rows, position)
        return self.columns[position].encode(batch.columns[position], where)

    def where(self, batch: Batch, first_row: int, position: int, row: int) -> str:
        place = f"line {batch.line_of(row)}" if batch.line_of else f"row {first_row + row}"
        return f"{self.name}, {place}, column '{self.columns[position].name}'"

    def progress(self) -> float:
        return max(self.table.progress(), self.rows / self.limit if self.limit else -1)


def read_stream(stream: Any, *, rows: int | None = None, data: Path | None = None) -> Any:
    """A whole stream as a DataFrame: every column, with nominal ones as categories.

    A generated file's change points are in the frame's `attrs`.
    """
    import pandas as pd

    reader = Reader(stream, rows, data)
    parts: list[list[Any]] = [[] for _ in reader.columns]
    for batch in reader.batches():
        for position, (column, cells) in enumerate(zip(reader.columns, batch.columns)):
            as_it_is = column.kind in ("text", "date") or _keeps_type(column, cells)
            parts[position].append(cells if as_it_is else reader.encode(batch, position))
    series = {column.name: _series(reader, column, parts.pop(0)) for column in reader.columns}
    frame = pd.DataFrame(series, copy=False)
    if reader.table.truth:
        frame.attrs.update(reader.table.truth, rows=len(frame))
    return frame


def _keeps_type(column: Column, cells: pa.Array) -> bool:
    return column.kind == "number" and bool(pa.types.is_integer(cells.type))


def _series(reader: Reader, column: Column, parts: list[Any]) -> Any:
    import pandas as pd

    if isinstance(parts[0], pa.Array):
        series = pa.chunked_array(parts).to_pandas()
        spelt_out = pa.types.is_string(parts[0].type) and not reader.table.typed
        return series.mask(series.isin(spelling.MISSING)) if spelt_out else series
    values = np.concatenate(parts)
    if column.kind != "nominal":
        return values
    return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), column.labels)
