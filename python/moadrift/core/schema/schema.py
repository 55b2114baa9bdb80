"""Decides each column's role, and codes the features."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, Self

import numpy as np

from moadrift.core.contract import Alarm, Change, Floats
from moadrift.core.schema.choices import Choices, ColumnName
from moadrift.core.schema.field import BadCell, Field
from moadrift.core.schema.inference import Layout, infer, is_surprise, sample_rows
from moadrift.core.schema.roles import Role
from moadrift.core.schema.tables import (
    Cells,
    Columns,
    Unreadable,
    as_columns,
    declared_categories,
    plain,
    plain_list,
    row_as_columns,
)
from moadrift.core.state import saved
from moadrift.errors import InputError, listed, note

_ATTRIBUTES = (
    "choices source with_clock names settled classes fields positions"
    " _sample _layout _keys _unsure _only_numbers _coders"
)


@saved("_data", derived=tuple(_ATTRIBUTES.split()))
class Schema:
    """Decides each column's role from the first rows, and turns the features into numbers.

    Named columns are matched by name, so a change of their order is never mistaken for drift.
    The columns of a plain array are all features.

    Args:
        roles: Roles that overrule the guess, such as `{"postcode": "category"}`.
        columns: The features, by name or position. By default, all but the target, times,
            identifiers and text.
        ignore: Columns to leave out.
        target: A name, a position, `first`, `last` or None. `auto` goes by names such as `class`.
        guess: Whether names and values may show a column to be no feature. Otherwise only its
            type counts.

    Examples:
        >>> rows = [{"at": f"2026-03-{day}", "load": day / 2, "site": "A"} for day in (10, 11)]
        >>> schema = Schema().fit(rows)
        >>> schema.roles
        {'at': 'time', 'load': 'number', 'site': 'category'}
        >>> schema.encode_row({"site": "B", "load": 3, "at": "2026-03-12"})
        array([[3., 1.]])
    """

    def __init__(
        self,
        roles: Mapping[ColumnName, Role] | None = None,
        columns: Sequence[ColumnName] | None = None,
        ignore: Sequence[ColumnName] | None = None,
        target: ColumnName | None = "auto",
        guess: bool = True,
    ) -> None:
        chosen = None if columns is None else _as_list(columns)
        self.choices = Choices(dict(roles or {}), chosen, _as_list(ignore or []), target, guess)
        self.source = "the data"
        """What notes and errors call the table."""
        self.with_clock = False
        """Whether coded rows end in their time, where the table has a clock."""
        self.names: list[Hashable] | None = None
        """Every column's name, as given; None for a plain array."""
        self.settled = False
        """Whether the roles are final."""
        self.classes = Field("class", "category")
        """Codes a model's predictions and labels."""
        self._sample: list[list[Any]] = []
        self._arrange(Layout([], [], None))

    # What it has decided.

    @property
    def roles(self) -> dict[Hashable, Role]:
        return {field.name: field.role for field in self.fields}

    @property
    def features(self) -> list[Field]:
        """The columns that are watched, in the order of their numbers in a coded row."""
        return [self.fields[position] for position in self._layout.watched]

    @property
    def width(self) -> int:
        """The numbers in a coded row, the clock aside."""
        return len(self.positions)

    @property
    def nominal(self) -> tuple[bool, ...]:
        return tuple(self.fields[position].role == "category" for position in self.positions)

    def late_categories(self) -> list[int]:
        """Gives the places in a coded row of the categories that were empty at first."""
        return [place for place, field in self._unsure if field.late]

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
        return self._layout.clock

    @property
    def gives_clock(self) -> bool:
        return bool(self._clocks)

    @property
    def _clocks(self) -> list[int]:
        return [self.clock] if self.with_clock and self.clock is not None else []

    # Learning the roles.

    def fit(self, rows: Any) -> Self:
        """Learns the roles, unless they are settled already, and the categories."""
        self.fit_encode(rows)
        return self

    def fit_encode(self, rows: Any) -> Floats:
        """Fits, and gives the coded rows."""
        table = as_columns(rows)
        self.settle(table)
        coded = self.encode(table)
        for field in self.fields:  # these rows are the reference, so none of them is late
            field.late = False
        return coded

    def settle(self, table: Columns) -> None:
        """Decides the roles for good from the first of these rows, unless that is done."""
        if table.rows == 0:
            raise InputError("expected reference rows, got none")
        if not self.settled:
            self._sample = []
            self._arrange(Layout([], [], None))
            self._learn(table, final=True)

    def observe(self, table: Columns) -> tuple[Floats, Floats | None]:
        """Codes a stream's next rows, and lets the roles settle over its first ones.

        Returns:
            The coded rows; and, if they changed a role, all the earlier rows coded anew.
        """
        if self.settled or table.rows == 0:
            return self.encode(table), None
        before = self.names, self._layout, self._sample, self.nominal
        held = len(self._sample[0]) if self._sample else 0
        try:
            sample = self._learn(table, final=self._is_plain(table))
            earlier = None
            if held and (self._layout[1:], self.nominal) != (before[1][1:], before[3]):
                earlier = self._encode([cells[:held] for cells in sample], held)
            return self.encode(table), earlier
        except InputError:
            self.names, self._sample, self.settled = before[0], before[2], False
            self._arrange(before[1])
            for cells in self._sample:
                del cells[held:]
            raise

    def first_rows(self) -> Columns:
        """Gives the rows so far, while the roles are not yet settled."""
        return Columns(self.names, [list(cells) for cells in self._sample])

    def observe_row(self, row: Any) -> tuple[Floats, Floats | None]:
        """As `observe`, for one row. Most dicts need only be remembered."""
        count = len(self._sample[0]) + 1 if self._sample else 1
        due = count.bit_count() == 1 or count == sample_rows(len(self.fields))
        if type(row) is dict and self._coders and row.keys() == self._keys and not due:
            cells = [plain(row[field.name]) for field in self.fields]
            if not any(
                x.role == "empty" and cell is not None for x, cell in zip(self.fields, cells)
            ):
                with suppress(InputError):
                    coded = self.encode_row(row)
                    for kept, cell in zip(self._sample, cells):
                        kept.append(cell)
                    return coded, None
        return self.observe(row_as_columns(row))

    def _is_plain(self, table: Columns) -> bool:
        """A plain array of numbers leaves nothing to settle."""
        return table.names is None and table.is_matrix and not self.fields

    def _learn(self, table: Columns, final: bool) -> Sequence[Cells]:
        """Adds rows to the sample, and decides again each time that its size has doubled."""
        if not self.fields:
            self.names = None if table.names is None else list(table.names)
            if self.names and len(set(self.names)) < len(self.names):
                raise InputError(f"expected distinct column names, got {listed(self.names)}")
        held = len(self._sample[0]) if self._sample else 0
        columns = self._matched(table) if held else table.cells
        room = sample_rows(len(columns)) - held
        head = [cells[:room] for cells in columns]
        declared = {
            i: each.labels for i, each in enumerate(self.fields) if i in self._layout.declared
        } | {i: x for i, cells in enumerate(head) if (x := declared_categories(cells)) is not None}
        final = final or table.rows >= room
        sample = head
        if held or not final:
            sample = self._sample = self._sample or [[] for _ in head]
            for kept, cells in zip(sample, head):
                kept += plain_list(cells)
        doubled = len(sample[0]).bit_length() > held.bit_length() if head else True
        if final or doubled or any(map(is_surprise, self.fields, head)):
            try:
                layout = infer(self.choices, self.names, sample, declared, self.fields)
            except InputError as fault:
                raise InputError(f"{self.source}: {fault}") from None
            known = self.roles
            self._arrange(layout)
            self._report(known)
        if final:
            self.settled, self._sample = True, []
        return sample

    def _arrange(self, layout: Layout) -> None:
        self._layout, self.fields = layout, layout.fields
        self.positions = [i for i in layout.watched for _ in range(layout.fields[i].size)]
        """For each number in a coded row, the position of its column as given."""
        by_place = enumerate(layout.fields[position] for position in self.positions)
        self._unsure = [(place, x) for place, x in by_place if x.role == "empty" or x.late]
        self._keys = set(self.names or ())
        self._only_numbers = layout.watched == list(range(len(self.fields))) and all(
            field.role == "number" for field in self.fields
        )
        one_each = self.names is not None and len(self.positions) == len(layout.watched)
        one_each = one_each and all(field.role != "embedding" for field in self.features)
        self._coders = [(each.name, each.encode_cell) for each in self.features if one_each]

    def _report(self, known: dict[Hashable, Role]) -> None:
        new = {name: role for name, role in self.roles.items() if known.get(name) != role}
        for clock in (self.fields[i].name for i in self._clocks if self.fields[i].name in new):
            note(self.source, f"'{clock}' is read as the time of each row")
            del new[clock]
        left_out = {name: role for name, role in self.left_out.items() if name in new}
        if left_out and self.choices.columns is None:
            shown = listed(f"'{name}' ({role})" for name, role in left_out.items())
            note(self.source, f"left out {shown}; the option `columns` chooses the features")
        if self.with_clock and self.clock is None and "time" in new.values():
            note(self.source, "no column serves as a clock; one written as 2026-12-31 09:00 would")
        for name in (name for name, role in new.items() if role == "target"):
            if self.choices.target == "auto":
                note(self.source, f"'{name}' is taken as the class and not watched")

    # Coding.

    def encode(self, rows: Any) -> Floats:
        """Codes a frame, a matrix or an iterable of rows. If it has seen none, it fits first."""
        table = as_columns(rows)
        if table.rows == 0:
            return np.empty((0, self.width + self.gives_clock))
        if not self.fields:
            self.settle(table)
        cells = self._matched(table)
        if self._only_numbers and cells is table.cells and table.is_matrix:
            return np.require(np.transpose(cells), np.float64, ["C", "W"])
        return self._encode(cells, table.rows, table.where)

    def encode_row(self, row: Any) -> Floats:
        """Codes a number, a sequence, a dict or a Series, as a matrix of one row."""
        if type(row) is np.ndarray:
            if self._only_numbers and row.dtype == np.float64 and row.shape == (len(self.fields),):
                return row.copy()[None]
        elif type(row) is dict and self._coders and row.keys() == self._keys:
            try:
                values = [code(row[name]) for name, code in self._coders]
            except BadCell:
                return self.encode([row])  # which says where the fault is
            if self.with_clock and self.clock is not None:
                clock = self.fields[self.clock]
                values.append(clock.encode_cell(row[clock.name]))
            return np.array([values], float)
        elif type(row) is float and self._only_numbers and len(self.fields) == 1:
            return np.array([[row]])
        return self.encode(row_as_columns(row))

    def encode_classes(self, values: Any, count: int) -> Floats | None:
        """Codes predictions or labels of any type, one for each of `count` rows."""
        if values is None:
            return None
        if count == 1 and isinstance(values, (float, int, np.number)):
            return np.array([values], float)
        flat = np.ravel(values)
        if len(flat) != count:
            raise InputError(f"expected one value for each of {count} rows, got {len(flat)}")
        return flat.astype(float) if flat.dtype.kind in "biuf" else self.classes.encode(flat)

    def decode(self, rows: Floats) -> dict[Hashable, Any]:
        """Gives each feature's values from coded rows, with categories as their labels."""
        ends = np.cumsum([field.size for field in self.features])
        return {
            field.name: field.decode(
                rows[:, end - field.size : end] if field.role == "embedding" else rows[:, end - 1]
            )
            for field, end in zip(self.features, ends)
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
        self._arrange(self._layout)

    def _encode(self, cells: Any, rows: int, where: Any = None) -> Floats:
        read = self._layout.watched + self._clocks
        by_column = np.empty((self.width + self.gives_clock, rows))
        done = 0
        for position in read:
            field = self.fields[position]
            by_column[done : done + field.size] = field.encode(cells[position], where).T
            done += field.size
        return by_column.T.copy()

    # Saving.

    def to_data(self) -> dict[str, Any]:
        """Gives the whole state as lists, dicts, text and numbers."""
        return {
            "choices": self.choices._asdict()
            | {"roles": list(map(list, self.choices.roles.items()))},
            "named": self.names is not None,
            "columns": [
                {
                    "name": _saved_name(x.name),
                    "role": x.role,
                    "labels": list(x.labels),
                    "size": x.size,
                }
                | ({"late": True} if x.late else {})
                for x in self.fields
            ],
            "watched": self._layout.watched,
            "clock": self.clock,
            "declared": list(self._layout.declared),
            "source": self.source,
            "with_clock": self.with_clock,
            "classes": list(self.classes.labels),
            "settled": self.settled,
            "sample": [list(map(_saved_cell, cells)) for cells in self._sample],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        schema = cls()
        schema.__setstate__(data)
        return schema

    def __getstate__(self) -> dict[str, Any]:
        return self.to_data()

    def __setstate__(self, data: Mapping[str, Any]) -> None:
        self.choices = Choices(**data["choices"] | {"roles": dict(data["choices"]["roles"])})
        fields = [Field(**column) for column in data["columns"]]
        for field in fields:  # JSON has turned the names of a frame's nested columns into lists
            field.name = tuple(field.name) if isinstance(field.name, list) else field.name
        self.names = [field.name for field in fields] if data["named"] else None
        self.source, self.with_clock = data["source"], data["with_clock"]
        self.classes = Field("class", "category", data["classes"])
        self.settled, self._sample = data["settled"], [list(cells) for cells in data["sample"]]
        self._arrange(Layout(fields, list(data["watched"]), data["clock"], (*data["declared"],)))

    _data = property(__getstate__, __setstate__)

    @classmethod
    def from_codes(
        cls,
        names: Sequence[Hashable] | None,
        width: int | None,
        codes: Mapping[int, Iterable[Any]],
        classes: Iterable[Any] = (),
    ) -> Self:
        """Makes a schema whose columns are all features: numbers, or the categories in `codes`."""
        schema = cls()
        schema.classes = Field("class", "category", map(plain, classes))
        if width:
            schema.names, schema.settled = None if names is None else list(names), True
            fields = [
                Field(name, "category" if i in codes else "number", map(plain, codes.get(i, ())))
                for i, name in enumerate(names or range(width))
            ]
            schema._arrange(Layout(fields, list(range(width)), None))
        return schema


def _as_list(names: Sequence[ColumnName]) -> list[ColumnName]:
    return [names] if isinstance(names, str) else list(names)


def _saved_name(name: Hashable) -> Any:
    return name.item() if isinstance(name, np.generic) else name


def _saved_cell(cell: Any) -> Any:
    if isinstance(cell, list | tuple):
        return [_saved_cell(plain(each)) for each in cell]
    if isinstance(cell, Unreadable):
        return None
    if isinstance(cell, date):
        return cell.isoformat()
    return cell if isinstance(cell, str | int | float | None) else {}
