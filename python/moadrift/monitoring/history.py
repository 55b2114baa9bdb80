"""What the page shows of a watch's past: its drifts, and a sample of its rows."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from moadrift.monitoring import periods
from moadrift.monitoring.findings import Findings
from moadrift.monitoring.sample import Sample
from moadrift.monitoring.tables import Line
from moadrift.monitoring.watch import DatedAlarm, Rows, Watch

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
        return lines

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
            follows_drifts=True,
            fields=watch.schema.features,
            keys=watch.keys,
            zone=watch.zone,
            alarms=alarms,
            drifted=watch.drifted(),
            sample=self.sample.whole(),
            reference=self.reference and self.reference.whole(),
            **more,
        )
