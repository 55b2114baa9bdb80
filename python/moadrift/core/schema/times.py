"""Recognises dates, and reads them as local time in seconds since 1970."""

import math
import re
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np

EPOCH = datetime(1970, 1, 1)
EPOCH_DAY = EPOCH.toordinal()
# Numbers between these count the seconds to a day from 1990 to 2100.
EPOCH_RANGE = (6.3e8, 4.1e9)
UNITS = (1, 1e3, 1e6, 1e9)

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[-/]\d\d?[-/]\d\d|(\d\d\.){2}\d\d"
_DATE = re.compile(
    rf"({_DAY})(,?[ T].*)?|(19|20)\d\d-[01]\d|\d\d?:\d\d(:\d\d.*| ?[ap]m)?"
    rf"|(\w+, )?(\d\d?\.?[- /]{_MONTH}[- ,/]+|{_MONTH} \d\d?\w*,? )\d{{2,4}}.*",
    re.IGNORECASE,
)
# 01/02/2026 is not among them: nothing in it says which is the day.
_FORMATS = [
    day + time
    for day in ("%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y")
    for time in (" %H:%M:%S", " %H:%M", "")
]


def is_date(cell: Any) -> bool:
    return isinstance(cell, date) or (isinstance(cell, str) and bool(_DATE.fullmatch(cell)))


def seconds(cell: Any) -> float:
    """Reads a date, its text or a count since 1970. Gives NaN for anything else."""
    if isinstance(cell, int | float):
        scaled = (cell / unit for unit in UNITS)
        return next((x for x in scaled if EPOCH_RANGE[0] < x < EPOCH_RANGE[1]), math.nan)
    if isinstance(cell, str):
        cell = _parsed(cell)
    if not isinstance(cell, date):
        return math.nan
    # Subtracting would take ten times as long with pandas' timestamps.
    whole = (date.toordinal(cell) - EPOCH_DAY) * 86_400
    if not isinstance(cell, datetime):
        return float(whole)
    whole += cell.hour * 3600 + cell.minute * 60 + cell.second
    return (whole * 1_000_000 + cell.microsecond) / 1_000_000


def offset(cell: Any) -> float:
    """Gives the seconds by which a time is ahead of UTC, or NaN if it has no zone."""
    if isinstance(cell, int | float):
        return 0
    cell = _parsed(cell) if isinstance(cell, str) else cell
    ahead = cell.utcoffset() if isinstance(cell, datetime) else None
    return math.nan if ahead is None else ahead.total_seconds()


def as_timestamps(cells: Any) -> Any:
    """Gives an Arrow column as timestamps if it is that, or text in ISO form with no zones."""
    import pyarrow as pa

    if pa.types.is_timestamp(cells.type):
        return cells
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        with suppress(pa.ArrowInvalid):
            cells[:1].cast(pa.timestamp("us"))  # a failure costs as much for each row
            return cells.cast(pa.timestamp("us"))
    return None


def local_seconds(timestamps: Any) -> np.ndarray:
    import pyarrow.compute as pc

    local: np.ndarray = pc.local_timestamp(timestamps).to_numpy(zero_copy_only=False)
    return (local - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def epoch_seconds(counts: np.ndarray) -> np.ndarray:
    """Reads counts of seconds, milliseconds, microseconds or nanoseconds since 1970."""
    found = np.full(counts.shape, np.nan)
    for unit in UNITS:
        scaled = counts / unit
        found = np.where((scaled > EPOCH_RANGE[0]) & (scaled < EPOCH_RANGE[1]), scaled, found)
    return found


def _parsed(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for form in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None
