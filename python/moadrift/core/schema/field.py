"""One column of a schema, and the coding of its values."""

import math
from collections.abc import Callable, Hashable, Iterable
from datetime import date
from typing import Any

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.core.schema import times
from moadrift.core.schema.roles import Role
from moadrift.core.schema.tables import Cells, Unreadable, as_numbers, is_arrow, plain
from moadrift.errors import BadRow

MAX_CATEGORIES = 100_000


class BadCell(Exception):
    """A value that does not fit its column."""

    row = 0


class Field:
    """A column's name and role, and for a category its labels in the order of their codes.

    Declared categories keep their order, and others are numbered as they first appear.
    """

    def __init__(
        self,
        name: Hashable,
        role: Role,
        labels: Iterable[Any] = (),
        size: int = 1,
        late: bool = False,
    ) -> None:
        self.name, self.role = name, role
        self.size = size
        """The numbers that it gives for each row: more than one for an embedding."""
        self.late = late
        """Whether it was empty when the roles settled, and has since shown itself a category."""
        self.labels = list(labels)
        self._codes = {_as_text(label): float(code) for code, label in enumerate(self.labels)}
        self._codes |= {label: float(code) for code, label in enumerate(self.labels)}

    def encode(self, cells: Cells, where: Callable[[int], str] | None = None) -> Floats:
        """Codes a column. An embedding gives a matrix. `where` names a row's place in a file."""
        try:
            return self._encode(cells)
        except BadCell as fault:
            place = f"{where(fault.row)}, column" if where else "feature"
            raise BadRow(f"{place} {self.name!r}: {fault}") from None

    def _encode(self, cells: Cells) -> Floats:
        if self.role == "embedding":
            return self._vectors(cells)
        if self.role != "category" and (numbers := as_numbers(cells)) is not None:
            if self.role == "empty" and not np.isnan(numbers).all():
                self.role = "number"
            return times.epoch_seconds(numbers) if self.role == "time" else numbers
        if is_arrow(cells):
            return self._encode_arrow(cells)
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
            distinct, indices = np.unique(cells, return_inverse=True)
            return self._encode_distinct(indices, len(distinct), lambda x: distinct[x].tolist())
        return self._encode_each(cells.tolist() if _holds_words(cells) else cells)

    def encode_cell(self, cell: Any) -> float:
        if self.role == "number":
            if type(cell) is float or type(cell) is int:
                return cell
        elif type(cell) is str and cell in self._codes:
            return self._codes[cell]
        elif self.role == "time" and isinstance(cell, date) and cell == cell:
            return times.seconds(cell)
        if (cell := plain(cell)) is None:
            return math.nan
        if self.role == "empty":
            if times.is_date(cell) or not isinstance(cell, str | int | float):
                return math.nan
            self.role = "category" if isinstance(cell, str | bool) else "number"
            self.late = self.role == "category"
        if self.role == "time":
            return times.seconds(cell)
        if self.role == "category":
            return self._code(cell)
        if isinstance(cell, Unreadable):
            raise BadCell(cell.fault)
        if not isinstance(cell, int | float):
            raise BadCell(f"expected numbers, found {cell!r:.80}")
        return float(cell)

    def decode(self, values: Floats) -> Any:
        """Gives the values that these numbers stand for, with None for a missing category."""
        if self.role != "category":
            return list(values) if self.role == "embedding" else values
        return np.array([*self.labels, None], object)[np.nan_to_num(values, nan=-1).astype(int)]

    def _code(self, label: Any) -> float:
        if not isinstance(label, str | int | float):
            label = str(label)
        # One file's 7 is another's "7".
        text = _as_text(label)
        code = self._codes.get(label, self._codes.get(text))
        if code is None:
            if len(self.labels) == MAX_CATEGORIES:
                raise BadCell(
                    f"expected at most {MAX_CATEGORIES:,} categories, found more."
                    " The option `ignore` leaves the column out"
                )
            code = self._codes[label] = self._codes[text] = float(len(self.labels))
            self.labels.append(int(label) if _is_whole(label) else label)
        return code

    def _encode_each(self, cells: Iterable[Any]) -> Floats:
        values: list[float] = []
        try:
            values.extend(map(self.encode_cell, cells))
        except BadCell as fault:
            fault.row = len(values)
            raise
        return np.array(values, float)

    def _encode_arrow(self, cells: Cells) -> Floats:
        import pyarrow as pa

        if self.role == "time" and (stamps := times.as_timestamps(cells)) is not None:
            return times.local_seconds(stamps)
        if pa.types.is_nested(cells.type) or cells.null_count == len(cells):
            return self._encode_each(cells.to_pylist())
        coded = cells if pa.types.is_dictionary(cells.type) else cells.dictionary_encode()
        indices = coded.indices.cast(pa.int64()).fill_null(-1).to_numpy()
        labels = coded.dictionary
        labels = labels.cast(pa.string()) if pa.types.is_string_view(labels.type) else labels
        return self._encode_distinct(indices, len(labels), lambda x: labels.take(x).to_pylist())

    def _encode_distinct(self, indices: Ints, count: int, take: Callable[[Ints], Any]) -> Floats:
        """Codes each of `count` values once, in the order of their first rows. -1 is missing."""
        first_rows = np.full(count + 1, len(indices))
        np.minimum.at(first_rows, indices, np.arange(len(indices)))
        used = np.argsort(first_rows[:-1])[: np.count_nonzero(first_rows[:-1] < len(indices))]
        values = np.full(count + 1, np.nan)
        try:
            values[used] = self._encode_each(take(used))
        except BadCell as fault:
            fault.row = int(first_rows[used[fault.row]])
            raise
        return values[indices]

    def _vectors(self, cells: Cells) -> Floats:
        values = np.full((len(cells), self.size), np.nan)
        for row, cell in enumerate(cells.to_numpy(False) if is_arrow(cells) else cells):
            if isinstance(cell, np.ndarray | list | tuple) or plain(cell) is not None:
                try:
                    values[row] = np.asarray(cell, float).reshape(self.size)
                except (TypeError, ValueError):
                    fault = BadCell(f"expected a list of {self.size} numbers, found {cell!r:.80}")
                    fault.row = row
                    raise fault from None
        return values


def _holds_words(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind not in "mM"


def _is_whole(label: Any) -> bool:
    return isinstance(label, float) and label.is_integer()


def _as_text(label: Any) -> Any:
    return str(int(label) if _is_whole(label) else label)
