"""Decides each column's role from a table's first rows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from moadrift.core.contract import Floats
from moadrift.core.schema.choices import Choices, ColumnName
from moadrift.core.schema.coding import Coding
from moadrift.core.schema.field import Field
from moadrift.core.schema.inference import Layout, infer, is_surprise, sample_rows
from moadrift.core.schema.roles import Role
from moadrift.core.schema.stored import cell_data, coding_data, restore_coding
from moadrift.core.schema.tables import (
    Cells,
    Columns,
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
    " layout _sample _keys _unsure _only_numbers _pack _coders"
)


@saved("_data", derived=tuple(_ATTRIBUTES.split()))
class Schema(Coding):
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
        super().__init__(Choices(dict(roles or {}), chosen, _as_list(ignore or []), target, guess))
        self.source = "the data"
        """What notes and errors call the table."""
        self.settled = False
        """Whether the roles are final."""
        self._sample: list[list[Any]] = []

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

    def encode(self, rows: Any) -> Floats:
        """Codes a frame, a matrix or an iterable of rows. If it has seen none, it fits first."""
        table = as_columns(rows)
        if table.rows and not self.fields:
            self.settle(table)
        return super().encode(table)

    def settle(self, table: Columns) -> None:
        """Decides the roles for good from the first of these rows, unless that is done."""
        if table.rows == 0:
            raise InputError("expected reference rows, got none")
        if not self.settled:
            self._sample = []
            self.arrange(Layout([], [], None))
            self._learn(table, final=True)

    def observe(self, table: Columns) -> tuple[Floats, Floats | None]:
        """Codes a stream's next rows, and lets the roles settle over its first ones.

        Returns:
            The coded rows; and, if they changed a role, all the earlier rows coded anew.
        """
        if self.settled or table.rows == 0:
            return self.encode(table), None
        before = self.names, self.layout, self._sample, self.nominal
        held = len(self._sample[0]) if self._sample else 0
        try:
            sample = self._learn(table, final=self._is_plain(table))
            earlier = None
            if held and (self.layout[1:], self.nominal) != (before[1][1:], before[3]):
                earlier = self._encode([cells[:held] for cells in sample], held)
            return self.encode(table), earlier
        except InputError:
            self.names, self._sample, self.settled = before[0], before[2], False
            self.arrange(before[1])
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
            i: each.labels for i, each in enumerate(self.fields) if i in self.layout.declared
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
            self.arrange(layout)
            self._report(known)
        if final:
            self.settled, self._sample = True, []
        return sample

    def _report(self, known: dict[Hashable, Role]) -> None:
        new = {name: role for name, role in self.roles.items() if known.get(name) != role}
        for clock in (self.fields[i].name for i in self._clocks if self.fields[i].name in new):
            if clock not in self.choices.roles:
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

    def to_data(self) -> dict[str, Any]:
        """Gives the whole state as lists, dicts, text and numbers."""
        sample = [list(map(cell_data, cells)) for cells in self._sample]
        own = {"source": self.source, "settled": self.settled, "sample": sample}
        return coding_data(self) | own

    def __getstate__(self) -> dict[str, Any]:
        return self.to_data()

    def __setstate__(self, data: Mapping[str, Any]) -> None:
        restore_coding(self, data)
        self.source, self.settled = data["source"], data["settled"]
        self._sample = [list(cells) for cells in data["sample"]]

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
            schema.arrange(Layout(fields, list(range(width)), None))
        return schema


def _as_list(names: Sequence[ColumnName]) -> list[ColumnName]:
    return [names] if isinstance(names, str) else list(names)
