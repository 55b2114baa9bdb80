"""Decides from a table's first rows what each column holds, and turns its cells into numbers."""

import re
from collections import Counter
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moadrift.core.contract import Floats
from moadrift.errors import InputError, note
from moadrift.streams import spelling
from moadrift.streams.numbers import NumberReader, Where, as_floats, cast_numbers
from moadrift.streams.table import Table

Kind = Literal["number", "nominal", "text", "date", "empty"]

MAX_CATEGORIES = 100_000
# Fewer rows than this say nothing about whether a column counts up or never repeats.
ENOUGH_ROWS = 10
FEW_VALUES = 20
IDENTIFIER_NAME = re.compile(r"(?i:(.*[_ .-])?(id|uuid|guid)|index|idx|row_?id)|.*[a-z](Id|ID)")
TIME_NAME = re.compile(r"t|ts|time|time_?stamp|date_?time|epoch|unix_?time", re.IGNORECASE)


class Column:
    """Declared categories keep their order. Others are numbered as they first appear."""

    def __init__(self, table: Table, name: str, sample: pa.Array) -> None:
        self.name, self._table_name = name, table.name
        self.labels: list[object] = []
        self._codes: dict[object, int] = {}
        self._respelt = False
        self.numbers = NumberReader()
        self.kind = _kind_of_text(sample) if _is_text(sample) else _kind_of_type(sample.type)
        if table.typed and _is_text(sample):
            self.kind = "text"
        if _is_text(sample) and self.kind == "number":
            self.numbers.observe(sample)

    def is_identifier(self, sample: pa.Array) -> bool:
        """By its name, or because it counts up like a row number or a clock."""
        if self.kind != "number":
            return bool(IDENTIFIER_NAME.fullmatch(self.name)) and _mostly_distinct(sample)
        try:
            values = self.encode(sample, str)
        except InputError:
            return bool(IDENTIFIER_NAME.fullmatch(self.name))
        with np.errstate(invalid="ignore"):
            whole, steps = not (np.nan_to_num(values) % 1).any(), np.diff(values)
        if whole and IDENTIFIER_NAME.fullmatch(self.name):
            return True
        if len(values) < ENOUGH_ROWS:
            return False
        if TIME_NAME.fullmatch(self.name):
            return bool((steps >= 0).all() and (steps > 0).mean() > 0.5)
        return bool(whole and (steps > 0).all())

    def has_words(self, sample: pa.Array) -> bool:
        return _is_text(sample) and not all(map(spelling.is_number, _present(sample)))

    def encode(self, cells: pa.Array, where: Where) -> Floats:
        if self.kind == "empty":
            self.kind = _kind_of_text(cells) if _is_text(cells) else "empty"
        if self.kind == "empty":
            return np.full(len(cells), np.nan)
        if self.kind == "number":
            return self.numbers.read(cells, where) if _is_text(cells) else as_floats(cells)
        if self.kind == "date":
            raise InputError(f"{where(0)}: expected numbers or categories, found dates")
        declared = pa.types.is_dictionary(cells.type)
        coded = cells if declared else cells.dictionary_encode()
        codes = [self._code(label, declared) for label in coded.dictionary.to_pylist()]
        values = np.array([*codes, np.nan])[coded.indices.cast(pa.int64()).fill_null(-1).to_numpy()]
        if (values >= MAX_CATEGORIES).any():
            raise InputError(
                f"{where(int(np.argmax(values >= MAX_CATEGORIES)))}: expected at most"
                f" {MAX_CATEGORIES:,} categories, found more. Leave the column out with --ignore"
            )
        return values

    def _code(self, label: object, declared: bool) -> float:
        key = label
        if isinstance(label, str) and not declared:
            label = label.strip()
            if label in spelling.MISSING:
                return np.nan
            # Yes and yes are one answer, but A and a may be two letters.
            key = label.casefold() if len(label) > 1 else label
        code = self._codes.setdefault(key, len(self._codes))
        if code == len(self.labels):
            self.labels.append(label)
        elif label != self.labels[code] and not self._respelt:
            self._respelt = True
            note(self._table_name, f"in '{self.name}', '{label}' counts as '{self.labels[code]}'")
        return code


def share_decimal_mark(table: Table, columns: list[Column]) -> None:
    """One column's 0,5 tells what another's 1,234 means."""
    marks = Counter(column.numbers.mark for column in columns if column.numbers.mark)
    for column in columns:
        column.numbers.file_mark = marks.most_common(1)[0][0] if marks else None
        column.numbers.comma_likely = table.decimal_comma_likely


def _is_text(cells: pa.Array) -> bool:
    return bool(pa.types.is_string(cells.type))


def _kind_of_type(of: pa.DataType) -> Kind:
    if pa.types.is_dictionary(of) or pa.types.is_boolean(of):
        return "nominal"
    if pa.types.is_integer(of) or pa.types.is_floating(of) or pa.types.is_decimal(of):
        return "number"
    return "date" if pa.types.is_temporal(of) else "empty" if pa.types.is_null(of) else "text"


def _present(cells: pa.Array) -> Counter[str]:
    counts = pc.value_counts(pc.utf8_trim_whitespace(cells.drop_null()))
    pairs = zip(counts.field("values").to_pylist(), counts.field("counts").to_pylist())
    return Counter({text: count for text, count in pairs if not spelling.is_missing(text)})


def _kind_of_text(cells: pa.Array) -> Kind:
    numbers = cast_numbers(cells)
    if numbers is not None and not np.isnan(numbers).all():
        return "number"
    values = _present(cells)
    if not values:
        return "empty"
    words = Counter({text: count for text, count in values.items() if not spelling.is_number(text)})
    # In "2, 3, 4, 5more" the word is a category; among measurements it is a fault.
    recurring = len(values) <= FEW_VALUES and words.total() >= max(3, values.total() / 10)
    if words.total() <= values.total() / 2 and not recurring:
        return "number"
    if sum(map(spelling.is_date, words)) > len(words) / 2:
        return "date"
    long = sum(map(len, values)) / len(values) > 60
    return "text" if long or _mostly_distinct(cells) else "nominal"


def _mostly_distinct(cells: pa.Array) -> bool:
    if _kind_of_type(cells.type) != "nominal" and not _is_text(cells):
        return False
    counts = Counter(cells.drop_null().to_pylist()) if not _is_text(cells) else _present(cells)
    distinct, rows = len(counts), counts.total()
    return distinct == rows >= ENOUGH_ROWS or distinct > max(2 * FEW_VALUES, rows / 2)
