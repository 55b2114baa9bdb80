"""Runs one detector for each key over a table's batches, and dates the alarms."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from moadrift.core.contract import Block, Change, Floats, Ints, Setting
from moadrift.core.schema import ColumnName, Columns, Field, Schema
from moadrift.core.schema.choices import position
from moadrift.detectors.multiscale import Multiscale


class Rows(NamedTuple):
    """Coded rows. A time is in seconds since 1970, and NaN where there is none."""

    values: Floats
    times: Floats
    keys: Ints

    def cut(self, start: int, end: int) -> "Rows":
        return Rows._make(each[start:end] for each in self)


class DatedAlarm(NamedTuple):
    """An alarm whose rows count within the whole stream."""

    key: Hashable
    row: int
    time: float
    start: int | None
    start_time: float
    changes: tuple[Change, ...]
    names: tuple[Hashable, ...]


class Watch:
    def __init__(
        self, schema: Schema, reference: Columns, time: ColumnName | None, by: ColumnName | None
    ) -> None:
        names = list(reference.names or ())
        self.by = None if by is None else position(names, by)
        roles = {x: role for x, role in ((time, "time"), (by, "key")) if x is not None}
        schema.choices = schema.choices._replace(roles={**schema.choices.roles, **roles})
        schema.with_clock = True
        self.schema, self.zone, self.rows = schema.fit(reference), None, 0
        self._key_field = Field(by, "category")
        self.reference = self.prepare(reference)
        self._detectors: dict[int, Multiscale] = {}
        self._seen: dict[int, Floats] = {}

    @property
    def keys(self) -> list[Hashable]:
        return self._key_field.labels

    @property
    def enough(self) -> bool:
        return self.rows >= 64

    def prepare(self, table: Columns) -> Rows:
        coded, keys = self.schema.encode(table), np.zeros(table.rows, np.int64)
        if self.by is not None:
            cells = table.cells[list(table.names or ()).index(self.schema.fields[self.by].name)]
            keys = self._key_field.encode(cells).astype(np.int64)
        times = coded[:, -1] if self.schema.gives_clock else np.full(table.rows, np.nan)
        return Rows(coded[:, : self.schema.width], times, keys)

    def scan(self, rows: Rows) -> list[DatedAlarm]:
        order, alarms = rows.keys.argsort(kind="stable"), []
        keys, firsts = np.unique(rows.keys[order], return_index=True)
        for key, own in zip(keys.tolist(), np.split(order, firsts[1:])):
            detector, block = self._detector(key), self._block(rows, own)
            seen = self._seen[key] = np.r_[self._seen[key], np.c_[self.rows + own, rows.times[own]]]
            while len(block) and (alarm := detector.scan(block)):
                found = self.schema.describe(alarm.after(len(seen) - len(block)))
                start = (None, np.nan) if found.start is None else seen[max(0, found.start)]
                alarms.append(
                    DatedAlarm(
                        self.keys[key] if self.keys else None,
                        int(seen[found.row, 0]),
                        float(seen[found.row, 1]),
                        None if start[0] is None else int(start[0]),
                        float(start[1]),
                        found.changes,
                        found.names,
                    )
                )
                block = block[alarm.row + 1 :]
        self.rows += len(order)
        return sorted(alarms, key=lambda alarm: alarm.row)

    def drifted(self) -> dict[Hashable, list[Hashable]]:
        names = [self.schema.fields[each].name for each in self.schema.positions]
        return {
            self.keys[key] if self.keys else None: list(dict.fromkeys(names[x] for x in found))
            for key, detector in self._detectors.items()
            if (found := detector.drifted_features())
        }

    def _block(self, rows: Rows, chosen: Any) -> Block:
        clock = [rows.times[chosen]] * self.schema.gives_clock
        return Block(np.column_stack([rows.values[chosen], *clock]))

    def _detector(self, key: int) -> Multiscale:
        if key not in self._detectors:
            interval = min(10**9, 10**6 * max(1, len(self.keys)))
            detector = self._detectors[key] = Multiscale(false_alarm_interval=interval)
            detector.start(Setting(self.schema.nominal, None, clock=self.schema.gives_clock))
            detector.learn(self._block(self.reference, self.reference.keys == key))
            self._seen[key] = np.zeros((0, 2))
        return self._detectors[key]
