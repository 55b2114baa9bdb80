"""What a user has said of a delimited file's layout."""

from typing import NamedTuple, Self

from moadrift.core.config import ReadOptions
from moadrift.errors import InputError

DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}
HEADERS = {"yes": True, "true": True, "no": False, "none": False, "false": False}


class CsvOptions(NamedTuple):
    """None leaves each to be guessed."""

    delimiter: str | None = None
    decimal: str | None = None
    header: bool | int | None = None
    """Whether there is one, or its line counted from 1."""

    @classmethod
    def of(cls, options: ReadOptions) -> Self:
        """Checks the options, and reads their words."""
        delimiter, decimal, header = options.delimiter, options.decimal, options.header
        if delimiter is not None:
            delimiter = DELIMITERS.get(delimiter.lower(), delimiter)
            if len(delimiter.encode()) != 1 or delimiter in '"\r\n':
                raise InputError(
                    f"--delimiter must be one ASCII character or tab, got '{delimiter}'"
                )
        if decimal is not None and decimal not in MARKS:
            raise InputError(f"--decimal must be '.' or ',', got '{decimal}'")
        word = str(header).lower()
        if not (word in HEADERS or (word.isdecimal() and int(word) > 0)):
            raise InputError(f"--header must be yes, no or a line from 1, got '{header}'")
        line = None if header is None else HEADERS[word] if word in HEADERS else int(word)
        return cls(delimiter, decimal and MARKS[decimal], line)
