"""Turns columns whose roles are known into numbers, and a detector's findings back into names."""

import struct
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from moadrift.core.contract import Alarm, Change, Floats
from moadrift.core.schema.choices import Choices
from moadrift.core.schema.field import BadCell, Field
from moadrift.core.schema.inference import Layout
from moadrift.core.schema.roles import Role
from moadrift.core.schema.tables import Cells, Columns, as_columns, row_as_columns
from moadrift.errors import InputError, listed

NUMBERS = frozenset({float, int, bool, np.float64, np.float32, np.int64, np.int32})
"""The usual types whose values need no coding in a column of numbers."""
_PACK_ONE = struct.Struct("d").pack


class Coding:
    """The half of a `Schema` that applies a layout. The other half decides it."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.with_clock = False
        """Whether coded rows end in their time, where the table has a clock."""
        self.names: list[Hashable] | None = None
        """Every column's name, as given; None for a plain array."""
        self.classes = Field("class", "category")
        """Codes a model's predictions and labels."""
        self.arrange(Layout([], [], None))

    def arrange(self, layout: Layout) -> None:
        """Takes a layout, and works out once what coding each row needs of it."""
        self.layout, self.fields = layout, layout.fields
        self.positions = [i for i in layout.watched for _ in range(layout.fields[i].size)]
        """For each number in a coded row, the position of its column as given."""
        by_place = enumerate(layout.fields[position] for position in self.positions)
        self._unsure = [(place, x) for place, x in by_place if x.role == "empty" or x.late]
        self._keys = set(self.names or ())
        self._only_numbers = layout.watched == list(range(len(self.fields))) and all(
            field.role == "number" for field in self.fields
        )
        self._pack = struct.Struct(f"{self.width}d").pack
        by_cell = self.names is not None and all(x.role != "embedding" for x in self.features)
        self._coders = [
            (x.name, NUMBERS if x.role == "number" else (), x.encode_cell)
            for x in self.features
            if by_cell
        ]

    # The layout.

    @property
    def roles(self) -> dict[Hashable, Role]:
        """What each column is taken for, by its name."""
        return {field.name: field.role for field in self.fields}

    @property
    def features(self) -> list[Field]:
        """The columns that are watched, in the order of their numbers in a coded row."""
        return [self.fields[position] for position in self.layout.watched]

    @property
    def width(self) -> int:
        """The numbers in a coded row, the clock aside."""
        return len(self.positions)

    @property
    def nominal(self) -> tuple[bool, ...]:
        return tuple(self.fields[position].role == "category" for position in self.positions)

    def late_categories(self) -> list[int]:
        """Gives the places in a coded row of the categories that were empty at first."""
        return [place for place, field in self._unsure if field.late] if self._unsure else []

    @property
    def feature_names(self) -> list[Hashable]:
        """A name for each number in a coded row. An embedding's are `name[0]`, `name[1]`, ..."""
        return [
            f"{field.name}[{index}]" if field.role == "embedding" else field.name
            for field in self.features
            for index in range(field.size)
        ]

    @property
    def left_out(self) -> dict[Hashable, Role]:
        """The columns that were found to be no features, and what they are."""
        found = ("time", "identifier", "text")
        return {field.name: field.role for field in self.fields if field.role in found}

    @property
    def target(self) -> int | None:
        """The position of the column to predict."""
        return max((i for i, each in enumerate(self.fields) if each.role == "target"), default=None)

    @property
    def clock(self) -> int | None:
        """The position of the column that says when each row happened."""
        return self.layout.clock

    @property
    def gives_clock(self) -> bool:
        return bool(self._clocks)

    @property
    def _clocks(self) -> list[int]:
        return [self.clock] if self.with_clock and self.clock is not None else []

    # From values to numbers.

    def encode(self, rows: Any) -> Floats:
        """Codes a frame, a matrix or an iterable of rows."""
        table = as_columns(rows)
        if table.rows == 0:
            return np.empty((0, self.width + self.gives_clock))
        cells = self._matched(table)
        if self._only_numbers and cells is table.cells and table.is_matrix:
            return np.require(np.transpose(cells), np.float64, ["C", "W"])
        return self._encode(cells, table.rows, table.where)

    def encode_row(self, row: Any) -> Floats:
        """Codes a number, a sequence, a dict or a Series, as a matrix of one row."""
        return np.frombuffer(bytearray(self.pack_row(row)))[None]

    def pack_row(self, row: Any) -> bytes:
        """Gives a coded row's bytes. The usual kinds of row skip the work for each column."""
        kind = type(row)
        if kind is dict:
            return self._pack_record(row) or self.encode([row]).tobytes()
        if self._only_numbers and (width := len(self.fields)):
            if kind in NUMBERS and width == 1:
                return _PACK_ONE(row)
            if kind is np.ndarray and row.shape == (width,) and row.dtype.type in NUMBERS:
                return np.asarray(row, float).tobytes()
            if kind in (list, tuple) and len(row) == width and NUMBERS.issuperset(map(type, row)):
                return self._pack(*row)
        return self._pack_record(_as_record(row)) or self.encode(row_as_columns(row)).tobytes()

    def _pack_record(self, row: dict[Hashable, Any]) -> bytes | None:
        """Gives None for a row that is unusual or at fault, which `encode` codes or explains."""
        if not self._coders or (self.choices.columns is None and not self._keys.issuperset(row)):
            return None
        values = []
        try:
            for name, ready, code in self._coders:
                cell = row[name]
                values.append(cell if type(cell) in ready else code(cell))
        except (KeyError, BadCell):
            return None
        if self.with_clock and self.layout.clock is not None:
            clock = self.fields[self.layout.clock]
            return self._pack(*values) + _PACK_ONE(clock.encode_cell(row.get(clock.name)))
        return self._pack(*values)

    def encode_classes(self, values: Any, count: int) -> Floats | None:
        """Codes predictions or labels of any type, one for each of `count` rows."""
        if values is None:
            return None
        flat = np.ravel(values)
        if len(flat) != count:
            raise InputError(f"expected one value for each of {count} rows, got {len(flat)}")
        return flat.astype(float) if flat.dtype.kind in "biuf" else self.classes.encode(flat)

    def encode_class(self, value: Any) -> float | None:
        """Codes one prediction or label."""
        if value is None or type(value) in NUMBERS:
            return value
        return self.encode_classes(value, 1)[0]  # type: ignore[index]

    def _matched(self, table: Columns) -> Sequence[Cells] | np.ndarray:
        """Puts the columns in the first order. Those that are not watched may be absent."""
        if table.names is None or self.names is None:
            if len(table.cells) != len(self.fields):
                raise InputError(
                    f"expected rows of {len(self.fields)} features, got {len(table.cells)}"
                )
            if table.names is not None and len(set(table.names)) == len(table.names):
                self._name_columns(table.names)
            return table.cells
        if list(table.names) == self.names:
            return table.cells
        given = dict(zip(table.names, table.cells))
        strangers = self.choices.columns is None and given.keys() - self._keys
        absent = any(field.name not in given for field in self.features)
        if strangers or absent or len(given) < len(table.names):
            raise InputError(
                f"expected the columns {listed(self.names)}, got {listed(table.names)}"
            )
        nothing = np.full(table.rows, np.nan)
        return [given.get(name, nothing) for name in self.names]

    def _name_columns(self, names: Iterable[Hashable]) -> None:
        self.names = list(names)
        for field, name in zip(self.fields, self.names):
            field.name = name
        self.arrange(self.layout)

    def _encode(self, cells: Any, rows: int, where: Any = None) -> Floats:
        read = self.layout.watched + self._clocks
        by_column = np.empty((self.width + self.gives_clock, rows))
        done = 0
        for position in read:
            field = self.fields[position]
            by_column[done : done + field.size] = field.encode(cells[position], where).T
            done += field.size
        return by_column.T.copy()

    # From numbers to values.

    def by_feature(self, rows: Floats) -> dict[Hashable, Floats]:
        """Cuts coded rows into each feature's numbers, which its field can `decode`."""
        ends = np.cumsum([field.size for field in self.features])
        return {
            x.name: rows[:, end - x.size : end] if x.role == "embedding" else rows[:, end - 1]
            for x, end in zip(self.features, ends)
        }

    def describe(self, alarm: Alarm) -> Alarm:
        """Restates a detector's alarm in the user's positions, names and categories."""
        features = tuple(dict.fromkeys(self.positions[index] for index in alarm.features))
        names = tuple(self.names[position] for position in features) if self.names else ()
        changes = tuple(map(self._describe_change, alarm.changes))
        return alarm._replace(features=features, names=names, changes=changes)

    def _describe_change(self, change: Change) -> Change:
        position = self.positions[change.feature]
        field, category = self.fields[position], change.category
        name = field.name if self.names else None
        if field.role == "embedding":
            name = f"{field.name}[{change.feature - self.positions.index(position)}]"
        if isinstance(category, int | float | np.number) and 0 <= category < len(field.labels):
            category = field.labels[int(category)]
        return change._replace(feature=position, name=name, category=category)


def _as_record(row: Any) -> dict[Hashable, Any]:
    """Gives the cells of a named tuple or a Series by name, and of any other row none."""
    if isinstance(row, tuple) and hasattr(row, "_asdict"):
        return row._asdict()
    if hasattr(row, "iloc") and row.ndim == 1 and row.index.is_unique:
        return dict(zip(row.index.tolist(), row.tolist()))
    return {}
