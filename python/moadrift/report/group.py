"""The report's part on one stream and model."""

from dataclasses import fields
from typing import NamedTuple

import pandas as pd

from moadrift.bench.metrics import METRICS, SHARE, Cost, Quality, Scores
from moadrift.report import plots
from moadrift.report.answer import Answer, answer
from moadrift.report.comparing import best_twins, is_baseline, judged_by
from moadrift.report.figures import Figure
from moadrift.report.section import Section

MOST_DRAWN, MOST_HEAT_MAPS = 12, 3
BESIDE_NEVER = ["pgucr", "lift_per_drift"]
EXPLAINED = {
    "method": "The detector or baseline, with any handling that is not its own",
    "lang": "The twin that ran",
    "seeds": "The runs that were averaged; ± is their standard deviation, and a dash is undefined",
}


class Group(NamedTuple):
    name: str
    answer: list[str]
    merits: pd.Series
    """Each method's score, with higher better."""
    trade_offs: list[Figure]
    sections: list[Section]
    """The first is the main table."""


def group_report(
    name: str, lines: pd.DataFrame, cells: pd.DataFrame, colour: dict[str, str]
) -> Group:
    """`lines` are the means over seeds of `cells`."""
    metric = judged_by(cells)
    best = best_twins(lines, metric)
    found = answer(best, cells, metric)
    ahead = best.method.map(is_baseline) | (best.method == found.choice)
    drawn = [*best.method[ahead], *best.method[~ahead]][:MOST_DRAWN]
    firsts = cells[cells.seed == cells.seed.min()].drop_duplicates("method")
    runs = firsts[firsts.method.isin(drawn) & firsts.curve.map(bool)]
    curve = "accuracy" if cells.accuracy.notna().any() else "mae"
    explained = [run for run in firsts.itertuples() if run.explanation][:MOST_HEAT_MAPS]
    quality = [metric, *(x for x in _names(Quality) if x != "detections")]
    alarms = ["detections", *(x for x in _names(Scores) if x not in BESIDE_NEVER), *BESIDE_NEVER]
    delays = plots.delay_curves(best, colour)
    tolerance = cells.tolerance.max()
    sections = [
        _main_table(best, metric, found),
        Section(
            "The model's predictions",
            table=_table(best, ["method"], quality),
            figures=[plots.over_time(runs, curve, colour)] if len(runs) else [],
            explained=EXPLAINED,
        ),
        Section(
            "The detector's alarms",
            "The true changes are not known, so alarms are only counted."
            if pd.isna(tolerance)
            else f"An alarm finds a true change if it comes within {tolerance:,.0f} rows.",
            _table(best, ["method"], alarms),
            [*filter(None, [delays]), *(plots.heat_map(run.method, run) for run in explained)],
            EXPLAINED,
        ),
        Section(
            "Time and memory",
            table=_table(lines, ["method", "lang"], _names(Cost)),
            figures=[plots.time_split(lines[lines.method.isin(drawn)])],
            explained=EXPLAINED,
        ),
    ]
    trade_offs = plots.trade_offs(best[best.method.isin(drawn)], metric, found.choice, colour)
    return Group(name, found.sentences, best.set_index("method").merit, trade_offs, sections)


def _main_table(best: pd.DataFrame, metric: str, found: Answer) -> Section:
    table = _table(best, ["method", "seeds"], [metric, "req_labels", "detections", "r_sum"])
    explained = dict(EXPLAINED)
    if found.gains is not None and len(found.gains):
        share = METRICS[metric].form == SHARE
        gains = best.method.map(found.gains.gain)
        table.insert(3, "gain", (100 * gains).round(1) if share else gains)
        table.insert(4, "p", best.method.map(found.gains.p))
        explained["gain"] = f"Over {found.rival}, the best baseline" + ", in points" * share
        explained["p"] = "Of the gain, by a t-test paired by seed, with Holm's correction"
    return Section("Results", table=table.dropna(axis=1, how="all"), explained=explained)


def _names(kind: type) -> list[str]:
    return [each.name for each in fields(kind) if METRICS[each.name].shown != "csv"]


def _table(lines: pd.DataFrame, keys: list[str], metrics: list[str]) -> pd.DataFrame:
    headings = {
        name + suffix: METRICS[name].heading + suffix for suffix in ("", "_sd") for name in metrics
    }
    return lines[[*keys, *headings]].rename(columns=headings).dropna(axis=1, how="all")
