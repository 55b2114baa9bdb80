"""Turns frames, matrices, dicts and lists of rows into columns."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from moadrift.errors import InputError, listed

DENSE_VALUES = 1 << 22

Cells = Any
"""One column's values: a list, a NumPy array or an Arrow array."""


@dataclass(frozen=True)
class Unreadable:
    """A text file's cell that is no number, among numbers. It matters only if it is read."""

    text: str
    fault: str

    def __str__(self) -> str:
        return self.text


class Columns(NamedTuple):
    """Consecutive rows, column by column. A plain array has no names."""

    names: Sequence[Hashable] | None
    cells: Sequence[Cells] | np.ndarray
    where: Callable[[int], str] | None = None
    """Names a row's place in its file, for messages."""

    @property
    def rows(self) -> int:
        return len(self.cells[0]) if len(self.cells) else 0

    @property
    def headers(self) -> list[Any]:
        """The names, or else the positions."""
        return list(self.names or range(len(self.cells)))

    def column(self, header: Hashable) -> Cells:
        """One that the table lacks is all missing."""
        headers = self.headers
        return (
            self.cells[headers.index(header)] if header in headers else np.full(self.rows, np.nan)
        )

    def cut(self, start: int, end: int) -> "Columns":
        cells, where = self.cells, self.where
        cut = (
            cells[:, start:end] if isinstance(cells, np.ndarray) else [x[start:end] for x in cells]
        )
        return Columns(self.names, cut, where and (lambda row: where(start + row)))

    @property
    def is_matrix(self) -> bool:
        """Whether the cells are one array of numbers, which needs no work for each column."""
        return isinstance(self.cells, np.ndarray) and self.cells.dtype.kind in "biuf"


def as_columns(rows: Any) -> Columns:
    """Takes a frame, a matrix, a dict of columns or an iterable of rows.

    A flat sequence is one column.
    """
    if isinstance(rows, Columns):
        return rows
    if hasattr(rows, "toarray"):
        return _of_array(rows.toarray())
    if hasattr(rows, "collect"):  # a lazy frame
        return as_columns(rows.collect())
    if hasattr(rows, "iloc"):
        return _of_pandas(rows) if rows.ndim == 2 else _of_series(rows)
    if hasattr(rows, "__arrow_c_stream__") or hasattr(rows, "__arrow_c_array__"):
        return _of_arrow(rows)
    if isinstance(rows, Mapping):
        return _of_mapping(rows)
    if hasattr(rows, "__array__"):
        return _of_array(rows)
    rows = list(rows)
    if rows and (hasattr(rows[0], "keys") or hasattr(rows[0], "_fields")):
        return _of_records([row._asdict() if hasattr(row, "_fields") else row for row in rows])
    return _of_array(rows)


def in_pieces(rows: Any) -> tuple[int, Iterable[Columns]]:
    """Gives the number of rows, and the rows. A sparse matrix is made dense a piece at a time."""
    if not hasattr(rows, "tocsr") or rows.ndim != 2:
        return (table := as_columns(rows)).rows, [table]
    matrix, step = rows.tocsr(), DENSE_VALUES // max(1, rows.shape[1]) + 1
    starts = range(0, rows.shape[0], step)
    return rows.shape[0], (as_columns(matrix[start : start + step]) for start in starts)


def row_as_columns(row: Any) -> Columns:
    """Takes a number, a sequence, a dict, a Series or a table of one row."""
    if hasattr(row, "columns") or hasattr(row, "toarray") or getattr(row, "ndim", 0) == 2:
        table = as_columns(row.reshape(1, -1) if len(row.shape) == 1 else row)
    elif isinstance(row, list) and row and all(isinstance(each, list | tuple) for each in row):
        table = as_columns(row)
    else:
        table = as_columns([row])
    if table.rows != 1:
        raise InputError(f"expected one row, got {table.rows}; use update_many for several")
    return table


def is_arrow(cells: Cells) -> bool:
    return hasattr(cells, "null_count")


def plain(cell: Any) -> Any:
    """Gives a cell as a built-in value, and every kind of missing value as None."""
    if type(cell) in (float, int, str):
        return cell if cell == cell else None
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = cell.astype(f"{cell.dtype.char}8[us]")
    if isinstance(cell, np.generic | np.ndarray):
        cell = cell.tolist()
    if isinstance(cell, Number | date | timedelta):
        if cell != cell:
            return None
        if isinstance(cell, timedelta):
            return cell.total_seconds()
        return cell if isinstance(cell, int | date) else float(cell)  # type: ignore[arg-type]
    if cell is None or isinstance(cell, list | tuple | dict | bytes | Unreadable):
        return cell
    return None if type(cell).__name__ == "NAType" else str(cell)


def plain_list(cells: Cells) -> list[Any]:
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
        cells = cells.tolist()
    return list(map(plain, cells.to_pylist() if is_arrow(cells) else cells))


def as_numbers(cells: Cells) -> np.ndarray | None:
    """Gives the cells as floats if their type is one of numbers."""
    if isinstance(cells, np.ndarray):
        return cells.astype(float, copy=False) if cells.dtype.kind in "iuf" else None
    if is_arrow(cells) and str(cells.type).startswith(("double", "float", "int", "uint")):
        return cells.to_numpy(zero_copy_only=False).astype(float, copy=False)
    return None


def declared_categories(cells: Cells) -> list[Any] | None:
    """Gives the categories that a categorical column's type lists."""
    return plain_list(cells.dictionary) if hasattr(cells, "dictionary") else None


def _of_array(rows: Any) -> Columns:
    if isinstance(rows, np.ma.MaskedArray):
        rows = np.where(np.ma.getmaskarray(rows), np.nan, rows.data)
    try:
        cells = np.asarray(rows)
    except ValueError:
        raise InputError("expected rows of one width, got rows of several") from None
    if cells.dtype.names:
        return Columns(cells.dtype.names, [cells[name] for name in cells.dtype.names])
    if cells.dtype.kind in "US":  # NumPy has turned any numbers among the words into words
        cells = np.asarray(rows, dtype=object)
    if cells.ndim == 1:
        cells = cells[:, None]
    if cells.ndim != 2 or cells.shape[1] == 0:
        raise InputError(f"expected rows of features, got an array of shape {cells.shape}")
    return Columns(None, cells.T)


def _of_records(rows: list[Any]) -> Columns:
    names = list(rows[0].keys())
    expected = set(names)
    for row in rows:
        if not hasattr(row, "keys") or set(row.keys()) != expected:
            found = listed(row.keys()) if hasattr(row, "keys") else repr(row)
            raise InputError(f"expected the columns {listed(names)}, got {found}")
    return Columns(names, [[row[name] for row in rows] for name in names])


def _of_mapping(columns: Mapping[Hashable, Any]) -> Columns:
    if not all(hasattr(x, "__len__") and not isinstance(x, str) for x in columns.values()):
        raise InputError("expected several rows, got a dict of single values; use update for one")
    if len({len(cells) for cells in columns.values()}) != 1:
        raise InputError("expected columns of one length, got columns of several")
    cells = [x if isinstance(x, np.ndarray) and x.ndim == 1 else list(x) for x in columns.values()]
    return Columns(list(columns), cells)


def _of_pandas(frame: Any) -> Columns:
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in set(frame.dtypes)):
        return Columns(list(frame.columns), frame.to_numpy(float).T)
    return Columns(list(frame.columns), [_pandas_cells(column) for _, column in frame.items()])


def _of_series(series: Any) -> Columns:
    cells = _pandas_cells(series)
    numbers = as_numbers(cells)
    return Columns(None, [cells] if numbers is None else numbers[None])


def _pandas_cells(column: Any) -> Cells:
    import pyarrow as pa

    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    if column.dtype == "category" and column.cat.categories.dtype.name.startswith("interval"):
        column = column.cat.rename_categories(str)
    if column.dtype.name.startswith("period"):
        column = column.dt.to_timestamp()
    if column.dtype == object:
        return column.to_numpy()
    try:
        return _in_one_piece(pa.array(column))
    except (pa.ArrowException, TypeError):  # a sparse column, or categories of several types
        return column.to_numpy(object)


def _of_arrow(data: Any) -> Columns:
    """Takes any table or column that speaks Arrow's interface, as polars' and DuckDB's do."""
    import pyarrow as pa

    whole = pa.chunked_array(data if hasattr(data, "__arrow_c_stream__") else [pa.array(data)])
    if not pa.types.is_struct(whole.type):
        return Columns(None, [_in_one_piece(whole)])
    return Columns([each.name for each in whole.type], list(map(_in_one_piece, whole.flatten())))


def _in_one_piece(cells: Any) -> Cells:
    return cells.combine_chunks() if hasattr(cells, "chunks") else cells
