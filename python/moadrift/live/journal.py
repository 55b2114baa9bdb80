"""Remembers the latest pushed rows: their ids, and what was predicted for them."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.core.schema.tables import plain_list
from moadrift.core.state import saved
from moadrift.errors import InputError

# A record's columns. After these come two for each class: the served and the original probability.
LABEL, DOUBTFUL, TYPICAL_BEFORE, SERVED, ORIGINAL = range(5)
PROBABILITIES = 5


@saved(derived=("_rows",))
class Journal:
    """A record for each row from `first` to `end`, and their ids if the user gave any."""

    def __init__(self, first: int) -> None:
        self.first = self.end = self.first_pushed = first
        self.records = np.empty((0, PROBABILITIES))
        self.typical = 0
        """The rows so far that were not chosen for being doubtful."""
        self.inherited = range(0)
        """Rows that were pushed before there were records, and keep their numbers."""
        self.ids: list[Hashable] | None = None
        self.restored()

    def restored(self) -> None:
        self._rows = {name: row for row, name in enumerate(self.ids or (), self.first)}

    def checked_ids(self, ids: Any, count: int) -> list[Hashable] | None:
        """Gives the ids of so many new rows as a list."""
        if ids is None:
            if self.ids is not None and count:
                raise InputError("expected ids for these rows, since earlier ones had them")
            return None
        names = as_ids(ids)
        if len(names) != count:
            raise InputError(f"expected an id for each of {count} rows, got {len(names)}")
        taken = self._rows if self.ids is not None else set(range(self.first, self.end))
        seen: set[Hashable] = set()
        for name in names:
            if name is None or name in taken or name in seen:
                raise InputError(f"expected a new id for each row, got {name!r}")
            seen.add(name)
        return names

    def latest(self) -> Floats:
        return self.records[: self.end - self.first]

    def has_room(self, count: int) -> bool:
        return self.end - self.first + count <= len(self.records)

    def make_room(self, count: int, earliest: int) -> None:
        """Forgets the rows before `earliest`, and leaves room for more than `count` new ones."""
        gone = min(max(earliest, self.first), self.end) - self.first
        kept = self.latest()[gone:]
        self.records = np.pad(kept, ((0, count + len(kept) // 4 + 16), (0, 0)))
        self.first += gone
        if self.ids is not None:
            del self.ids[:gone]
            self.restored()

    def add(self, ids: list[Hashable] | None, doubtful: Ints, *columns: Floats) -> None:
        """Takes the served and the original predictions, and perhaps their probabilities."""
        count = len(columns[0])
        if ids is not None:
            if self.ids is None:  # earlier rows go on under their numbers
                self.ids = list(range(self.first, self.end))
                self.restored()
            self.ids += ids
            self._rows.update(zip(ids, range(self.end, self.end + count)))
        if len(columns) > 2:
            self.records = widened(self.records, PROBABILITIES + 2 * columns[2].shape[1])
        new = self.records[self.end - self.first :][:count]
        new[:, LABEL], new[:, SERVED], new[:, ORIGINAL] = np.nan, columns[0], columns[1]
        for side, probabilities in enumerate(columns[2:]):
            new[:, PROBABILITIES + side :: 2] = probabilities
        new[doubtful - self.end, DOUBTFUL] = 1
        new[:, TYPICAL_BEFORE] = self.typical + (1 - new[:, DOUBTFUL]).cumsum()
        self.typical += count - len(doubtful)
        self.end += count

    def label(self, rows: Ints, labels: Floats) -> Floats:
        """Notes labels, and gives the records of the rows that had none."""
        rows, once = np.unique(rows, return_index=True)
        places, labels = (rows - self.first)[rows >= self.first], labels[once][rows >= self.first]
        new = np.isnan(self.records[places, LABEL]) & ~np.isnan(labels)
        self.records[places[new], LABEL] = labels[new]
        return self.records[places[new]]

    def names(self, rows: Iterable[int]) -> list[Any]:
        """Gives rows as the user knows them."""
        if self.ids is None:
            return list(rows)
        return [self.ids[row - self.first] if row >= self.first else row for row in rows]

    def row(self, name: Any) -> int | None:
        """Undoes `names`. Gives None for an id that may have been forgotten."""
        if self.ids is None:
            if not (isinstance(name, int) and 0 <= name < 2**62):
                raise InputError(f"expected row numbers, as in a step's `wanted`, got {name!r}")
            return name
        if name not in self._rows and isinstance(name, int) and name in self.inherited:
            return name
        if name not in self._rows and self.first == self.first_pushed:
            raise InputError(f"expected the id of a row that was pushed, got {name!r}")
        return self._rows.get(name)


def as_ids(ids: Any) -> list[Any]:
    """Takes one id or several. A tuple is several, and each tuple inside a list is one."""
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        ids = [ids]
    cells = plain_list(ids) if hasattr(ids, "null_count") and hasattr(ids, "to_pylist") else ids
    return [x.item() if isinstance(x, np.number | np.str_) else x for x in cells]


def widened(records: Floats, columns: int) -> Floats:
    more = columns - records.shape[1]
    return np.pad(records, ((0, 0), (0, more))) if more > 0 else records
