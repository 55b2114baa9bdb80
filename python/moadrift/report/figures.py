"""Plotly figures, as plain data."""

from collections.abc import Iterable
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import qualitative

Figure = dict[str, Any]

MOST_METHODS = 12
MOST_MARKS = 300
MOST_HEAT_FEATURES = 60
BASELINE_COLOURS = {"never": "#999999", "periodic": "#333333", "sampled": "#666666"}
LOG = {"type": "log", "dtick": "D2", "tickformat": "~g"}
ROLES = {"r_predict": "predicting", "r_dd": "detecting", "r_handle": "refitting"}


def plain(texts: Iterable[Any]) -> list[str]:
    """Plotly reads some HTML in its labels."""
    return [escape(str(text), quote=False) for text in texts]


def figure(title: str, data: list[dict[str, Any]], height: int = 380, **layout: Any) -> Figure:
    for axis in ("xaxis", "yaxis"):
        layout[axis] = {"automargin": True} | layout.get(axis, {})
    return {
        "title": title,
        "data": data,
        "layout": {"height": height, "margin": {"t": 15}} | layout,
    }


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title}} | settings


def colours(methods: Iterable[str]) -> dict[str, str]:
    others = [method for method in dict.fromkeys(methods) if method not in BASELINE_COLOURS]
    return dict(zip(others, cycle(qualitative.Dark24))) | BASELINE_COLOURS


def shortlist(best: pd.DataFrame) -> list[str]:
    """The baselines, the frontier, and then the most accurate."""
    wanted = best.assign(baseline=best.method.isin(BASELINE_COLOURS))
    ordered = wanted.sort_values(["baseline", "frontier"], ascending=False, kind="stable")
    return [method for method in best.method if method in set(ordered.method[:MOST_METHODS])]


def frontier(best: pd.DataFrame, colour: dict[str, str]) -> Figure:
    listed = shortlist(best)
    traces = [
        {
            "x": [getattr(line, cost)],
            "y": [line.accuracy],
            "xaxis": on,
            "name": plain([line.method])[0],
            "legendgroup": str(line.Index),
            "showlegend": on == "x" and line.method in listed,
            "mode": "markers",
            "marker": {
                "size": 12 if line.frontier else 8,
                "color": colour[line.method],
                "symbol": "circle" if line.frontier else "circle-open",
            },
        }
        for line in best.itertuples()
        for cost, on in [("req_labels", "x"), ("r_sum", "x2")]
    ]
    return figure(
        "Accuracy against labels and time. Filled marks are on the frontier",
        traces,
        xaxis=axis("labels requested", domain=[0, 0.48], tickformat=".0%"),
        xaxis2=axis("R_sum, seconds", domain=[0.52, 1], **LOG),
        yaxis=axis("accuracy", tickformat=".1%"),
        hoverlabel={"namelength": -1},
    )


def over_time(runs: pd.DataFrame, colour: dict[str, str]) -> Figure:
    """`runs` has one cell for each method."""
    traces: list[dict[str, Any]] = []
    for run in runs.itertuples():
        name, step = plain([run.method])[0], max(1, run.rows // MOST_MARKS)
        marks = list({row // step: row for row in reversed(run.alarms)}.values())
        shared = {"name": name, "legendgroup": name}
        rows, accuracy = zip(*run.curve)
        line = {"color": colour[run.method], "width": 1.6}
        traces.append(shared | {"x": rows, "y": accuracy, "mode": "lines", "line": line})
        marker = {"symbol": "line-ns-open", "color": colour[run.method], "size": 9}
        rug = {"x": marks, "y": [name] * len(marks), "yaxis": "y2", "showlegend": False}
        traces.append(shared | rug | {"mode": "markers", "marker": marker})
    first = runs.iloc[0]
    changes = first.change_points if isinstance(first.change_points, list) else []
    style = {"line": {"color": "#777", "width": 1}, "fillcolor": "rgba(0,0,0,0.06)"}
    shapes = [
        {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x0": at, "x1": at + first.change_width}
        | style
        for at in changes[:MOST_MARKS]
    ]
    rug_height = 18 * max(2, sum(map(bool, runs.alarms)))
    share = rug_height / (rug_height + 300)
    return figure(
        f"Accuracy over time with seed {first.seed}. Alarms are below"
        + "; vertical lines are the true changes" * bool(changes),
        traces,
        380 + rug_height,
        shapes=shapes,
        xaxis=axis("row", anchor="y2", range=[0, first.rows]),
        yaxis=axis("accuracy", domain=[share + 0.04, 1], tickformat=".0%"),
        yaxis2={"domain": [0, share], "type": "category", "automargin": True, "dtick": 1},
    )


def time_split(lines: pd.DataFrame) -> Figure:
    names = plain(lines.method + " (" + lines.lang + ")")
    bars = [
        {"type": "bar", "orientation": "h", "name": role, "y": names, "x": lines[field].tolist()}
        for field, role in ROLES.items()
    ]
    layout = {"barmode": "stack", "xaxis": axis("seconds"), "yaxis": {"autorange": "reversed"}}
    return figure("Where the time went", bars, 130 + 22 * len(names), **layout)


def twins(lines: pd.DataFrame) -> Figure | None:
    costs = lines[lines.r_dd > 0].pivot(index="method", columns="lang", values="dd_us_per_row")
    if costs.shape[1] < 2 or (costs := costs.dropna()).empty:
        return None
    names = plain(costs.index)
    dots = [
        {
            "mode": "markers",
            "name": lang,
            "y": names,
            "x": costs[lang].tolist(),
            "marker": {"size": 11},
        }
        for lang in costs
    ]
    xaxis = axis("detector's µs per row", **LOG)
    return figure("Java against Python", dots, 130 + 26 * len(names), xaxis=xaxis)


def heat_map(title: str, run: Any) -> Figure:
    """Of a very wide stream, the features that vary most."""
    matrix = np.array(run.explanation)
    shown = np.sort(np.argsort(-matrix[:, 1:].std(axis=0), kind="stable")[:MOST_HEAT_FEATURES])
    ends = matrix[:, 0]
    batch = np.diff(ends).min() if len(ends) > 1 else 0
    heat = {
        "type": "heatmap",
        "x": (ends - batch / 2).tolist(),
        "y": plain(run.features[feature] for feature in shown),
        "z": matrix[:, 1 + shown].T.round(4).tolist(),
        "colorscale": "Viridis",
    }
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": "#ff4136"}}
    return figure(
        f"{title}: symmetrical uncertainty by feature and batch. Alarms are red",
        [heat],
        160 + 12 * len(shown),
        shapes=[line | {"x0": row, "x1": row} for row in run.alarms if row >= ends[0]][:MOST_MARKS],
        xaxis=axis("row"),
        yaxis={"type": "category", "autorange": "reversed"},
    )
