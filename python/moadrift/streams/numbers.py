"""Reads a column of text as numbers."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moadrift.core.contract import Floats
from moadrift.errors import InputError
from moadrift.streams import spelling

Where = Callable[[int], str]
"""Names the place of a batch's row in messages."""

MISSING = pa.array(spelling.MISSING_NUMBER)


class NumberReader:
    """`file_mark` is the decimal mark to assume where a column's own values allow both."""

    def __init__(self) -> None:
        self.mark: str | None = None
        self.file_mark: str | None = None
        self.comma_likely = False

    def read(self, cells: pa.Array, where: Where) -> Floats:
        if (values := self._plain(cells)) is not None:
            return values
        text = pc.utf8_trim_whitespace(cells)
        text = pc.if_else(pc.is_in(text, MISSING), None, text)
        return self._spelt_out(text, where) if (values := self._plain(text)) is None else values

    def _plain(self, cells: pa.Array) -> Floats | None:
        """Most columns need none of the patterns, which cost four times as much."""
        if (self.mark or self.file_mark) == ",":
            if pc.any(pc.match_substring(cells, ".")).as_py():
                return None
            cells = pc.replace_substring(cells, ",", ".")
        return cast_numbers(cells)

    def _spelt_out(self, text: pa.Array, where: Where) -> Floats:
        bare = pc.replace_substring_regex(text, spelling.DECORATION, "")
        mark = self.mark or self.observe(bare) or self.file_mark or self._either(bare, where)
        wrong = pc.index(
            pc.match_substring_regex(bare, spelling.number_pattern(mark)), False
        ).as_py()
        if wrong >= 0:
            found = text[wrong].as_py()[:80]
            spelt = f" with the decimal mark '{mark}'" if spelling.is_number(found) else ""
            raise InputError(f"{where(wrong)}: expected a number{spelt}, found '{found}'")
        plain = pc.replace_substring_regex(
            bare, f"[{spelling.GROUPING[mark]}{spelling.SPACING}]", ""
        )
        values = as_floats(pc.replace_substring(pc.replace_substring(plain, ",", "."), "−", "-"))
        return np.where(as_floats(pc.ends_with(text, "%")) == 1, values / 100, values)

    def observe(self, cells: pa.Array) -> str | None:
        """Takes the decimal mark from the first value that only one mark can explain."""
        marked = cells.filter(pc.or_(*(pc.match_substring(cells, mark) for mark in ".,")))
        for text in map(str, marked[:1000]):
            if len(marks := spelling.decimal_marks(text.strip())) == 1:
                self.mark = marks.pop()
                break
        return self.mark

    def _either(self, bare: pa.Array, where: Where) -> str:
        unclear = pc.index(pc.match_substring_regex(bare, r"^[+-]?\d+,\d{3}$"), True).as_py()
        if unclear >= 0 and not self.comma_likely:
            raise InputError(
                f"{where(unclear)}: expected a number, found '{bare[unclear]}', whose comma may"
                " mark decimals or thousands. Save the file without thousands separators, or with"
                " semicolons between the columns if the comma is the decimal mark"
            )
        return "," if unclear >= 0 else "."


def as_floats(cells: pa.Array) -> Floats:
    return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def cast_numbers(cells: pa.Array) -> Floats | None:
    """None unless every cell is a number as a program would write it."""
    try:
        return as_floats(cells)
    except pa.ArrowInvalid:
        return None
