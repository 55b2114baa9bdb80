"""How people write numbers and missing values."""

import re
from collections.abc import Iterable

_SPREADSHEETS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
_PROGRAMS = ("NA", "NaN", "nan", "NULL", "null", "<NA>", "\\N")
MISSING = ("", "?", "N/A", "n/a", "n.a.", "N.A.", *_PROGRAMS, *_SPREADSHEETS)
# In a column of words, these may well be words.
MISSING_NUMBER = (*MISSING, "na", "Na", "NAN", "None", "none", "Null", "-", "--", ".", "–", "—")

DECORATION = r"^[<>≤≥]=?\s*|\s*[$€£¥]\s*|\s*%$"
# Accountants write -5 as (5) or 5-.
NEGATIVE = r"^(?:\((.+)\)|([\d.,]+)-)$", r"-\1\2"
GROUPING = {".": ",", ",": "."}
SPACING = " '’\u00a0\u202f"


def number_pattern(decimal_mark: str) -> str:
    """Holds for both Python's and Arrow's regular expressions."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{GROUPING[decimal_mark]}{SPACING}]\d{{3}})+"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal_mark}]\d*)?|[{decimal_mark}]\d+)"
    return rf"^[+−-]?(?:{digits}(?:[eE][+-]?\d+)?|(?i:inf|infinity))$"


_NUMBER = {mark: re.compile(number_pattern(mark), re.ASCII) for mark in GROUPING}
_DECORATION = re.compile(DECORATION)


def decimal_marks(text: str) -> list[str]:
    """Gives the decimal marks under which the text is a number: both for `12` and for `1,234`."""
    bare = _DECORATION.sub("", text)
    bare = re.sub(*NEGATIVE, bare) if bare.endswith((")", "-")) else bare
    return [mark for mark, pattern in _NUMBER.items() if pattern.match(bare)]


def shown_mark(texts: Iterable[str]) -> str | None:
    """Gives the decimal mark of the first value that only one mark can explain."""
    marks = (decimal_marks(text) for text in texts if "." in text or "," in text)
    return next((each[0] for each in marks if len(each) == 1), None)


def is_number(text: str) -> bool:
    return bool(_NUMBER["."].match(text) or decimal_marks(text))


def is_missing(text: str) -> bool:
    return text in MISSING_NUMBER
