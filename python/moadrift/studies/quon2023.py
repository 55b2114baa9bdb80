"""Our results beside the tables of Quon and Gaudiot (2023)."""

from itertools import combinations

import pandas as pd
from scipy import stats

from moadrift.report.figures import Figure, axis, figure
from moadrift.report.plots import heat_map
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
    offline = runs[runs.method == "c2d2" + PAPER].drop_duplicates("stream")
    return [
        Section(
            "Signals",
            "Means over seeds. Lines without preset=paper are our calibrated defaults. Only LED"
            " changes its features, so on the other streams each signal of a two-sample test is a"
            " false alarm.",
            _beside(runs, "detections", signals),
        ),
        Section("F1", "Macro F1. never is the paper's ablation.", _beside(runs, "f1", f1)),
        Section(
            "PGUCR",
            "A detector that never signals scores 0.5, which is above every published mean. The"
            " published values are worked out from the paper's two tables.",
            _beside(runs, "pgucr", pgucr),
            [_boxes(runs)],
        ),
        _significance(runs[runs.method.str.endswith(PAPER)].dropna(subset="pgucr")),
        Section(
            "What C2D2 sees",
            "Its matrix on the first seed.",
            figures=[heat_map(run.stream, run) for run in offline.itertuples()],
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


def _boxes(runs: pd.DataFrame) -> Figure:
    boxes = [
        {"type": "box", "name": method, "y": values.tolist(), "boxmean": True}
        for method, values in runs.groupby("method", sort=False).pgucr
    ]
    never = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5}
    layout = {"yaxis": axis("PGUCR"), "shapes": [never], "showlegend": False}
    return figure("PGUCR of every run. The line is never signalling", boxes, 460, **layout)


def _significance(runs: pd.DataFrame) -> Section:
    samples = {str(name).removesuffix(PAPER): x for name, x in runs.groupby("method").pgucr}
    if len(samples) < 2 or min(map(len, samples.values())) < 2:
        return Section("ANOVA and Tukey's HSD", "Too few runs.")
    anova, tukey = stats.f_oneway(*samples.values()), stats.tukey_hsd(*samples.values())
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
                yaxis={"autorange": "reversed"},
            )
        ],
    )
