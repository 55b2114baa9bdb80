"""Reads a column of times as instants, and words them as they were written."""

import math
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.schema import times
from moadrift.core.schema.tables import Cells, as_numbers, is_arrow, plain_list


class Instants(NamedTuple):
    """A time with no zone counts as UTC, and has no offset."""

    seconds: Floats
    offsets: Floats
    zone: str | None
    """The zone's name, or else the first row's offset, such as `+01:00`."""
    named: bool = False
    """Whether the zone holds all year."""


def read(cells: Cells, local: Floats) -> Instants:
    """Adds the zone to `local`, which is what the clock on the wall showed at each row."""
    if as_numbers(cells) is not None:
        return Instants(local, 0 * local, "UTC", named=True)
    if zone := getattr(getattr(cells, "type", None), "tz", None):
        seconds = (cells.to_numpy(False) - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        return Instants(seconds, np.round(local - seconds), zone, named=True)
    if is_arrow(cells) and times.as_timestamps(cells) is not None:
        return Instants(local, np.full(len(local), np.nan), None)
    values = plain_list(cells)
    known = {cell: times.offset(cell) for cell in set(values)}
    offsets = np.array([known[cell] for cell in values], float)
    zones = offsets[~np.isnan(offsets)][:1]
    zone = as_date(0, zones[0]).isoformat()[-6:] if len(zones) else None  # type: ignore[union-attr]
    return Instants(local - np.nan_to_num(offsets), offsets, zone)


def local_in(zone: str, seconds: Floats) -> Floats:
    """Gives what the clock on the wall showed in that zone."""
    import pyarrow as pa

    counts = pa.array(np.round(seconds * 1e6), from_pandas=True).cast(pa.int64())
    return times.local_seconds(counts.cast(pa.timestamp("us", zone)))


def as_date(seconds: float, offset: float) -> datetime | None:
    if math.isnan(seconds):
        return None
    if math.isnan(offset):
        return times.EPOCH + timedelta(seconds=seconds)
    local = times.EPOCH + timedelta(seconds=seconds + offset)
    return local.replace(tzinfo=timezone(timedelta(seconds=offset)))


def spoken(time: datetime | None, start: datetime | None) -> tuple[str | None, str | None]:
    """Words an alarm's time and its start, which leaves out the day and zone if those are the same.

    Examples:
        >>> spoken(datetime(2026, 3, 2, 9, 12, 40), datetime(2026, 3, 2, 8, 55))
        ('2026-03-02 09:12', '08:55')
    """
    if time is None or start is None:
        texts = [x.isoformat(" ", "minutes") if x else None for x in (time, start)]
        return texts[0], texts[1]
    close = time.utcoffset() == start.utcoffset() and abs(time - start) < timedelta(minutes=2)
    unit = "seconds" if close and (time.second or start.second) else "minutes"
    when, since = time.isoformat(" ", unit), start.isoformat(" ", unit)
    if (time.date(), time.utcoffset()) == (start.date(), start.utcoffset()):
        since = start.time().isoformat(unit)
    return when, since
