"""What the page shows of a watch's past: its drifts, and a sample of its rows."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats
from moadrift.monitoring import periods
from moadrift.monitoring.findings import Findings, located
from moadrift.monitoring.sample import Sample, is_gap
from moadrift.monitoring.tables import Line, began
from moadrift.monitoring.watch import DatedAlarm, Rows, Watch

MEASURES: dict[str, Callable[[Floats], Any]] = {
    "level": lambda values: values[~is_gap(values)].mean(),
    "spread": lambda values: values[~is_gap(values)].std(),
    "missing": lambda values: is_gap(values).mean(),
    "category": np.mean,
}
ENOUGH_ROWS = 30
ALARM_COLUMNS = {
    "key": object,
    "row": "int64",
    "time": float,
    "start": "Int64",
    "start_time": float,
    "end": "Int64",
    "column": object,
    "kind": object,
    "before": float,
    "after": float,
    "category": object,
    "end_time": float,
    "effect": object,
}


class History:
    def __init__(self, watch: Watch) -> None:
        self.watch, self.rows = watch, watch.rows
        self.alarms: list[DatedAlarm] = []
        self.sample, self.reference = Sample(watch.schema.width), None
        if (known := watch.reference) is not None:
            self.reference = Sample(watch.schema.width)
            self.reference.add(0, known.keys, known.times, known.values, [])
            self.reference.whole()

    def add(self, rows: Rows, alarms: Sequence[DatedAlarm]) -> None:
        self.sample.add(self.rows, rows.keys, rows.times, rows.values, [x.row for x in alarms])
        self.alarms += alarms
        self.rows += len(rows.values)

    def drifts(self) -> list[Line]:
        """Gives a line for each alarm and column. A return is no line: it ends earlier ones."""
        lines: list[Line] = []
        lasting: dict[tuple[Hashable, Hashable], list[Line]] = {}
        for alarm in self.alarms:
            shared = {x: getattr(alarm, x) for x in ALARM_COLUMNS if hasattr(alarm, x)}
            shared |= {"end": None, "end_time": np.nan}
            if not alarm.changes:
                lines += [shared | {"column": x, "kind": "change"} for x in alarm.names or [None]]
            for change in alarm.changes:
                if change.kind == "returned":
                    end = (
                        (alarm.start, alarm.start_time) if alarm.start else (alarm.row, alarm.time)
                    )
                    for line in lasting.pop((alarm.key, change.name), []):
                        line["end"], line["end_time"] = end
                else:
                    lines.append(shared | change._asdict() | {"column": change.name})
                    lasting.setdefault((alarm.key, change.name), []).append(lines[-1])
        self._measure(lines)
        return lines

    def _measure(self, lines: Sequence[Line]) -> None:
        """Takes each `after` from the whole drift, since an alarm has seen only its first rows."""
        sample, fields = self.sample.whole(), self.watch.schema.features
        of_key = pd.Series(sample.keys).groupby(sample.keys).indices
        codes = {key: code for code, key in enumerate(self.watch.keys)}
        following: dict[tuple[Hashable, Hashable], float] = {}
        for line in reversed(lines):
            pair, start = (line["key"], line["column"]), began(line)
            end = min(following.get(pair, np.inf), line["end"] or np.inf)
            following[pair] = start
            own = of_key[codes.get(line["key"], 0)]
            own = own[(sample.rows[own] >= start) & (sample.rows[own] < end)]
            if line["kind"] not in MEASURES or len(own) < ENOUGH_ROWS:
                continue
            column, labels = located(fields, line["column"])
            values = sample.values[own, column]
            if line["kind"] == "category" and labels:
                values = values == labels.index(line["category"])
            if line["kind"] == "missing" or not is_gap(values).all():
                line["after"] = float(MEASURES[line["kind"]](values))

    def findings(self, name: str, lines: Iterable[Line], **more: Any) -> Findings:
        watch = self.watch
        ordered = sorted(lines, key=lambda line: line["row"])
        alarms = pd.DataFrame(ordered, columns=list(ALARM_COLUMNS), dtype=object)
        alarms = alarms.astype(ALARM_COLUMNS)
        for each in ("time", "start_time", "end_time"):
            alarms[each] = periods.dates(alarms[each].to_numpy(), watch.zone)
        return Findings(
            name=name,
            rows=watch.rows,
            enough=watch.enough,
            follows_drifts=watch.follows_drifts,
            fields=watch.schema.features,
            keys=watch.keys,
            zone=watch.zone,
            alarms=alarms,
            drifted=watch.drifted(),
            sample=self.sample.whole(),
            reference=self.reference.whole() if self.reference else None,
            **more,
        )
