"""Reads a column of text as numbers or as words."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moadrift.core.schema.roles import FEW_VALUES
from moadrift.core.schema.tables import Cells, Unreadable
from moadrift.errors import note
from moadrift.streams.table import HEAD_ROWS
from moadrift.streams.text import spelling
from moadrift.streams.text_rules import MAX_SPELLINGS, Spellings

Texts = Sequence[str]
Mark = str | None

PLAIN = re.compile(r"(?:(?:-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:e[+-]?\d++)?)?\n)*+").fullmatch


class TextColumn:
    """Its first values decide which it holds. `sample` shows its decimal mark."""

    file_mark: str | None = None
    """The decimal mark to assume where the column's own values allow both."""
    comma_likely = False

    def __init__(self, table: str, name: str, sample: Texts, words: Spellings, mark: Mark) -> None:
        self._table, self._name, self._words, self._noted = table, name, words, False
        self.plain = any(sample) and name not in words and bool(PLAIN("\n".join(sample) + "\n"))
        """Whether its numbers are as a program writes them, so that Arrow can read them."""
        self._numeric = self.plain
        self.mark = mark or (None if self.plain else spelling.shown_mark(sample))

    def read(self, cells: pa.Array) -> Cells:
        if cells.type != pa.string():
            return cells
        if not self._numeric and self._name not in self._words:
            present = _trimmed(cells, spelling.MISSING_NUMBER).drop_null()
            if not len(present):
                return pa.nulls(len(cells))
            counts = Counter(present[:HEAD_ROWS].to_pylist())
            self._numeric = _holds_numbers(counts)
        return self._numbers(cells) if self._numeric else self._respelt(cells)

    def _respelt(self, cells: pa.Array) -> pa.Array:
        """Yes and yes are one answer, but A and a may be two letters."""
        known = self._words.setdefault(self._name, {})
        if not pc.is_in(cells, pa.array(known.values(), pa.string())).false_count:
            return cells
        coded = cells.dictionary_encode()
        words = _trimmed(coded.dictionary, spelling.MISSING)
        keys = pc.if_else(pc.greater(pc.utf8_length(words), 1), pc.utf8_lower(words), words)
        most = 2 * MAX_SPELLINGS * (len(known) < MAX_SPELLINGS)
        for key, word in zip(*(each.drop_null()[:most].to_pylist() for each in (keys, words))):
            if len(known) == MAX_SPELLINGS:
                break
            if known.setdefault(key, word) != word and not self._noted:
                self._noted = True
                note(self._table, f"in '{self._name}', '{word}' counts as '{known[key]}'")
        places = pc.index_in(keys, pa.array(known, pa.string()))
        first = pa.array(known.values(), pa.string()).take(places)
        return pc.coalesce(first, words).take(coded.indices)

    def _numbers(self, cells: pa.Array) -> Cells:
        """Most columns need none of the patterns, which cost four times as much."""
        comma = (self.mark or self.file_mark) == ","
        for trimmed in (False, True):
            cells = _trimmed(cells, spelling.MISSING_NUMBER) if trimmed else cells
            if not (comma and pc.any(pc.match_substring(cells, ".")).as_py()):
                with suppress(pa.ArrowInvalid):
                    values = (pc.replace_substring(cells, ",", ".") if comma else cells).cast("f8")
                    self.plain = not trimmed or (self.plain and values.null_count == 0)
                    return values
        self.plain = False
        return self._spelt_out(cells)

    def _spelt_out(self, text: pa.Array) -> Cells:
        bare = pc.replace_substring_regex(text, spelling.DECORATION, "")
        bare = pc.replace_substring_regex(bare, *spelling.NEGATIVE)
        self.mark = self.mark or spelling.shown_mark(bare.drop_null()[:HEAD_ROWS].to_pylist())
        known = self.mark or self.file_mark
        unclear = _flags(pc.match_substring_regex(bare, r"^[+-]?\d+,\d{3}$")) & (not known)
        mark = known or ("," if unclear.any() else ".")
        unclear &= not self.comma_likely
        fits = pc.match_substring_regex(bare, spelling.number_pattern(mark))
        grouping = f"[{spelling.GROUPING[mark]}{spelling.SPACING}]"
        digits = pc.replace_substring_regex(bare, grouping, "")
        digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
        values = pc.if_else(fits, digits, None).cast("f8").to_numpy(False)
        values = np.where(_flags(pc.ends_with(text, "%")), values / 100, values)
        # A value past an instrument's limit, such as <0.5, is the nearest number past it.
        for sign, side in (("<", -np.inf), (">", np.inf)):
            np.nextafter(values, side, out=values, where=_flags(pc.starts_with(text, sign)))
        wrong = _flags(pc.invert(fits)) | unclear
        if not wrong.any():
            return pa.array(values)
        cells = values.astype(object)
        for row in np.flatnonzero(wrong):
            cells[row] = _unreadable(str(text[row]), None if unclear[row] else mark)
        return cells


class NameColumn(TextColumn):
    """Its cells are kept as they are written, except that 7.0 is 7."""

    def __init__(self) -> None:
        self.plain, self.mark = False, None

    def read(self, cells: pa.Array) -> Cells:
        return pc.replace_substring_regex(_trimmed(cells, [""]), r"^(\d+)\.0$", r"\1")


def _holds_numbers(counts: Counter[str]) -> bool:
    if all(map(re.compile(r"\d{5,}").fullmatch, counts)) and any(x[0] == "0" for x in counts):
        return False  # postcodes
    words = Counter({text: count for text, count in counts.items() if not spelling.is_number(text)})
    numerals = [text for text in counts if text not in words and text[0] not in "<>"]
    # In "2, 3, 4, 5more" the word is a category; among measurements it is a fault.
    if len(words) < FEW_VALUES < sum(bool(re.search(r"[.,]\d*[1-9]", x)) for x in numerals):
        return True
    rare = words.total() < max(3, counts.total() / 10) and words.total() <= counts.total() / 2
    return rare and bool(numerals)


def _unreadable(text: str, mark: str | None) -> Unreadable:
    fault = f"expected a number, found '{text[:80]}'"
    if mark is None:
        fault += ", whose comma may mark decimals or thousands. Say which with --decimal"
    elif spelling.is_number(text):
        fault = f"expected the decimal mark '{mark}', found '{text[:80]}'; see --decimal"
    return Unreadable(text, fault)


def _trimmed(cells: pa.Array, missing: Sequence[str]) -> pa.Array:
    text = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(text, pa.array(missing)), None, text)


def _flags(found: pa.Array) -> np.ndarray:
    return found.fill_null(False).to_numpy(False)
