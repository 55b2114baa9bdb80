"""One key's detector, with the alarms that it gives in the terms of the whole stream."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from moadrift.core.alarm_text import alarm_line, alarm_record
from moadrift.core.contract import Alarm, Change, Floats
from moadrift.core.schema import Schema
from moadrift.core.spec import format_spec
from moadrift.monitoring import instants
from moadrift.monitoring.timeline import Timeline
from moadrift.registry import find_detector, make_detector

LEAST_ROWS = 8
"""The shortest window of a test, even after a reference."""
KEYED_MARGIN, LONGEST_INTERVAL = 100, 10**9
STAMP = 3
"""A track's rows begin with so many values: the row's number, its time, and the time's offset."""


class DatedAlarm(NamedTuple):
    """An alarm whose rows count within the whole stream.

    Times are in seconds since 1970, and NaN where there is none.
    """

    key: Hashable
    row: int
    time: float
    start: int | None
    start_time: float
    changes: tuple[Change, ...]
    names: tuple[Hashable, ...]
    statistic: float = math.nan
    threshold: float = math.nan
    offset: float = math.nan
    """How far the time, as it was written, is ahead of UTC; NaN if it had no zone."""
    start_offset: float = math.nan

    @property
    def is_drift(self) -> bool:
        """False for a return to normal."""
        return not self.changes or any(each.kind != "returned" for each in self.changes)

    def line(self, dated: bool, lang: str = "") -> str:
        when, since = instants.spoken(*self._dates()) if dated else (None, None)
        return alarm_line(self._plain(), lang, when, since, self.key)

    def record(self, dated: bool) -> dict[str, Any]:
        record = alarm_record(self._plain())
        if dated:
            record["time"], record["start_time"] = (x and x.isoformat() for x in self._dates())
        return record if self.key is None else record | {"key": self.key}

    def _dates(self) -> tuple[Any, Any]:
        pairs = (self.time, self.offset), (self.start_time, self.start_offset)
        return instants.as_date(*pairs[0]), instants.as_date(*pairs[1])

    def _plain(self) -> Alarm:
        evidence = self.statistic, self.threshold, ()
        return Alarm(self.row, *evidence, self.start, self.changes, self.names)


class Recipe(NamedTuple):
    """What every key's detector is made from."""

    spec: str
    lang: str | None
    threads: int
    keyed: bool


class Status(NamedTuple):
    """What is known of a key while its detector is on disk."""

    tested: bool
    drifted: list[int]
    """Among the numbers of a coded row."""


class Track:
    """Its detector reads rows that are coded by a schema which all keys share."""

    def __init__(self, recipe: Recipe) -> None:
        spec = _with_margin(recipe.spec) if recipe.keyed else recipe.spec
        self.detector = make_detector(spec, recipe.lang, threads=recipe.threads)
        self.keyed, self.timeline, self.tested = recipe.keyed, Timeline(), False

    def learn(self, schema: Schema, rows: Floats) -> None:
        with self.detector.coded_by(schema):
            self.detector.fit_coded(np.ascontiguousarray(rows[:, STAMP:]))

    def scan(self, schema: Schema, rows: Floats) -> list[DatedAlarm]:
        """Gives alarms that do not yet name their key."""
        detector = self.detector
        self.timeline.add(rows[:, :STAMP])
        with detector.coded_by(schema):
            alarms = detector.detect_coded(np.ascontiguousarray(rows[:, STAMP:]))
        dated = [self._dated(alarm) for alarm in alarms]
        self.timeline.thin()
        tells = detector.needs == "features" and detector.warms_up
        waits = tells and (math.isnan(detector.statistic) or detector.rows_seen < LEAST_ROWS)
        self.tested = self.tested or bool(alarms) or not waits
        return dated

    def status(self) -> Status:
        drifted: list[int] = getattr(self.detector, "drifted_features", list)()
        return Status(self.tested, drifted)

    def _dated(self, alarm: Alarm) -> DatedAlarm:
        row, time, offset = self.timeline.find(alarm.row, alarm.row).tolist()
        start, start_time, start_offset = alarm.start, math.nan, math.nan
        if start is not None:
            found, start_time, start_offset = self.timeline.find(max(0, start), alarm.row).tolist()
            start = int(found) if self.keyed else start
        evidence = alarm.changes, alarm.names, alarm.statistic, alarm.threshold
        return DatedAlarm(None, int(row), time, start, start_time, *evidence, offset, start_offset)


def _with_margin(spec: str) -> str:
    """Gives the spec by which the false-alarm interval holds for all keys together.

    Each row is tested by one detector, so keys add no false alarms once their detectors have
    settled. But many keys mean many short references, which autocorrelated rows can mislead.
    """
    found = find_detector(spec)
    if found.name != "multiscale":
        return spec
    params = found.get_params()
    interval = min(LONGEST_INTERVAL, KEYED_MARGIN * params["false_alarm_interval"])
    return format_spec(found.name, params | {"false_alarm_interval": interval})


class Order(NamedTuple):
    """One key's next rows, which are either its reference or its stream."""

    key: int
    rows: Floats
    is_reference: bool = False

    def carry_out(self, track: Track, schema: Schema) -> list[DatedAlarm]:
        if self.is_reference:
            track.learn(schema, self.rows)
            return []
        return track.scan(schema, self.rows)
