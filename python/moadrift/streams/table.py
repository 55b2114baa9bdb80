"""What every format is read into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from moadrift.errors import InputError

MAX_COLUMNS = 100_000


class Batch(NamedTuple):
    columns: Sequence[pa.Array]
    line_of: Callable[[int], int] | None = None
    """The line in the file of one of these rows, where the format has lines."""

    @property
    def size(self) -> int:
        return len(self.columns[0])

    def cut(self, start: int, end: int) -> "Batch":
        line_of = self.line_of
        columns = [column[start:end] for column in self.columns]
        return Batch(columns, line_of and (lambda row: line_of(start + row)))


@dataclass
class Table:
    """A stream that is read once."""

    name: str
    column_names: list[str]
    batches: Iterator[Batch]
    progress: Callable[[], float] = lambda: -1.0
    live: bool = False
    """Rows may be slow to come, so nothing should wait for many."""
    typed: bool = False
    """Text columns were declared as text, so they hold no numbers or categories."""
    decimal_comma_likely: bool = False
    truth: dict[str, Any] = field(default_factory=dict)
    """What a generated file records about its drift."""

    def __post_init__(self) -> None:
        check_width(self.name, len(self.column_names))
        self.column_names = _distinct(self.column_names)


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
