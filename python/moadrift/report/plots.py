"""The figures of a grid's report."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from moadrift.bench.metrics import METRICS, SHARE
from moadrift.core.spec import parse_spec
from moadrift.detectors import C2D2
from moadrift.report.comparing import Ranking, is_baseline
from moadrift.report.figures import (
    Figure,
    axis,
    figure,
    named_rows,
    plain,
    scale_for,
    wrapped,
)

MOST_MARKS = 300
MOST_HEAT_FEATURES = 60
LEGEND_WIDTH = 40
ROLES = {"r_predict": "predicting", "r_dd": "detecting", "r_handle": "refitting"}
ROLE_COLOURS = ["#a9c6e3", "#1f5f9e", "#e8b878"]
NUMBER = re.compile(r"(?:(?<==)|(?<=-\w ))[-+]?\d*\.?\d+(?:e[-+]?\d+)?(?=$|[, )])")

Colours = dict[str, str]


def trade_offs(
    best: pd.DataFrame, metric: str, choice: str | None, colour: Colours
) -> list[Figure]:
    """Sets the metric against labels, and against time."""
    heading = METRICS[metric].heading
    yaxis = axis(heading, tickformat=".1~%" if METRICS[metric].form == SHARE else "~g")
    costs = {
        "labels": (best.req_labels, axis("labels requested", tickformat=".0%", nticks=6)),
        "time": (best.r_sum, axis("R_sum, seconds", **scale_for(best.r_sum))),
    }
    return [
        figure(
            f"{heading[0].upper()}{heading[1:]} against {name}",
            [
                {"x": [x], "y": [y], "mode": "markers", "name": wrapped(method, LEGEND_WIDTH)}
                | {"marker": _mark(method, choice) | {"color": colour[method]}}
                for method, x, y in zip(best.method, cost, best[metric])
            ],
            300,
            "The star is the recommended method, and squares are baselines.",
            xaxis=xaxis | {"zeroline": False},
            yaxis=yaxis,
            showlegend=True,
            hoverlabel={"namelength": -1},
        )
        for name, (cost, xaxis) in costs.items()
    ]


def _mark(method: str, choice: str | None) -> dict[str, Any]:
    if method == choice:
        return {"symbol": "star", "size": 16}
    return {"symbol": "square" if is_baseline(method) else "circle", "size": 10}


def over_time(runs: pd.DataFrame, metric: str, colour: Colours) -> Figure:
    """`runs` has one cell for each method, and their curves are of `metric`."""
    traces: list[dict[str, Any]] = []
    alarming = [run.method for run in runs.itertuples() if run.alarms]
    for run in runs.itertuples():
        shared = {"name": wrapped(run.method, LEGEND_WIDTH), "legendgroup": str(run.Index)}
        rows, scores = zip(*run.curve)
        dash = "dot" if is_baseline(run.method) else "solid"
        line = {"color": colour[run.method], "width": 1.6, "dash": dash}
        traces.append(shared | {"x": rows, "y": scores, "mode": "lines", "line": line})
        if run.alarms:
            step = max(1, run.rows // MOST_MARKS)
            marks = list({row // step: row for row in reversed(run.alarms)}.values())
            marker = {"symbol": "line-ns-open", "color": colour[run.method], "size": 10}
            rug = {"x": marks, "y": [alarming.index(run.method)] * len(marks), "yaxis": "y2"}
            traces.append(shared | rug | {"mode": "markers", "marker": marker, "showlegend": False})
    first, about = runs.iloc[0], METRICS[metric]
    changes = first.change_points if isinstance(first.change_points, list) else []
    style = {"line": {"color": "#777", "width": 1}, "fillcolor": "rgba(0,0,0,0.06)"}
    shapes = [
        {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x0": at, "x1": at + first.change_width}
        | style
        for at in changes[:MOST_MARKS]
    ]
    names, height = named_rows(alarming)
    share = height / (height + 260)
    form = ".0%" if about.form == SHARE else "~g"
    return figure(
        f"{about.heading[0].upper()}{about.heading[1:]} over time",
        traces,
        340 + height,
        f"Seed {first.seed}."
        + " The ticks below are alarms." * bool(alarming)
        + " Vertical lines are the true changes." * bool(changes),
        shapes=shapes,
        xaxis=axis("row", anchor="y2" if alarming else "y", range=[0, first.rows]),
        yaxis=axis(about.heading, domain=[share + 0.04, 1], tickformat=form),
        yaxis2=names | {"domain": [0, share]},
    )


def threshold_curves(methods: list[str]) -> dict[str, list[tuple[float, str]]]:
    """Gathers the methods that differ in one number alone, in the order of that number."""
    readings = {
        method: [
            (f"{method[: found.start()]}…{method[found.end() :]}", float(found[0]))
            for found in NUMBER.finditer(method)
        ]
        for method in methods
    }
    sizes = Counter(name for each in readings.values() for name, _ in each)
    curves: dict[str, list[tuple[float, str]]] = {}
    for method, each in readings.items():
        shared = [reading for reading in each if sizes[reading[0]] > 1]
        name, value = max(shared, key=lambda reading: sizes[reading[0]], default=(method, 0.0))
        curves.setdefault(name, []).append((value, method))
    return {name: sorted(points) for name, points in curves.items()}


def delay_curves(best: pd.DataFrame, colour: Colours) -> Figure | None:
    lines = best.dropna(subset=["delay", "false_alarms_per_100k"]).set_index("method")
    if lines.empty:
        return None
    traces = []
    for name, points in threshold_curves(list(lines.index)).items():
        own = lines.loc[[method for _, method in points]]
        symbols = np.where(own.recall < 1, "circle-open", "circle").tolist()
        traces.append(
            {"x": own.false_alarms_per_100k.tolist(), "y": own.delay.tolist()}
            | {"name": wrapped(name, LEGEND_WIDTH), "mode": "lines+markers"}
            | {"marker": {"symbol": symbols, "size": 9}, "line": {"color": colour[own.index[0]]}}
            | {"text": plain(f"{x}: {found:.0%} found" for x, found in own.recall.items())}
        )
    return figure(
        "Delay against false alarms",
        traces,
        note="Lower left is better. A line joins settings that differ in one number. A hollow mark"
        " missed some changes, and its delay counts only those that it found.",
        xaxis=axis("false alarms in 100,000 rows", **scale_for(lines.false_alarms_per_100k)),
        yaxis=axis("delay, rows", **scale_for(lines.delay)),
        showlegend=True,
    )


def critical_difference(ranked: Ranking) -> Figure:
    """Draws Demšar's diagram, with every name on the left."""
    ranks, cliques = ranked.table["rank"].tolist(), ranked.cliques()
    names, height = named_rows(ranked.table.index)
    step = 8 * len(ranks) / height  # eight pixels, in rows
    top, left = -0.5 - step * (len(cliques) + 1), 1 - 0.04 * len(ranks)
    thin = {"mode": "lines", "line": {"color": "#555", "width": 1}, "hoverinfo": "x"}
    thick = {"mode": "lines+markers", "line": {"color": "#111", "width": 4}, "hoverinfo": "skip"}
    elbows = [thin | {"x": [left, x, x], "y": [row, row, top]} for row, x in enumerate(ranks)]
    bars = [
        thick | {"x": ends, "y": [top + step * i] * 2, "marker": {"size": 5}}
        for i, ends in enumerate(cliques, 1)
    ]
    ticks = {"tick0": 1, "dtick": 1 + len(ranks) // 10, "ticks": "outside", "showline": True}
    return figure(
        "Critical-difference diagram",
        elbows + bars,
        70 + height + 8 * len(cliques),
        "A thick bar joins methods that Nemenyi's test cannot tell apart at 5%: over these"
        f" {ranked.groups} streams and models, mean ranks must differ by"
        f" {ranked.critical_difference:.2f}.",
        xaxis=axis("mean rank", side="top", range=[left, len(ranks) + 0.1], showgrid=False) | ticks,
        yaxis=names | {"range": [len(ranks) - 0.5, top], "showgrid": False},
        showlegend=False,
    )


def time_split(lines: pd.DataFrame) -> Figure:
    labels = (lines.method + " (" + lines.lang + ")").tolist()
    names, height = named_rows(labels)
    bars = [
        {"type": "bar", "orientation": "h", "name": role, "x": lines[field].tolist()}
        | {"marker": {"color": colour}, "hoverinfo": "x+name"}
        for (field, role), colour in zip(ROLES.items(), ROLE_COLOURS)
    ]
    layout: dict[str, Any] = {"xaxis": axis("seconds", nticks=5), "yaxis": names}
    drawn = figure("Where the time went", bars, 90 + height, barmode="stack", **layout)
    drawn["layout"]["legend"] = drawn["layout"]["legend"] | {"traceorder": "normal"}
    return drawn


def heat_map(title: str, run: Any) -> Figure:
    """Draws C2D2's matrix. Of a very wide stream, it shows the features that vary most."""
    matrix = np.array(run.explanation)
    shown = np.sort(np.argsort(-matrix[:, 1:].std(axis=0), kind="stable")[:MOST_HEAT_FEATURES])
    ends = matrix[:, 0] + 1
    batch = float(parse_spec(run.detector)[1].get("batch", C2D2().batch))
    heat = {
        "type": "heatmap",
        "x": [max(0, ends[0] - batch), *ends],  # the edges of the cells
        "z": matrix[:, 1 + shown].T.round(4).tolist(),
        "colorscale": "Viridis",
        "colorbar": {"thickness": 12, "nticks": 4},
    }
    names, height = named_rows(run.features[feature] for feature in shown)
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": "#ff4136"}}
    marks = [row for row in run.alarms if row >= ends[0] - 1][:MOST_MARKS]
    return figure(
        f"{title}: symmetrical uncertainty by feature and batch",
        [heat],
        80 + height,
        "Alarms are red." * bool(marks),
        shapes=[line | {"x0": row, "x1": row} for row in marks],
        xaxis=axis("row", nticks=6),
        yaxis=names,
    )
