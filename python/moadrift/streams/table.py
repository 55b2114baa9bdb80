"""What every format is read into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from moadrift.core.schema.tables import Cells
from moadrift.errors import InputError

MAX_COLUMNS = 100_000
VALUES_PER_BATCH = 1 << 19
# A file's first rows show its layout and its types. A pipe's may be slow to come.
HEAD_ROWS = 1000
LIVE_HEAD_ROWS = 30


class Batch(NamedTuple):
    columns: Sequence[Cells]
    where: Callable[[int], str]
    """Names a row's place for messages, such as `plant.csv, line 7`."""

    @property
    def size(self) -> int:
        return len(self.columns[0])

    def cut(self, start: int, end: int) -> "Batch":
        columns = [column[start:end] for column in self.columns]
        return Batch(columns, lambda row: self.where(start + row))

    def without(self, dropped: np.ndarray) -> "Batch":
        """Leaves out the flagged rows of Arrow columns."""
        if not dropped.any():
            return self
        kept = np.flatnonzero(~dropped)
        return Batch([x.take(kept) for x in self.columns], lambda row: self.where(int(kept[row])))


@dataclass
class Table:
    """A stream that is read once."""

    name: str
    column_names: list[str]
    batches: Iterator[Batch]
    progress: Callable[[], float] = lambda: -1.0
    named: bool = True
    """False for a plain array, whose columns are all features."""
    text_columns: Sequence[str] = ()
    """Those that the file declares to be free text."""
    declared_class: str | None = None
    truth: dict[str, Any] = field(default_factory=dict)
    """What a generated file records about its drift."""

    def __post_init__(self) -> None:
        check_width(self.name, len(self.column_names))
        self.column_names = _distinct(self.column_names)


def numbered(name: str, parts: Iterator[Sequence[Cells]]) -> Iterator[Batch]:
    """Makes batches for a format that has no lines."""
    first = 0
    for columns in parts:
        if size := len(columns[0]):
            yield Batch(columns, lambda row, first=first: f"{name}, row {first + row}")  # type: ignore[misc]
        first += size


def batch_rows(width: int) -> int:
    return max(HEAD_ROWS, VALUES_PER_BATCH // max(1, width))


def check_width(name: str, columns: int) -> None:
    if not 0 < columns <= MAX_COLUMNS:
        raise InputError(f"{name}: expected 1 to {MAX_COLUMNS:,} columns, found {columns:,}")


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, name in enumerate(names):
        name = name or f"Unnamed: {position}"
        while name in taken:
            name = f"{name}.{position}"
        taken[name] = None
    return list(taken)
