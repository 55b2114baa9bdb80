"""The figures of `monitor` and of `detect --plot`, as Plotly's plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats, Ints
from moadrift.monitoring.periods import DAYS
from moadrift.monitoring.sample import NEAR_ROWS
from moadrift.report.figures import Figure, figure, plain

BLUE, PALE, RED, GREY = "#1f5f9e", "rgba(31,95,158,0.16)", "#c8322b", "#7a828a"
HEAT = [[0, "#f4f7fa"], [0.15, "#fdeccd"], [0.5, "#f4a259"], [1, "#a8201a"]]
STRETCHES, LEAST_FOR_SHARE, LEAST_FOR_MEDIAN, BRIEF = 100, 48, 12, 10
BARS, MOST_CATEGORIES, LONGEST_LABEL = 40, 8, 18
MARKS: dict[str, dict[str, Any]] = {
    "start": {"color": RED, "dash": "dot"},
    "alarm": {"color": RED},
    "end": {"color": GREY, "dash": "dot"},
}
A_MONDAY = "2001-01-01"
LAYOUT: dict[str, Any] = {
    "margin": {"t": 8, "b": 8, "l": 8, "r": 8},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    "font": {"size": 12},
}


def performance(
    title: str, lines: pd.DataFrame, every: Any, limit: float, is_share: bool
) -> Figure:
    """Draws the estimate with its band, beside the reference and the tolerance."""
    x, form = _places(lines.period), ".1%" if is_share else ",.4~r"
    line = {"x": x, "mode": "lines", "yhoverformat": form}
    worse = lines[lines.worse & ((lines.estimate < limit) == is_share)]
    data = [
        *_band(lines.period, lines.low.to_numpy(), lines.high.to_numpy(), "95% interval"),
        line
        | {"y": _short(lines.estimate), "name": "estimate", "mode": "lines+markers"}
        | {"line": {"color": BLUE}, "marker": {"size": 4}}
        | {"customdata": _short(lines[["low", "high", "labelled"]].to_numpy(float))}
        | {
            "hovertemplate": f"%{{y:{form}}} (%{{customdata[0]:{form}}} to"
            f" %{{customdata[1]:{form}}}), %{{customdata[2]:,}} labels"
        },
        {"x": _places(worse.period), "y": _short(worse.estimate), "name": "fallen"}
        | {"mode": "markers", "marker": {"color": RED, "size": 8}, "hoverinfo": "skip"},
        line
        | {"y": _short(lines.reference), "name": "reference", "line": {"color": GREY, "width": 1}},
        line
        | {"y": _short([limit] * len(x)), "name": "tolerance"}
        | {"line": {"color": RED, "width": 1, "dash": "dash"}},
    ]
    if lines.labelled.any():
        data.append(
            line
            | {"y": _short(lines.label_free), "name": "without labels"}
            | {"line": {"color": GREY, "width": 1.5, "dash": "dot"}}
        )
    yaxis = {"tickformat": ".1~%" if is_share else ",.4~r"}
    return _by_period(_over_time(title, data, 280, lines.period, yaxis=yaxis), lines.period, every)


def heat_map(title: str, lines: pd.DataFrame, every: Any, by: str, names: Sequence[Any]) -> Figure:
    """Draws the distance of each of `names` in each period, with a dot where it is drifted."""
    periods = pd.Series(lines.period.unique()).sort_values()
    lines = lines[lines[by].isin(names)]
    cells = pd.Index(names).get_indexer(lines[by]), pd.Index(periods).get_indexer(lines.period)
    values = np.full((3, len(names), len(periods)), np.nan)
    values[:, *cells] = lines[["shade", "missing", "unseen"]].to_numpy().T
    drifted = lines.drifted.to_numpy(bool)
    x = _places(periods)
    data = [
        {"type": "heatmap", "x": x, "z": np.round(values[0], 3).tolist(), "ygap": 1}
        | {"customdata": np.round(np.moveaxis(values[1:], 0, -1), 3).tolist()}
        | {"text": [[name] * len(x) for name in plain(names)], "hoverongaps": False}
        | {"zmin": 0, "zmax": 0.6, "colorscale": HEAT, "showscale": False}
        | {
            "hovertemplate": "%{text}<br>%{x}<br>distance %{z:.2f}<br>missing %{customdata[0]:.1%},"
            " unseen %{customdata[1]:.1%}<extra></extra>"
        },
        {"x": [x[i] for i in cells[1][drifted]], "y": cells[0][drifted].tolist()}
        | {"mode": "markers", "marker": {"color": "#222", "size": 4 if len(x) < 60 else 2}}
        | {"hoverinfo": "skip"},
    ]
    yaxis = _named_axis(names) | {"showgrid": False}
    drawn = _over_time(title, data, 50 + 19 * len(names), periods, yaxis=yaxis, showlegend=False)
    drawn["layout"]["hovermode"] = "closest"
    drawn["layout"]["xaxis"]["showgrid"] = False
    return _by_period(drawn, periods, every)


def _by_period(drawn: Figure, periods: pd.Series, every: str | int) -> Figure:
    """Puts each value in the middle of its period, and ends the axis where the periods end."""
    first, last = periods.iloc[0], periods.iloc[-1]
    ends = [first - every / 2, last + every / 2] if isinstance(every, int) else []
    if isinstance(every, str):
        ends = [first.tz_localize(None), last.tz_localize(None) + pd.DateOffset(**{f"{every}s": 1})]
        length = "M1" if every == "month" else DAYS[every] * 86_400_000
        for trace in drawn["data"]:
            trace |= {"xperiod": length, "xperiod0": A_MONDAY, "xperiodalignment": "middle"}
    drawn["layout"]["xaxis"]["range"] = _places(pd.Series(ends))
    return drawn


def timeline(
    title: str, places: pd.Series, values: Floats, is_share: bool, marks: dict[str, Any]
) -> Figure:
    """Draws a share, or a median with its band. It opens zoomed in on a brief drift."""
    cuts = _stretches(places, LEAST_FOR_SHARE if is_share else LEAST_FOR_MEDIAN, marks)
    middles = places.iloc[(cuts[:-1] + cuts[1:]) // 2]
    parts = pd.Series(values).groupby(np.repeat(np.arange(len(middles)), np.diff(cuts)))
    centre, form = (parts.mean(), ".1~%") if is_share else (parts.median(), ",.6~r")
    band = () if is_share else _band(middles, *(parts.quantile(x).to_numpy() for x in (0.1, 0.9)))
    line: dict[str, Any] = {
        "x": _places(middles),
        "y": _short(centre),
        "name": "share" if is_share else "median",
    }
    line |= {"mode": "lines", "line": {"color": BLUE, "width": 1.5}, "yhoverformat": form}
    at = dict(zip(marks, _places(pd.Series(list(marks.values())))))
    shapes = [
        {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
        | {"name": name, "showlegend": True}
        | {"line": MARKS[name] | {"width": 1.5}}
        for name, x in at.items()
    ]
    yaxis = {"tickformat": form} if is_share else {}
    drawn = _over_time(title, [*band, line], 230, places, shapes=shapes, yaxis=yaxis)
    if marks and len(places):
        start, end = min(marks.values()), marks.get("end", places.iloc[-1])
        near = places.iloc[max(0, places.searchsorted(start) - NEAR_ROWS // 2)]
        margin = max(end - start, start - near)
        if (end - start + margin) * BRIEF < places.iloc[-1] - places.iloc[0]:
            ends = [start - margin, min(end + margin, places.iloc[-1] + margin / 10)]
            drawn["layout"]["xaxis"]["range"] = _places(pd.Series(ends))
    return drawn


def _stretches(places: pd.Series, least: int, marks: dict[str, Any]) -> Ints:
    """Cuts ordered rows into even stretches, and into the shortest allowed around the marks."""
    if places.empty:
        return np.zeros(1, int)
    spread = (places - places.iloc[0]).to_numpy().astype(float)
    wanted = [spread.searchsorted(np.linspace(0, spread[-1], STRETCHES))]
    steps = least * np.arange(-(NEAR_ROWS // least), NEAR_ROWS // least + 1)
    wanted += [places.searchsorted(mark) + steps for mark in marks.values()]
    cuts = [0]
    for cut in np.unique(np.concatenate(wanted)):
        if cuts[-1] + least <= cut <= len(places) - least // 2:
            cuts.append(cut)
    return np.array([*cuts, len(places)])


def histograms(title: str, samples: dict[str, Floats]) -> Figure:
    """Draws the distributions of numbers. The end bars take in what lies beyond them."""
    present = {name: x[np.isfinite(x)] for name, x in samples.items()}
    ends = [np.quantile(x, [0.005, 0.995], method="nearest") for x in present.values() if len(x)]
    low, high = (np.min(ends), np.max(ends)) if ends else (0, 1)
    edges = np.linspace(low, high, BARS + 1)
    if low == high or not any((x % 1).any() for x in present.values()):
        step = max(1, np.ceil((high - low) / BARS))
        edges = np.arange(low - 0.5, high + step, step) if high < 1e15 else np.array([low, high])
    data = []
    for (name, values), colour in zip(present.items(), (GREY, RED)):
        counts = np.histogram(np.clip(values, low, high), edges)[0]
        shares = counts / max(1, len(samples[name]))
        data.append(
            {"type": "bar", "x": _short((edges[1:] + edges[:-1]) / 2, 9), "y": _short(shares)}
            | {"name": _with_gaps(name, samples[name]), "marker": {"color": colour}}
            | {"opacity": 0.6, "yhoverformat": ".1%"}
        )
    layout: dict[str, Any] = {
        "barmode": "overlay",
        "bargap": 0.05,
        "hovermode": "x unified",
        "showlegend": True,
    }
    return figure(title, data, 230, yaxis={"tickformat": ".1~%"}, **LAYOUT, **layout)


def category_bars(title: str, samples: dict[str, Floats], labels: Sequence[Any]) -> Figure:
    """Draws the shares of the categories that moved the most."""
    names = [*labels, "(missing)"]
    codes = [np.nan_to_num(x, nan=len(labels)).astype(int) for x in samples.values()]
    shares = np.array([np.bincount(x, minlength=len(names)) / max(1, len(x)) for x in codes])
    order = np.argsort(-np.ptp(shares, axis=0) - shares.max(axis=0) / 100, kind="stable")
    shown = order[shares.sum(axis=0)[order] > 0][:MOST_CATEGORIES]
    data = [
        {"type": "bar", "orientation": "h", "x": _short(own[shown]), "name": name}
        | {"marker": {"color": colour}, "opacity": 0.7, "hovertemplate": "%{text}: %{x:.1%}"}
        | {"text": plain(names[i] for i in shown), "textposition": "none"}
        for name, own, colour in zip(samples, shares, (GREY, RED))
    ]
    axes: dict[str, Any] = {
        "xaxis": {"tickformat": ".1~%"},
        "yaxis": _named_axis([names[i] for i in shown]),
    }
    return figure(title, data, 230, showlegend=True, **axes, **LAYOUT)


def _over_time(
    title: str, data: list[dict[str, Any]], height: int, places: pd.Series, **layout: Any
) -> Figure:
    rows = {"title": {"text": "row", "standoff": 4}, "hoverformat": ",d"}
    xaxis = {"type": "date"} if places.dtype.kind == "M" else rows
    layout = {"hovermode": "x unified", "showlegend": True, "xaxis": xaxis, **LAYOUT, **layout}
    layout["yaxis"] |= {"fixedrange": True}  # it follows a zoom in time
    return figure(title, data, height, **layout)


def _band(
    places: pd.Series, low: Floats, high: Floats, name: str = "10% to 90%"
) -> list[dict[str, Any]]:
    """Gives one outline for each run of known values, since a fill would bridge the gaps."""
    x, edges = _places(places), np.flatnonzero(np.diff(np.r_[False, ~np.isnan(low), False]))
    xs, ys = [], []
    for first, end in edges.reshape(-1, 2):
        xs += [*x[first:end], *x[first:end][::-1], None]
        ys += [*_short(low[first:end]), *_short(high[first:end])[::-1], None]
    outline = {"mode": "lines", "line": {"width": 1, "color": PALE}, "hoverinfo": "skip"}
    return [{"x": xs, "y": ys, "name": name, "fill": "toself", "fillcolor": PALE} | outline]


def _named_axis(names: Sequence[Any]) -> dict[str, Any]:
    """Names go on a numbered axis, so that none is read as a number or a date, or merged."""
    half = LONGEST_LABEL // 2
    texts = [
        x if len(x) <= LONGEST_LABEL else f"{x[: half - 1]}…{x[-half:]}" for x in map(str, names)
    ]
    ticks = {"tickvals": list(range(len(names))), "ticktext": plain(texts)}
    return ticks | {"range": [len(names) - 0.5, -0.5], "zeroline": False, "ticklabelstandoff": 4}


def _with_gaps(name: str, values: Floats) -> str:
    share = np.isnan(values).mean() if len(values) else 0
    return f"{name} ({share:.0%} missing)" if share >= 0.005 else name


def _places(places: pd.Series) -> list[Any]:
    """Plotly knows no time zones, so dates are given on the local clock."""
    if places.dtype.kind != "M":
        return places.tolist()
    return places.dt.tz_localize(None).astype(str).tolist()


def _short(values: Any, digits: int = 7) -> list[Any]:
    """Rounds to keep the page small."""
    rounded = np.vectorize(lambda x: float(f"{x:.{digits}g}"), otypes=[float])
    return rounded(np.asarray(values, float)).tolist()
