"""Lays the findings out as one page that needs no network."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moadrift.core.alarm_text import SHARES
from moadrift.core.contract import Floats
from moadrift.errors import listed
from moadrift.monitoring import periods
from moadrift.monitoring.findings import Findings, located
from moadrift.monitoring.harm import gravest
from moadrift.monitoring.page import figures
from moadrift.monitoring.page.answer import answer, counted, sentence, state, when
from moadrift.monitoring.sample import Sampled, is_gap
from moadrift.monitoring.tables import PERFORMANCE
from moadrift.monitoring.watch import LEAST_REFERENCE
from moadrift.performance.metrics import METRICS
from moadrift.report.figures import Figure
from moadrift.report.offline import render

MOST_MAP_LINES, MOST_VIEWS, MOST_ALARMS, MOST_DRAWN, MOST_OTHERS = 30, 20, 100, 4, 8
LEAST_SHADED_ROWS = 20
EFFECTS = (
    "A drift is harmful if performance fell beyond the tolerance while it lasted, and harmless if"
    " labels show that it did not. It is unverified if only the model's outputs say so."
)


class View(NamedTuple):
    """One key, or all together."""

    name: str
    performance: list[Figure]
    maps: list[Figure]


class Panel(NamedTuple):
    when: str
    text: str
    figures: list[Figure]
    effect: str | None = None
    note: str = ""
    open: bool = False


def page(found: Findings) -> str:
    metric = found.alarms.column.where(found.alarms.kind == PERFORMANCE)
    alarms = found.alarms.groupby(["row", "key", metric], sort=False, dropna=False).ngroup()
    latest = [found.alarms[alarms == each] for each in alarms.unique()[::-1][:MOST_ALARMS]]
    about = ["The latest come first.", EFFECTS * bool(found.metrics)]
    if alarms.nunique() > MOST_ALARMS:
        about[0] = f"These are the latest {MOST_ALARMS} of {alarms.nunique():,}."
    return render(
        __package__,
        "page.html.jinja",
        title=f"Drift in {found.name}",
        scope=_scope(found),
        state=state(found),
        answer=answer(found),
        views=[] if found.columns.empty else _views(found),
        alarms=_opened([_alarm(found, lines) for lines in latest]),
        about_alarms=" ".join(about),
        others=_others(found),
        heat=figures.HEAT,
    )


def _scope(found: Findings) -> str:
    text = f"{counted(found.rows, 'row')} of {counted(len(found.fields), 'column')}"
    times = periods.dates(found.sample.times, found.zone).dropna()
    if len(times):
        text += f", from {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d}"
        text += f" ({found.zone})" if found.zone else ""
    if found.every:
        text += (
            f", by {found.every}" if found.every in periods.DAYS else f", by {found.every:,} rows"
        )
    return f"{text}."


def _views(found: Findings) -> list[View]:
    views = [_view(found, "all keys", found.overall_columns, found.overall_performance)]
    if found.keys:
        by_key = _shaded(found.columns).groupby(["key", "period"], sort=False, dropna=False)
        lines = by_key[["shade", "missing", "unseen", "drifted"]].max().reset_index()
        keys = _ranked(lines, "key", found.alarms.key[found.alarms.kind == PERFORMANCE].dropna())
        title = _shown("Each key's most distant column", lines.key.nunique(dropna=False), "keys")
        views[0].maps.append(figures.heat_map(title, lines, found.every, "key", keys))
        for key in keys[:MOST_VIEWS]:
            own = (each[each.key == key] for each in (found.columns, found.performance))
            views.append(_view(found, str(key), *own))
    return views


def _view(found: Findings, name: str, columns: pd.DataFrame, performance: pd.DataFrame) -> View:
    drawn = []
    for metric in found.metrics:
        lines, heading = performance[performance.metric == metric], found.heading(metric)
        assert found.standard
        limit = found.standard.limit(METRICS[metric], lines.reference.to_numpy())[0]
        title = heading[0].upper() + heading[1:]
        is_share = not METRICS[metric].is_error
        drawn.append(figures.performance(title, lines, found.every, limit, is_share))
    drifts = found.alarms[found.alarms.kind != PERFORMANCE]
    lines = _shaded(columns)
    names = _ranked(lines, "column", drifts.drop_duplicates("row").column)
    title = f"Columns by {found.period_name}" + f", for {name}" * bool(found.keys)
    title = _shown(title, len(found.fields), "columns")
    return View(name, drawn, [figures.heat_map(title, lines, found.every, "column", names)])


def _shaded(lines: pd.DataFrame) -> pd.DataFrame:
    """A handful of rows, which is far from anything, gets no shade; a lost column the most."""
    shade = lines.distance.fillna(lines.missing.where(lines.drifted))
    return lines.assign(shade=shade.where((lines.rows >= LEAST_SHADED_ROWS) | lines.drifted))


def _ranked(lines: pd.DataFrame, by: str, alarmed: pd.Series) -> list[Any]:
    """Chooses a map's lines: the latest that were alarmed, and the most distant while drifted."""
    sizes = pd.DataFrame({"drifted": lines.shade * lines.drifted, "any": lines.shade})
    sums = sizes.groupby(lines[by], sort=False, dropna=False).sum()
    ranked = sums.sort_values(["drifted", "any"], ascending=False).index
    latest = [x for x in alarmed.unique()[-MOST_MAP_LINES // 3 :] if x in ranked]
    chosen = list(dict.fromkeys([*latest, *ranked]))[:MOST_MAP_LINES]
    return ranked[ranked.isin(chosen)].tolist()


def _shown(title: str, count: int, noun: str) -> str:
    cut = f": the {MOST_MAP_LINES} of {count:,} {noun} that moved the most"
    return title + cut * (count > MOST_MAP_LINES)


def _opened(panels: list[Panel]) -> list[Panel]:
    drawn = [each for each in panels if each.figures]
    first = max(drawn, key=lambda each: each.effect == "harmful", default=None)
    return [each._replace(open=each is first) for each in panels]


def _alarm(found: Findings, lines: pd.DataFrame) -> Panel:
    first = lines.iloc[0]
    panel = Panel(
        when(first.time, first.row), sentence(lines), [], gravest([*lines.effect.dropna()])
    )
    if first.kind == PERFORMANCE:
        return panel._replace(note="Its figure is under Performance; the value is the fall's mean.")
    shown: Any = lines[:MOST_DRAWN].itertuples()
    if lines.column.isna().all():  # the detector names no columns
        shown = (first.copy().fillna({"column": x.name}) for x in found.fields[:MOST_DRAWN])
    for line in shown:
        panel.figures.extend(_column_figures(found, line.column, line))
    rest = lines.column[MOST_DRAWN:]
    return panel._replace(note=f"Not drawn: {listed(rest, 8)}." if len(rest) else "")


def _others(found: Findings) -> list[Panel]:
    """Gives the columns that differ now with no alarm of their own, or else the first few."""
    named = set(found.alarms.column[found.alarms.kind != PERFORMANCE])
    names = [x for own in found.drifted.values() for x in own if x not in named]
    text = "differs now, though no alarm named it" if names else ""
    names = list(dict.fromkeys(names if names or named else (x.name for x in found.fields)))
    panels = [Panel(str(x), text, _column_figures(found, x)) for x in names[:MOST_OTHERS]]
    return panels if named else _opened(panels)


def _column_figures(found: Findings, name: Hashable, alarm: Any = None) -> list[Figure]:
    """Draws a column through time, and its distribution before and after."""
    column, labels = located(found.fields, name)
    sample, reference = found.sample, found.reference
    if alarm is not None and found.keys:
        sample = _of_key(sample, found.keys.index(alarm.key))
        if (
            reference
            and len((own := _of_key(reference, found.keys.index(alarm.key))).rows)
            >= LEAST_REFERENCE
        ):
            reference = own
    values = _values(sample, column)
    start = len(values) and sample.rows[len(values) // 2] * (reference is None)
    end, marks = np.inf, {}
    dated = not np.isnan(sample.times).all()
    if alarm is not None:
        start = alarm.row if pd.isna(alarm.start) else alarm.start
        end = np.inf if pd.isna(alarm.end) else alarm.end
        places = (
            (alarm.start_time, alarm.time, alarm.end_time)
            if dated
            else (alarm.start, alarm.row, alarm.end)
        )
        marks = {mark: x for mark, x in zip(("start", "alarm", "end"), places) if not pd.isna(x)}
    before = _values(reference, column) if reference else values[sample.rows < start]
    after = values[(sample.rows >= start) & (sample.rows < end)]
    names = ("before", "after") if alarm is not None else ("first half", "second half")
    if reference:
        names = ("reference", "after" if alarm is not None else "production")
    samples, title = dict(zip(names, (before, after))), f"{name}: {' and '.join(names)}"

    what, series, is_share = _series(values, before, after, labels, alarm)
    order = np.argsort(sample.times)[: (~np.isnan(sample.times)).sum()] if dated else slice(None)
    x = pd.Series(periods.dates(sample.times, found.zone) if dated else sample.rows).iloc[order]
    return [
        figures.timeline(f"{name}{what}", x, series[order], is_share, marks),
        figures.histograms(title, samples)
        if labels is None
        else figures.category_bars(title, samples, labels),
    ]


def _series(
    values: Floats, before: Floats, after: Floats, labels: Sequence[Any] | None, alarm: Any
) -> tuple[str, np.ndarray, bool]:
    """Chooses what shows the change through time: its name, its values, and if it is a share."""
    kind = None if alarm is None else alarm.kind
    if kind == "missing" or np.isnan(after).all():
        return ": share missing", np.isnan(values) * 1.0, True
    if labels is None:
        return "", values, False
    if kind == "new_category":
        return ": share of new categories", (~np.isin(values, before) & (values >= 0)) * 1.0, True
    if kind in SHARES and alarm.category in labels:
        code = labels.index(alarm.category)
    else:
        counts = [
            np.bincount(x[x >= 0].astype(int), minlength=len(labels)) for x in (before, after)
        ]
        code = int(np.ptp([x / max(1, x.sum()) for x in counts], axis=0).argmax())
    return f": share of '{labels[code]}'", (values == code) * 1.0, True


def _values(sample: Sampled, column: int) -> Floats:
    return np.where(is_gap(sample.values[:, column]), np.nan, sample.values[:, column])


def _of_key(sample: Sampled, code: int) -> Sampled:
    return sample.of(sample.keys == code)
