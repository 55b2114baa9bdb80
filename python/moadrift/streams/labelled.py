"""A stream as the evaluator takes it."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from moadrift.core.config import ReadOptions
from moadrift.core.contract import Block, Floats
from moadrift.errors import InputError
from moadrift.streams.reading import Reader
from moadrift.streams.selection import Selection
from moadrift.streams.table import Batch


def open_labelled(stream: Any, options: ReadOptions, skip: int = 0) -> "LabelledSource":
    """Opens a stream for an evaluation, passing over its first `skip` rows."""
    reader = Reader(stream, options.rows, options.data)
    reader.skip = skip
    return LabelledSource(Selection(reader, options.class_column, options.columns, options.ignore))


class LabelledSource:
    """A selection in blocks of the size that the evaluator asks for."""

    def __init__(self, selection: Selection) -> None:
        if selection.class_position is None:
            raise InputError(
                f"{selection.name}: an evaluation needs a class column; without one, use detect"
            )
        self.name, self.nominal = selection.name, selection.nominal
        self.progress = selection.reader.progress
        self.selection, self.reader = selection, selection.reader
        self._position: int = selection.class_position
        self._class = self.reader.columns[self._position]
        sample = self.reader.samples[self._position]
        if self._class.kind == "number" and self._class.has_words(sample):
            self._class.kind = "nominal"
        self.numeric_class = self._class.kind != "nominal"
        self._blocks = self._read()
        self._waiting = Block(np.empty((0, 0)))
        self._origins: deque[tuple[int, Batch]] = deque()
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
        return self.reader.where(batch, first, self._position, row - first)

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
            self._origins.append((self.reader.rows, batch))
            labels = self.reader.encode(batch, self._position) + 0.0  # -0 is the class 0
            yield Block(self.selection.rows(batch), labels)
