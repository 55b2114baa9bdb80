"""Codes a watch's rows: their features, times and keys."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.core.schema import ColumnName, Columns, Field, Role, Schema
from moadrift.core.schema.choices import position
from moadrift.core.schema.field import MAX_CATEGORIES
from moadrift.core.schema.tables import Cells, plain_list
from moadrift.errors import BadRow, InputError, listed, note
from moadrift.monitoring import instants

NO_KEY = ""
WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
# So many steps in time, nearly all of them backwards, show a table that is newest first.
TELLING_STEPS, BACKWARD_SHARE = 100, 0.95
TIME_FORMS = "a time such as 2026-12-31 09:00 or 31.12.2026, or a count since 1970"


class Rows(NamedTuple):
    """Coded rows. A time is in seconds since 1970, and NaN where there is none."""

    values: Floats
    times: Floats
    keys: Ints
    offsets: Floats
    """How far each time, as it was written, is ahead of UTC; NaN if it had no zone."""
    clock: Floats
    """The local times, by which a detector tells the hour."""
    table: Columns | None = None
    """What they were coded from, with the columns in the schema's order."""
    earlier: "Rows | None" = None
    """All rows before these, coded anew, if these changed a column's role."""

    def cut(self, start: int, end: int) -> "Rows":
        table = self.table and self.table.cut(start, end)
        earlier = None if start else self.earlier
        return Rows._make([*(each[start:end] for each in self[:5]), table, earlier])

    @classmethod
    def join(cls, parts: Sequence["Rows"]) -> "Rows":
        """Leaves out the table. Only the first part may have earlier rows."""
        if len(parts) == 1:
            return parts[0]
        arrays = map(np.concatenate, zip(*(part[:5] for part in parts)))
        return cls._make([*arrays, None, parts[0].earlier])


class Coder:
    """A column that a later table lacks is missing values, and one that it adds is passed over."""

    def __init__(
        self, schema: Schema, time: ColumnName | None, by: ColumnName | None, reads_clock: bool
    ) -> None:
        self.schema, self.time, self.by = schema, time, by
        schema.with_clock = reads_clock or time is not None
        self.keys = Field(by, "category")
        self.zone: str | None = None
        self.home: str | None = None
        """The reference's zone, if it has a name: hours are compared as they were there."""
        self.has_times = False
        self.targets: list[Hashable] = []
        """The reference's columns of labels. Rows given again with more labels are not new."""

    @property
    def time_column(self) -> Hashable:
        """The one that was named, or else the schema's clock, or else None."""
        if self.time is not None or self.schema.clock is None:
            return self.time
        return self.schema.fields[self.schema.clock].name

    def fit(self, reference: Columns) -> Rows:
        """Codes the reference, which may lack the columns of times and keys."""
        names = reference.headers
        lacked = [x for x in (self.time, self.by) if x is not None and not _has(names, x)]
        if any(isinstance(x, int) for x in lacked) or (lacked and reference.names is None):
            position(names, lacked[0])
        if lacked:
            cells = [*reference.cells, *[np.full(reference.rows, np.nan)] * len(lacked)]
            reference = Columns([*names, *lacked], cells, reference.where)
        self._name_roles(reference)
        if self.by in lacked:
            note(
                self.schema.source, f"it has no '{self.by}', so each key is compared with all of it"
            )
        coded = self.schema.fit_encode(reference)
        self.targets = [name for name, role in self.schema.roles.items() if role == "target"]
        return self._rows(reference, coded, is_reference=True, keyed=self.by not in lacked)

    def code(self, table: Columns) -> Rows:
        """Raises `BadRow`, and then has taken none of the rows."""
        schema = self.schema
        if not schema.fields:
            self._name_roles(table)
        table = self._aligned(table)
        self._check_times(table)
        first_rows = schema.first_rows()
        coded, earlier = schema.observe(table)
        rows = self._rows(table, coded)
        if earlier is not None:
            rows = rows._replace(earlier=self._rows(first_rows, earlier))
        return rows

    def _name_roles(self, table: Columns) -> None:
        """Turns the positions of the time and the key into names, which later tables go by."""
        names, choices = table.headers, self.schema.choices
        try:
            self.time, self.by = (
                None if x is None else names[position(names, x)] for x in (self.time, self.by)
            )
        except InputError as fault:
            raise InputError(f"{self.schema.source}: {fault}") from None
        if self.time is not None and self.time == self.by:
            raise InputError(f"'{self.by}' cannot be both the time and the key")
        roles: dict[ColumnName | None, Role] = {self.time: "time", self.by: "key"}
        given = {name: role for name, role in roles.items() if name is not None}
        self.schema.choices = choices._replace(roles={**choices.roles, **given})
        self.keys.name = self.by

    def _aligned(self, table: Columns) -> Columns:
        known, names = self.schema.names, list(table.names or ())
        if not known or not names or names == known:
            return table
        if names == list(map(str, range(len(known)))):  # a later part with no header
            return table._replace(names=known)
        given, source = dict(zip(names, table.cells)), self.schema.source
        watched = [field.name for field in self.schema.features]
        gone = [name for name in watched if name not in given]
        needed = [name for name in (self.time, self.by) if name is not None]
        if len(gone) == len(watched) or not given.keys() >= set(needed):
            expected = listed(needed + watched)
            raise InputError(f"{source}: expected the columns {expected}, found {listed(names)}")
        if gone:
            note(source, f"it lacks {_quoted(gone)}, which counts as missing values; see --ignore")
        new = [name for name in names if name not in set(known)]
        if new and self.schema.choices.columns is None:
            note(source, f"not watching {_quoted(new)}, which the first rows or the reference lack")
        nothing = np.full(table.rows, np.nan)
        return Columns(known, [given.get(name, nothing) for name in known], table.where)

    def _check_times(self, table: Columns) -> None:
        if self.time is None:
            return
        cells = table.column(self.time)
        local = Field(self.time, "time").encode(cells)
        unread = np.flatnonzero(np.isnan(local)).tolist()
        values = plain_list(cells) if unread else []
        self.has_times |= len(unread) < table.rows
        for row in (row for row in unread if values[row] is not None):
            place = f"{table.where(row)}, column" if table.where else "column"
            kind = BadRow if self.has_times else InputError
            raise kind(f"{place} {self.time!r}: expected {TIME_FORMS}, found '{values[row]!s:.80}'")

    def _rows(
        self, table: Columns, coded: Floats, is_reference: bool = False, keyed: bool = True
    ) -> Rows:
        schema, keys = self.schema, np.zeros(table.rows, np.int64)
        if self.by is not None and keyed:
            keys = self._key_codes(table.column(self.by))
        times = offsets = clock = np.full(table.rows, np.nan)
        if self.time is not None or schema.gives_clock:
            name = self.time_column
            cells = table.column(name)
            clock = coded[:, -1] if schema.gives_clock else Field(name, "time").encode(cells)
            times, offsets, zone, named = instants.read(cells, clock)
            if not np.isnan(times).all():
                self.zone = self.zone or zone
                self.home = zone if is_reference and named else self.home
            if self.home and zone and zone != self.home:
                clock = instants.local_in(self.home, times)
        if self.time is not None and not is_reference:
            self._check_order(times, keys)
        return Rows(coded[:, : schema.width], times, keys, offsets, clock, table)

    def _key_codes(self, cells: Cells) -> Ints:
        known = len(self.keys.labels)
        try:
            codes = self.keys.encode(cells)
        except BadRow:
            raise InputError(
                f"column {self.by!r}: expected at most {MAX_CATEGORIES:,} keys, found more"
            ) from None
        if np.isnan(codes).any():
            codes = np.nan_to_num(codes, nan=self.keys.encode_cell(NO_KEY))
        # A file's 7 and a frame's 7 are shown alike.
        self.keys.labels[known:] = [
            int(x) if isinstance(x, str) and WHOLE.fullmatch(x) else x
            for x in self.keys.labels[known:]
        ]
        return codes.astype(np.int64)

    def _check_order(self, times: Floats, keys: Ints) -> None:
        order = keys.argsort(kind="stable")
        steps = np.diff(times[order])[np.diff(keys[order]) == 0]
        back, forth = int((steps < 0).sum()), int((steps > 0).sum())
        if back >= max(TELLING_STEPS, BACKWARD_SHARE * (back + forth)):
            raise InputError(
                f"{self.schema.source}: expected the oldest rows first, found the newest first."
                f" Sort them by '{self.time}'"
            )
        if back:
            note(self.schema.source, f"'{self.time}' goes back at times; rows are taken as given")


def _has(names: Sequence[Hashable], wanted: ColumnName) -> bool:
    try:
        return position(names, wanted) >= 0
    except InputError:
        return False


def _quoted(names: Sequence[Hashable]) -> str:
    return listed(f"'{name}'" for name in names)
