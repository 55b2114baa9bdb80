"""Guesses what a column is from its name and its first rows."""

import re
from collections import Counter
from collections.abc import Hashable
from datetime import date
from typing import Any, Literal

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.schema import times
from moadrift.core.schema.tables import Cells, Unreadable, as_numbers, plain_list
from moadrift.errors import InputError

Role = Literal[
    "number", "category", "embedding", "empty", "time", "identifier", "text", "key", "target",
    "ignored",
]  # fmt: skip
FEATURE_ROLES = ("number", "category", "embedding", "empty")

# Fewer rows than this say nothing about whether a column counts up or seldom repeats.
ENOUGH_ROWS = 10
FEW_VALUES = 20
# Among this many rows, even the codes of a very large set repeat.
ROWS_TO_REPEAT = 1000
CODE_LENGTH = 16
TEXT_LENGTH = 60

TARGET_NAME = re.compile(r"class(es)?|labels?|target|outcome|(is_)?anomaly|change_?point", re.I)
IDENTIFIER_NAME = re.compile(r"(?i:(.*[_ .-])?(id|uuid|guid)|index|idx|row_?id)|.*[a-z](Id|ID)")
CLOCK_NAME = re.compile(
    r"(?i:t|(unix_?)?time([_ ].*)?|(.*[_ .-])?(at|ts|date|time_?stamp|date_?time|epoch)"
    r"|(elapsed|uptime).*)|.*[a-z](At|Date|Timestamp)"
)
DECIMAL = re.compile(r"[+-]?\d*\.\d*[1-9]\d*")


def role_by_type(cells: Cells) -> Role:
    """Gives the role that follows from the values' type alone."""
    if (numbers := as_numbers(cells)) is not None:
        return "empty" if np.isnan(numbers).all() else "number"
    values = present(cells)
    if not values:
        return "empty"
    first = values[0]
    if isinstance(first, date):
        return "time"
    if isinstance(first, list | tuple):
        return "embedding" if all(_is_vector(each, len(first)) for each in values) else "text"
    if isinstance(first, str | bool):
        return "category"
    if isinstance(first, int | float | Unreadable):
        # 2, 3, "5more" are categories, but a word among measurements is a fault.
        kinds = set(map(type, values))
        return "category" if kinds == {int, str} else "number"
    return "text"


def guess_role(name: Hashable, cells: Cells) -> Role:
    """Also tells clocks, identifiers and free text from features."""
    role = role_by_type(cells)
    if role == "number":
        numbers = as_numbers(cells)
        if numbers is None:
            numbers = np.array([x for x in present(cells) if isinstance(x, int | float)], float)
        return _role_of_numbers(str(name), numbers[np.isfinite(numbers)])
    return (
        _role_of_words(str(name), Counter(map(str, present(cells)))) if role == "category" else role
    )


def is_time(name: Hashable, cells: Cells) -> bool:
    try:
        return guess_role(name, cells) == "time"
    except InputError:
        return False


def present(cells: Cells) -> list[Any]:
    return [cell for cell in plain_list(cells) if cell is not None]


def mostly_rises(values: Floats) -> bool:
    """Allows for ties, and for a few rows that were logged late."""
    steps = np.diff(values)
    return bool((steps > 0).any() and (steps < 0).sum() <= (steps > 0).sum() / 10)


def _is_vector(cell: Any, size: int) -> bool:
    fits = isinstance(cell, list | tuple) and len(cell) == size > 0
    return fits and isinstance(cell[0], int | float | np.number | None)


def _role_of_numbers(name: str, values: Floats) -> Role:
    if len(values) == 0:
        return "number"
    if IDENTIFIER_NAME.fullmatch(name) and not (values % 1).any():
        distinct = len(np.unique(values))
        counts_up = distinct > FEW_VALUES and mostly_rises(values)
        return "identifier" if counts_up or distinct > len(values) / 2 else "category"
    named_clock = CLOCK_NAME.fullmatch(name)
    if values[0] > times.EPOCH_RANGE[0] and not np.isnan(times.epoch_seconds(values)).any():
        in_order = len(values) >= ENOUGH_ROWS and mostly_rises(values)
        if in_order or named_clock or name.lower().endswith("time"):
            return "time"
    if len(values) < ENOUGH_ROWS:
        return "number"
    if named_clock and mostly_rises(values):
        return "time"
    is_counter = (values[1:] > values[:-1]).all() and not (values % 1).any()
    return "identifier" if is_counter else "number"


def _role_of_words(name: str, counts: Counter[str]) -> Role:
    rows, distinct = counts.total(), len(counts)
    if sum(count for word, count in counts.items() if times.is_date(word)) > rows / 2:
        return "time"
    seldom_repeats = rows >= ENOUGH_ROWS and distinct > rows / 2
    if seldom_repeats and IDENTIFIER_NAME.fullmatch(name):
        return "identifier"
    decimals = list(filter(DECIMAL.fullmatch, counts))
    if len(decimals) > max(2 * FEW_VALUES, rows / 2):
        raise InputError(
            f"feature {name!r}: expected numbers or categories, found numbers as text or among"
            f" words, such as {decimals[0]!r}. Convert the column to numbers"
        )
    length = sum(map(len, counts)) / distinct
    never_repeats = distinct == rows >= ROWS_TO_REPEAT
    if never_repeats or (seldom_repeats and length > CODE_LENGTH) or (
        length > TEXT_LENGTH and distinct > FEW_VALUES
    ):  # fmt: skip
        return "text" if any(" " in word for word in counts) else "identifier"
    return "category"
