"""Divides a stream into periods: days, weeks or months of the local calendar, or runs of rows."""

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats, Ints
from moadrift.errors import InputError
from moadrift.monitoring.watch import Rows

DAYS = {"day": 1, "week": 7, "month": 30}
ENOUGH_ROWS = 500
# The first of January 1970 was this many days after a Monday.
WEEKDAY = 3


def checked(every: str | int | None) -> str | int | None:
    text = str(every).lower().replace(",", "")
    if every is None or text in DAYS:
        return every and text
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"every must be day, week, month or a number of rows, got '{every}'")
    return int(text)


def suited(times: Floats, dated: bool) -> str | int:
    """Chooses the shortest period that has enough rows, at the reference's pace."""
    rows, known = len(times), times[~np.isnan(times)]
    if dated and not len(known):
        return "day"
    days = np.subtract(*np.quantile(known, [0.95, 0.05])) / 0.9 / 86_400 if len(known) else 0
    if days < 1:
        return 1000 * max(1, round(rows / 10_000))
    return next((name for name, x in DAYS.items() if x * rows / days >= ENOUGH_ROWS), "month")


def dates(times: Floats, zone: str | None) -> pd.DatetimeIndex:
    """Gives seconds since 1970 as dates, in the zone if there is one."""
    found = pd.to_datetime(np.round(np.asarray(times, float) * 1e6), unit="us")
    return found if zone is None else found.tz_localize("UTC").tz_convert(zone)


def numbers(every: str | int, first_row: int, rows: Rows, zone: str | None) -> Floats:
    """Numbers each row's period, so that consecutive periods have consecutive numbers."""
    times = rows.times
    if isinstance(every, int):
        return (first_row + np.arange(len(times), dtype=float)) // every
    if _is_offset(zone):  # it may change with daylight saving, so each row's own counts
        times, zone = times + np.nan_to_num(rows.offsets), None
    local = dates(times, zone).tz_localize(None).to_numpy()
    found = local.astype("M8[M]" if every == "month" else "M8[D]").astype(np.int64)
    return np.where(np.isnan(times), np.nan, (found + WEEKDAY) // 7 if every == "week" else found)


def starts(every: str | int, periods: Ints, zone: str | None) -> pd.Index:
    """Gives each period's first row or first moment."""
    if isinstance(every, int):
        return pd.Index(periods * every)
    counts = 7 * periods - WEEKDAY if every == "week" else periods
    local = pd.DatetimeIndex(
        counts.astype("M8[M]" if every == "month" else "M8[D]").astype("M8[us]")
    )
    # In some zones, daylight saving skips or repeats midnight.
    zone = None if _is_offset(zone) else zone
    return local.tz_localize(zone, np.ones(len(local), bool), "shift_forward")


def _is_offset(zone: str | None) -> bool:
    return zone is not None and zone.startswith(("+", "-"))
