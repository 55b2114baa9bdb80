"""How people write numbers, dates and missing values."""

import re

MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>")
# In a column of words, these may well be words.
MISSING_NUMBER = (*MISSING, "na", "Na", "NAN", "None", "none", "Null", "-", "--", ".", "–")

DECORATION = r"\s*[$€£¥]\s*|\s*%$"
GROUPING = {".": ",", ",": "."}
SPACING = " '’\u00a0\u202f"

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
_DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}([ T].*)?|\d{{4}}-\d\d|\d{{1,2}}:\d\d(:\d\d.*| ?[ap]m)?"
    rf"|(\w+, )?(\d{{1,2}}\.?[- ]{_MONTH}[- ,]+|{_MONTH} \d{{1,2}}\w*,? )\d{{2,4}}.*",
    re.IGNORECASE,
)


def number_pattern(decimal_mark: str) -> str:
    """Holds for both Python's and Arrow's regular expressions."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{GROUPING[decimal_mark]}{SPACING}]\d{{3}})+"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal_mark}]\d*)?|[{decimal_mark}]\d+)"
    return rf"^[+−-]?(?:{digits}(?:[eE][+-]?\d+)?|(?i:inf|infinity))$"


_NUMBER = {mark: re.compile(number_pattern(mark), re.ASCII) for mark in GROUPING}


def decimal_marks(text: str) -> set[str]:
    """The decimal marks under which the text is a number: both for `12` and for `1,234`."""
    bare = re.sub(DECORATION, "", text)
    return {mark for mark, pattern in _NUMBER.items() if pattern.match(bare)}


def is_number(text: str) -> bool:
    return bool(decimal_marks(text))


def is_missing(text: str) -> bool:
    return text in MISSING_NUMBER


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))
