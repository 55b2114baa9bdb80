"""Turns the rows that users hand to a detector into numbers."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from moadrift.core.contract import Floats
from moadrift.errors import InputError, listed


class RowCoder:
    """Keeps a stream's width, its column names and the codes of its nominal values.

    Named columns are matched by name, so a change of their order is never mistaken for drift.
    """

    def __init__(self) -> None:
        self.width: int | None = None
        self.names: list[Hashable] | None = None
        self.codes: dict[int, dict[Hashable, int]] = {}
        self.numeric: set[int] = set()
        self.classes: dict[Hashable, int] = {}

    def one(self, row: Any) -> Floats:
        """A number, a sequence, a dict or a Series, as a matrix of one row."""
        if type(row) is np.ndarray and row.dtype == np.float64 and row.shape == (self.width,):
            return row.copy()[None]
        if hasattr(row, "columns") or np.ndim(row) == 2:
            if len(row) != 1:
                raise InputError(f"expected one row, got {len(row)}; use update_many for several")
            return self.many(row)
        if hasattr(row, "keys"):
            return self._from_cells([[row[name] for name in self._matched(row.keys())]])
        return self._from_cells([list(row)] if np.ndim(row) else [[row]])

    def many(self, rows: Any) -> Floats:
        """A matrix, a DataFrame or an iterable of rows. A flat sequence is one feature."""
        if hasattr(rows, "columns"):
            return self._from_frame(rows)
        if not hasattr(rows, "__array__"):
            rows = list(rows)
            if rows and isinstance(rows[0], Mapping):
                rows = [[row[name] for name in self._matched(row.keys())] for row in rows]
        return self._from_cells(rows) if len(rows) else np.empty((0, self.width or 0))

    def class_codes(self, values: Any, count: int) -> Floats | None:
        """Predictions or labels of any type, one per row."""
        if values is None:
            return None
        if count == 1 and isinstance(values, (float, int, np.number)):
            return np.array([values], float)
        flat = np.ravel(values)
        if len(flat) != count:
            raise InputError(f"expected one value for each of {count} rows, got {len(flat)}")
        return flat.astype(float) if flat.dtype.kind in "biuf" else _coded(flat, self.classes)

    def _matched(self, names: Any) -> list[Hashable]:
        names = list(names)
        self._check_width(len(names))
        if len(set(names)) < len(names):
            raise InputError(f"expected distinct column names, got {listed(names)}")
        if self.names is None:
            self.names = names
        elif set(names) != set(self.names):
            raise InputError(f"expected the columns {listed(self.names)}, got {listed(names)}")
        return self.names

    def _from_frame(self, frame: Any) -> Floats:
        frame = frame[self._matched(frame.columns)]
        if all(dtype.kind in "biuf" for dtype in frame.dtypes):
            return self._from_cells(frame.to_numpy(dtype=float, na_value=np.nan))
        for position, dtype in enumerate(frame.dtypes):
            if dtype == "category" and position not in self.codes:
                self.codes[position] = {value: code for code, value in enumerate(dtype.categories)}
        return self._from_cells(frame.astype(object).where(frame.notna(), None).to_numpy())

    def _from_cells(self, rows: Any) -> Floats:
        try:
            cells = np.asarray(rows)
        except ValueError:
            raise InputError("expected rows of one width, got rows of several") from None
        if cells.dtype.kind not in "biuf" or self.codes:
            cells = np.asarray(rows, dtype=object)
        if cells.ndim == 1:
            cells = cells[:, None]
        if cells.ndim != 2 or cells.shape[1] == 0:
            raise InputError(f"expected rows of features, got an array of shape {cells.shape}")
        self._check_width(cells.shape[1])
        if cells.dtype == object:
            cells = np.column_stack([self._column(i, column) for i, column in enumerate(cells.T)])
        values = np.require(cells, np.float64, ["C", "W"])
        if self.width is None and len(values):
            self.width = values.shape[1]
            self.numeric = set(np.flatnonzero(~np.isnan(values[0])).tolist()) - set(self.codes)
        return values

    def _column(self, position: int, cells: Sequence[Any]) -> Floats:
        if position not in self.codes:
            others = [x for x in cells if not (x is None or isinstance(x, Number | np.bool_))]
            if not others:
                return np.array(cells, dtype=float)
            mixed = position in self.numeric or any(isinstance(x, Number) and x == x for x in cells)
            if mixed or not isinstance(others[0], str) or _is_numeral(others[0]):
                name = self.names[position] if self.names else position
                raise InputError(
                    f"feature {name!r}: expected numbers or category names, got {others[0]!r}"
                )
        return _coded(cells, self.codes.setdefault(position, {}))

    def _check_width(self, width: int) -> None:
        if self.width not in (None, width):
            raise InputError(f"expected rows of {self.width} features, got {width}")


def _coded(values: Any, codes: dict[Hashable, int]) -> Floats:
    return np.array(
        [np.nan if x is None or x != x else codes.setdefault(x, len(codes)) for x in values], float
    )


def _is_numeral(text: str) -> bool:
    """Unparsed decimals would each become a category of their own."""
    return "." in text and text.lstrip("+-").replace(".", "", 1).isdigit()
