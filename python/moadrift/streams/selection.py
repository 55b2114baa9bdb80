"""Chooses a stream's class and features, and gives them as blocks."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from moadrift.core.contract import Floats
from moadrift.errors import InputError, listed, note
from moadrift.streams.columns import FEW_VALUES
from moadrift.streams.reading import Reader
from moadrift.streams.table import Batch

ColumnName = str | int
CLASS_NAME = re.compile(r"class(es)?|labels?|target|outcome", re.IGNORECASE)


class Selection:
    """`class_column` is a name, a position from 0, `first`, `last`, `none` or `auto`."""

    def __init__(
        self,
        reader: Reader,
        class_column: ColumnName | None,
        columns: Sequence[ColumnName] | None = None,
        ignore: Sequence[ColumnName] | None = None,
    ) -> None:
        self.reader, self.name = reader, reader.name
        chosen = None if columns is None else self._positions(columns)
        ignored = self._positions(ignore or [])
        self.class_position = self._find_class(class_column, chosen or [], ignored)
        if chosen and self.class_position in chosen:
            name = reader.columns[self.class_position].name
            raise InputError(f"{self.name}: '{name}' is the class, so it cannot be a feature")
        others = [
            position
            for position in chosen or range(len(reader.columns))
            if position not in ignored and position != self.class_position
        ]
        unfit = {} if chosen else {i: why for i in others if (why := self._unfit(i))}
        self.features = [position for position in others if position not in unfit]
        self.left_out = {reader.columns[position].name: why for position, why in unfit.items()}
        shown = listed(f"'{name}' ({why})" for name, why in self.left_out.items())
        if not self.features:
            but = f" but {shown}; choose with --columns" if shown else " apart from the class"
            raise InputError(f"{self.name}: expected a feature column, found none{but}")
        if shown:
            note(self.name, f"left out {shown}; choose the features with --columns")
        self.feature_names = [reader.columns[position].name for position in self.features]
        self.nominal = tuple(reader.columns[i].kind in ("nominal", "text") for i in self.features)

    def rows(self, batch: Batch) -> Floats:
        return np.array([self.reader.encode(batch, i) for i in self.features]).T.copy()

    def _positions(self, names: Sequence[ColumnName]) -> list[int]:
        return list(
            dict.fromkeys(map(self._position, [names] if isinstance(names, str) else names))
        )

    def _position(self, wanted: ColumnName) -> int:
        names, text = self.reader.table.column_names, str(wanted).strip()
        alike = [i for i, name in enumerate(names) if name.casefold() == text.casefold()]
        if isinstance(wanted, str) and (text in names or len(alike) == 1):
            return names.index(text) if text in names else alike[0]
        text = {"first": "0", "last": "-1"}.get(text.lower(), text)
        if re.fullmatch(r"-?\d+", text) and -len(names) <= int(text) < len(names):
            return int(text) % len(names)
        raise InputError(
            f"{self.name}: no column '{wanted}'; expected one of {listed(names)},"
            f" or a position from 0 to {len(names) - 1}"
        )

    def _find_class(self, wanted: ColumnName | None, chosen: list[int], ignored: list[int]) -> Any:
        if wanted is None or str(wanted).lower() == "none":
            return None
        filled = [i for i in range(len(self.reader.columns)) if self._unfit(i) != "empty"]
        last = next((i for i in reversed(filled) if i not in ignored), len(self.reader.columns) - 1)
        if wanted == "last":
            return last
        if wanted != "auto":
            return self._position(wanted)
        named = [i for i in filled if CLASS_NAME.fullmatch(self.reader.columns[i].name)]
        position = named[-1] if named else last
        if position in chosen or len(filled) < 2 or not (named or self._looks_like_class(last)):
            return None
        name = self.reader.columns[position].name
        note(self.name, f"'{name}' is taken as the class and not watched; see --class none")
        return position

    def _looks_like_class(self, position: int) -> bool:
        """Categories do, and so do a few whole numbers after columns of measurements."""
        kind = self.reader.columns[position].kind
        others = [i for i in range(position) if not self._unfit(i)]
        return kind == "nominal" or (
            self._is_coded(position) and not all(map(self._is_coded, others))
        )

    def _is_coded(self, position: int) -> bool:
        column = self.reader.columns[position]
        if column.kind != "number" or column.has_words(self.reader.samples[position]):
            return column.kind == "nominal"
        values = np.unique(np.nan_to_num(column.encode(self.reader.samples[position], str)))
        few = min(FEW_VALUES, len(self.reader.samples[position]) / 3)
        return len(values) <= few and not (values % 1).any()

    def _unfit(self, position: int) -> str | None:
        column = self.reader.columns[position]
        if column.kind == "empty" and column.name.startswith("Unnamed: "):
            return "empty"
        if column.is_identifier(self.reader.samples[position]):
            return "identifier"
        return column.kind if column.kind in ("text", "date") else None
