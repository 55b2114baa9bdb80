"""Makes the three tables of a report from a ledger and the alarms."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats, Ints
from moadrift.monitoring.harm import Performance, gravest
from moadrift.monitoring.histograms import Differences
from moadrift.monitoring.ledger import Ledger
from moadrift.performance.tally import LABELLED, ROWS

PERFORMANCE = "performance"
"""The kind of an alarm whose `column` is a metric."""
MOST_EMPTY_PERIODS = 1000
Line = dict[str, Any]


def with_empty_periods(ledger: Ledger) -> Ledger:
    """Adds lines for the gaps of a ledger with one key, unless a stray date has made them huge."""
    known = np.sort(ledger.periods)
    gaps = [np.arange(a + 1, b) for a, b in pairwise(known) if b - a <= MOST_EMPTY_PERIODS]
    empty = np.concatenate([known[:0], *gaps])
    ledger.lines(0 * empty, empty)
    return ledger


def lines_between(spans: Floats, start: float, end: float | None) -> tuple[int, int]:
    """Gives the range of a key's lines that hold rows from `start` to before `end`."""
    inside = (spans[:, 0, 1] >= start) & (spans[:, 0, 0] < (np.inf if end is None else end))
    found = np.flatnonzero(inside)
    return (int(found[0]), int(found[-1]) + 1) if len(found) else (0, 0)


def column_lines(
    found: Differences, drifted: np.ndarray, names: Sequence[Hashable], sizes: Sequence[int]
) -> dict[str, Any]:
    """An embedding gets one line, with the means over its numbers."""
    firsts = np.cumsum([0, *sizes[:-1]])
    means = {
        name: (np.add.reduceat(values, firsts, axis=1) / sizes).ravel()
        for name, values in found._asdict().items()
    }
    column = np.tile(pd.Series(names, dtype=object).to_numpy(), len(drifted))
    return {"column": column, **means, "drifted": drifted.ravel()}


def performance_lines(metrics: Mapping[str, Performance], tallies: Floats) -> dict[str, Any]:
    """Gives a line for each period and metric."""

    def of_each(name: str) -> Floats:
        values = [np.broadcast_to(getattr(x, name), len(tallies)) for x in metrics.values()]
        return np.ravel(values, "F")

    def counted(which: int) -> Ints:
        return tallies[:, which, 0].sum(axis=(1, 2)).astype(np.int64).repeat(len(metrics))

    return {
        "metric": np.tile(list(metrics), len(tallies)),
        **{name: of_each(name) for name in ("estimate", "low", "high")},
        "labelled": counted(LABELLED),
        "rows": counted(ROWS),
        "reference": of_each("before"),
        **{name: of_each(name) for name in ("label_free", "covered", "worse")},
    }


def fall_lines(key: Hashable, metrics: Mapping[str, Performance], spans: Floats) -> Iterator[Line]:
    """Gives the alarms on performance. `after` is the mean over the fall's periods."""
    for name, metric in metrics.items():
        for first, proof, end in metric.falls():
            (start, start_time), (row, time) = spans[first, :, 0], spans[proof, :, 1]
            end_row, end_time = spans[end, :, 0] if end < len(spans) else (None, np.nan)
            yield (
                {"key": key, "row": row, "time": time, "start": start, "start_time": start_time}
                | {"end": end_row, "end_time": end_time, "column": name, "kind": PERFORMANCE}
                | {"before": metric.before, "after": np.nanmean(metric.estimate[first:end])}
                | {"effect": "harmful"}
            )


def judge(drifts: Sequence[Line], metrics: Mapping[str, Performance], spans: Floats) -> None:
    """Gives one key's drifts their effects."""
    effects: dict[tuple[int, int], str | None] = {}
    for line in drifts:
        stretch = lines_between(spans, began(line), line["end"])
        if stretch not in effects:
            effects[stretch] = gravest([each.effect(*stretch) for each in metrics.values()])
        line["effect"] = effects[stretch]


def began(line: Line) -> int:
    return line["row"] if line["start"] is None else line["start"]
