"""Our results beside the tables of Quon and Gaudiot (2023)."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import scipy

from moadrift.bench.grid_file import Part
from moadrift.report.figures import Figure, axis, figure, plain
from moadrift.report.section import Section

STREAMS = ["Agrawal", "LED", "RandTree_55", "RandTree_105", "SEA"]
SIGNALS = {
    "c2d2": (3.1, 3.6, 2.6, 1.8, 1.7),
    "cvm": (4.3, 8.1, 9.0, 9.0, 2.2),
    "energy": (9.0, 2.0, 2.4, 2.0, 4.3),
    "ks": (3.5, 3.6, 9.0, 9.0, 2.0),
    "mw": (5.4, 7.7, 9.0, 9.0, 2.2),
    "ttest": (6.0, 8.3, 9.0, 9.0, 2.2),
    "wasserstein": (3.0, 4.7, 8.5, 8.0, 0.2),
    "never": (0, 0, 0, 0, 0),
}
F1 = {
    "c2d2": (1.00, 0.65, 0.64, 0.63, 0.84),
    "cvm": (1.00, 0.66, 0.76, 0.67, 0.84),
    "energy": (1.00, 0.64, 0.65, 0.63, 0.84),
    "ks": (1.00, 0.65, 0.76, 0.67, 0.84),
    "mw": (1.00, 0.66, 0.76, 0.67, 0.83),
    "ttest": (1.00, 0.66, 0.76, 0.67, 0.83),
    "wasserstein": (1.00, 0.66, 0.76, 0.66, 0.83),
    "never": (1.00, 0.58, 0.58, 0.61, 0.83),
}
PAPER = ":preset=paper"
CONFIDENCE = 0.99
BATCH_ENDS = np.arange(1999, 10_000, 1000)
DRIFTS = [
    (2500, 1000), (1500, 1000), (2000, 1000), (3000, 4000), (3500, 500),
    (4500, 2000), (5000, 3000), (6000, 500), (6500, 1500), (7500, 4000),
]  # fmt: skip
"""Each seed's midpoint and width. They span the paper's ranges, and begin with its figures'."""
SEED_OF_FIGURE = {"Agrawal": 1, "LED": 1, "RandTree_55": 3, "RandTree_105": 2, "SEA": 1}
MOST_NAMED = 6


def with_drifts(part: Part) -> Iterator[Part]:
    """Yields a part for each seed, whose streams have that seed's drift."""
    for seed in part.seeds or []:
        midpoint, width = DRIFTS[(seed - 1) % len(DRIFTS)]
        own = part.model_copy(update={"seeds": [seed]}, deep=True)
        for stream in own.streams or []:
            stream.path = stream.path.format(seed=seed, midpoint=midpoint, width=width)
            stream.change_points, stream.change_width = [midpoint - width // 2], width
        yield own


def sections(cells: pd.DataFrame) -> list[Section]:
    runs = cells.drop_duplicates(["stream", "method", "seed"])
    signals, f1 = (
        pd.DataFrame(table, STREAMS).T.rename(lambda x: x if x == "never" else x + PAPER)
        for table in (SIGNALS, F1)
    )
    pgucr = f1 / (2 * f1.loc["never"] * (1 + 0.1 * signals))
    costs = cells[cells.r_dd > 0].pivot_table(
        ["rro", "dd_us_per_row"], "method", "lang", sort=False
    )
    costs.columns = [f"{'RRO' if name == 'rro' else 'µs/row'}, {lang}" for name, lang in costs]
    offline = runs[runs.method == "c2d2" + PAPER]
    drawn = offline[offline.seed == offline.stream.map(SEED_OF_FIGURE)]
    seven = runs[runs.method.str.endswith(PAPER)].dropna(subset="pgucr")
    return [
        Section(
            "Signals",
            "Means over seeds. Lines without preset=paper are our calibrated defaults. Only LED"
            " changes its features, so on the other streams each signal of a two-sample test is a"
            " false alarm.",
            _beside(runs, "detections", signals),
        ),
        _against_chance(runs[~runs.method.isin(["never", "periodic"])]),
        Section("F1", "Macro F1. never is the paper's ablation.", _beside(runs, "f1", f1)),
        Section(
            "PGUCR",
            "A detector that never signals scores 0.5, which is above every published mean. The"
            " published values are worked out from the paper's two tables.",
            _beside(runs, "pgucr", pgucr),
            [_mean_pgucr(seven, pgucr)],
        ),
        _significance(seven),
        Section(
            "What C2D2 sees",
            "After the paper's Figures 3 to 7, each with the drift that its caption names.",
            figures=[_uncertainties(run) for run in drawn.itertuples()],
        ),
        Section("Cost", "With a Hoeffding tree, in blocks.", costs.reset_index()),
    ]


def _beside(runs: pd.DataFrame, field: str, published: pd.DataFrame) -> pd.DataFrame:
    by_stream = runs.groupby(["method", "stream"], sort=False)[field]
    means, spreads = by_stream.mean().unstack(sort=False), by_stream.std().unstack(sort=False)
    table = pd.DataFrame({"mean": means.mean(axis=1)})
    table["published mean"] = published[means.columns].mean(axis=1)
    for stream in means:
        table[stream], table[f"{stream}_sd"] = means[stream], spreads[stream]
        table[f"published {stream}"] = published[stream]
    return table.reset_index()


def _against_chance(runs: pd.DataFrame) -> Section:
    lines = []
    for method, own in runs.groupby("method", sort=False):
        if all(np.isin(alarms, BATCH_ENDS).all() for alarms in own.alarms):
            chance = reduce(np.convolve, map(_hits_by_chance, own.itertuples()))
            signals = int(own.detections.sum())
            hits = signals - int(own.false_alarms.sum())
            lines.append((method, signals, hits, chance @ range(len(chance)), chance[hits:].sum()))
    return Section(
        "Signals against chance",
        "The control gives each run as many signals as it had, in batches drawn at random.",
        pd.DataFrame(lines, columns=["method", "signals", "at the drift", "by chance", "p"]),
        explained={
            "at the drift": "Signals from the drift's start until a batch after its end",
            "by chance": "The number of those that the control expects",
            "p": "The probability that the control has as many or more",
        },
    )


def _hits_by_chance(run: Any) -> np.ndarray:
    """Gives the probability of 0, 1, 2 and so on signals at the drift."""
    delays, signals = BATCH_ENDS - run.change_points[0], int(run.detections)
    near = np.count_nonzero((delays >= 0) & (delays <= run.tolerance))
    return scipy.stats.hypergeom.pmf(range(signals + 1), len(BATCH_ENDS), near, signals)


def _mean_pgucr(runs: pd.DataFrame, published: pd.DataFrame) -> Figure:
    means = runs.pivot_table("pgucr", "method", "stream", sort=False)
    streams, names = list(means.columns), means.index.str.removesuffix(PAPER).tolist()
    bars = [{"type": "bar", "name": x, "x": names, "y": means[x].tolist()} for x in streams]
    ticks = [
        {"x": names, "y": published.loc[means.index, x].tolist(), "name": "published"}
        | {"mode": "markers", "marker": {"color": "#111", "size": 5}, "showlegend": not i}
        for i, x in enumerate(streams)
    ]
    for traces in (bars, ticks):
        for stream, trace in zip(streams, traces):
            trace["offsetgroup"] = stream
    never = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5}
    return figure(
        "Mean PGUCR by detector and stream",
        bars + ticks,
        note="After the paper's Figure 1. The line is never signalling.",
        yaxis=axis("PGUCR"),
        shapes=[never | {"line": {"width": 1, "dash": "dot"}}],
        scattermode="group",
    )


def _uncertainties(run: Any) -> Figure:
    """Names the features that move most; the others are pale."""
    matrix = np.array(run.explanation)[:, 1:]
    pale = {"showlegend": False, "line": {"color": "#ccc", "width": 1}}
    lines = [
        {"y": matrix[:, feature].tolist(), "name": plain(run.features)[feature], "mode": "lines"}
        | ({"zorder": 1} if place < MOST_NAMED else pale)
        for place, feature in enumerate(np.argsort(-matrix.std(axis=0), kind="stable"))
    ]
    start = run.change_points[0] / 1000 - 0.5
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "fillcolor": "rgba(0,0,0,0.08)"}
    return figure(
        f"{run.stream}: symmetrical uncertainty by feature and batch",
        lines,
        note="The drift is shaded.",
        shapes=[band | {"x0": start, "x1": start + run.change_width / 1000, "line": {"width": 0}}],
        xaxis=axis("batch", dtick=1),
        yaxis=axis("symmetrical uncertainty"),
    )


def _significance(runs: pd.DataFrame) -> Section:
    samples = {str(name).removesuffix(PAPER): x for name, x in runs.groupby("method").pgucr}
    if len(samples) < 2 or min(map(len, samples.values())) < 2:
        return Section("ANOVA and Tukey's HSD", "Too few runs.")
    anova, tukey = scipy.stats.f_oneway(*samples.values()), scipy.stats.tukey_hsd(*samples.values())
    interval, names = tukey.confidence_interval(CONFIDENCE), list(samples)
    table = pd.DataFrame(
        [
            (
                f"{names[i]} − {names[j]}",
                *(x[i, j] for x in (tukey.statistic, *interval, tukey.pvalue)),
            )
            for i, j in combinations(range(len(names)), 2)
        ],
        columns=["pair", "difference", "low", "high", "p"],
    )
    differing = table.p < 1 - CONFIDENCE
    dots = {
        "mode": "markers",
        "y": table.pair.tolist(),
        "x": table.difference.tolist(),
        "error_x": {"array": (table.high - table.difference).tolist(), "color": "#888"},
        "marker": {"color": ["#d1342f" if differs else "#555" for differs in differing]},
    }
    return Section(
        "ANOVA and Tukey's HSD",
        f"On the PGUCR of the seven published detectors, F = {anova.statistic:.1f} and"
        f" p = {anova.pvalue:.2g}. At 99%, {differing.sum()} of {len(table)} pairs differ.",
        table,
        [
            figure(
                "Differences in PGUCR with 99% intervals",
                [dots],
                520,
                "After the paper's Figure 2. A pair in red differs by Tukey's HSD.",
                yaxis={"autorange": "reversed"},
            )
        ],
    )
