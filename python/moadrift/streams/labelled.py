"""A stream as the evaluator takes it."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from moadrift.core.config import ReadOptions
from moadrift.core.contract import Block, Floats
from moadrift.core.schema import Columns
from moadrift.core.schema.inference import target_field
from moadrift.errors import InputError
from moadrift.streams.reading import Reader


def open_labelled(
    stream: Any, options: ReadOptions, skip: int = 0, with_clock: bool = False
) -> "LabelledSource":
    """Opens a stream for an evaluation, passing over its first `skip` rows.

    Each row ends in its time if that is wanted `with_clock`, and the stream has one.
    """
    reader = Reader(stream, options)
    reader.skip = skip
    return LabelledSource(reader, with_clock)


class LabelledSource:
    """Coded rows and their labels, in blocks of the size that the evaluator asks for."""

    def __init__(self, reader: Reader, with_clock: bool) -> None:
        self.reader, self.schema, head = reader, reader.schema(), reader.head()
        self.schema.with_clock = with_clock
        self.schema.settle(head)
        self.gives_clock = self.schema.gives_clock
        if self.schema.target is None:
            raise InputError(
                f"{reader.name}: an evaluation needs a class column; without one, use detect"
            )
        self.name, self.nominal, self.progress = reader.name, self.schema.nominal, reader.progress
        self._position = self.schema.target
        self._class = target_field(
            self.schema.fields[self._position].name, head.cells[self._position]
        )
        self.numeric_class = self._class.role != "category"
        self._blocks = self._read()
        self._waiting = Block(np.empty((0, 0)))
        self._origins: deque[tuple[int, Columns]] = deque()
        self._first_row = self._next_row = 0

    def take(self, rows: int) -> Block | None:
        self._first_row, parts = self._next_row, []
        while len(self._origins) > 1 and self._origins[1][0] <= self._first_row:
            self._origins.popleft()
        while missing := self._first_row + rows - self._next_row:
            if not (block := self._waiting or next(self._blocks, None)):
                break
            parts.append(block[:missing])
            self._waiting = block[missing:]
            self._next_row += len(parts[-1])
        return None if not parts else parts[0] if len(parts) == 1 else Block.join(parts)

    def where_is_label(self, row: int) -> str:
        row += self._first_row
        first, batch = next(origin for origin in reversed(self._origins) if origin[0] <= row)
        assert batch.where
        return f"{batch.where(row - first)}, column '{self._class.name}'"

    def class_names(self, codes: Floats) -> list[Any]:
        """The user's own labels. Numerals are numbers, whichever format spelt them as text."""
        if not self._class.labels:
            return [int(code) for code in codes]
        names: list[Any] = [self._class.labels[int(code)] for code in codes]
        if all(isinstance(name, bool) for name in names):
            return names
        numerals = all(re.fullmatch(r"0|-?[1-9]\d{0,17}", str(name)) for name in names)
        return [int(name) if numerals else str(name) for name in names]

    def _read(self) -> Iterator[Block]:
        for batch in self.reader.batches():
            self._origins.append((self.reader.rows - self.reader.skip, batch))
            labels = self._class.encode(batch.cells[self._position], batch.where)
            yield Block(self.schema.encode(batch), labels + 0.0)  # -0 is the class 0
