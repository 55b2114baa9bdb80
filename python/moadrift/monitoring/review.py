"""Turns a monitor's sums into findings. Labels that came since the last time revise all periods."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moadrift.core.contract import Ints
from moadrift.monitoring import periods, tables
from moadrift.monitoring.findings import Findings
from moadrift.monitoring.harm import Performance, Standard
from moadrift.monitoring.ledger import Ledger, Sums
from moadrift.monitoring.monitor import Monitor
from moadrift.monitoring.tables import Line
from moadrift.monitoring.watch import LEAST_REFERENCE
from moadrift.performance.metrics import METRICS
from moadrift.performance.tally import LABELLED

PERFORMANCE_COLUMNS = (
    "key period metric estimate low high labelled rows reference label_free covered worse"
)


class Part(NamedTuple):
    """One key's share of the three tables."""

    columns: dict[str, Any]
    performance: dict[str, Any]
    falls: list[Line]


def review(monitor: Monitor, name: str, tolerance: float | None = None) -> Findings:
    log, keys, drifts = monitor.log, monitor.watch.keys, monitor.history.drifts()
    standard = Standard(log.positive if log else None, tolerance, max(1, len(keys)))
    monitor.note_drifted()
    drifts_of: dict[Hashable, list[Line]] = {key: [] for key in (None, *keys)}
    for line in drifts:
        drifts_of[line["key"]].append(line)

    [whole] = tables.with_empty_periods(monitor.ledger.merged()).by_key().values()
    [before] = monitor.before.merged().by_key().values()
    overall = _part(monitor, None, whole, before, drifts_of[None], standard._replace(keys=1))
    own = _own_references(monitor.before)
    parts = [
        _part(monitor, keys[code], sums, own.get(code, before), drifts_of[keys[code]], standard)
        for code, sums in (monitor.ledger.by_key() if keys else {}).items()
    ]
    columns = _table(monitor, [part.columns for part in parts or [overall]])
    overall_columns = _table(monitor, [overall.columns])
    if keys:
        any_key = columns.groupby(["period", "column"], sort=False).drifted.any()
        pairs = pd.MultiIndex.from_frame(overall_columns[["period", "column"]])
        overall_columns["drifted"] = any_key.reindex(pairs, fill_value=False).to_numpy()
    return monitor.history.findings(
        name,
        drifts + [line for part in (overall, *parts) for line in part.falls],
        every=monitor.every,
        metrics=log.metrics if log else (),
        standard=standard,
        positive=None if not log or log.positive is None else log.field.labels[log.positive],
        new_classes=log.field.labels[log.classes :] if log else (),
        calibrated=bool(before.tallies[:, LABELLED].any()),
        columns=columns,
        performance=_table(monitor, [part.performance for part in parts or [overall]]),
        overall_columns=overall_columns,
        overall_performance=_table(monitor, [overall.performance]),
    )


def _own_references(ledger: Ledger) -> dict[int, Sums]:
    return {key: sums for key, sums in ledger.by_key().items() if sums.rows[0] >= LEAST_REFERENCE}


def _part(
    monitor: Monitor,
    key: Hashable,
    sums: Sums,
    before: Sums,
    drifts: Sequence[Line],
    standard: Standard,
) -> Part:
    """Also gives the drifts their effects."""
    fields = monitor.watch.schema.features
    names, sizes = [each.name for each in fields], [each.size for each in fields]
    differences = monitor.histograms.compare(sums.counts, before.counts)
    columns = tables.column_lines(differences, _drifted(monitor, key, sums, drifts), names, sizes)
    metrics = {
        name: Performance(METRICS[name], sums.tallies, before.tallies[0], standard)
        for name in (monitor.log.metrics if monitor.log else ())
    }
    tables.judge(drifts, metrics, sums.spans)
    performance = tables.performance_lines(metrics, sums.tallies) if metrics else {}
    return Part(
        _keyed(key, sums.periods, len(names)) | columns | {"rows": sums.rows.repeat(len(names))},
        _keyed(key, sums.periods, len(metrics)) | performance,
        list(tables.fall_lines(key, metrics, sums.spans)),
    )


def _drifted(monitor: Monitor, key: Hashable, sums: Sums, drifts: Sequence[Line]) -> np.ndarray:
    """Flags the columns that were drifted at a period's end, or for a time within it."""
    places = {each.name: place for place, each in enumerate(monitor.watch.schema.features)}
    found = np.zeros((len(sums.periods), len(places)), bool)
    for line, period in enumerate(sums.periods.tolist()):
        found[line, [places[x] for x in monitor.drifted.get(period, {}).get(key, ())]] = True
    for drift in drifts:
        name = drift["column"]
        place = places[name if name in places else str(name).rpartition("[")[0]]
        end = drift["row"] + 1 if drift["end"] is None else drift["end"]
        found[slice(*tables.lines_between(sums.spans, tables.began(drift), end)), place] = True
    return found


def _keyed(key: Hashable, numbers: Ints, each: int) -> dict[str, Any]:
    return {"key": np.full(len(numbers) * each, key, object), "period": numbers.repeat(each)}


def _table(monitor: Monitor, parts: list[dict[str, Any]]) -> pd.DataFrame:
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    starts = periods.starts(monitor.every, joined["period"], monitor.watch.zone)
    table = pd.DataFrame(joined).assign(period=starts)
    return table if len(table) else table.reindex(columns=PERFORMANCE_COLUMNS.split())
