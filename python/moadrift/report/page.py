"""Writes results.csv, summary.csv and report.html."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs
from plotly.utils import PlotlyJSONEncoder

from moadrift.bench.folder import Folder
from moadrift.bench.metrics import METRICS, rare_classes, too_few_rows
from moadrift.errors import listed
from moadrift.files import replacing
from moadrift.report import comparing, figures
from moadrift.report.section import Section
from moadrift.report.tables import cell_table, summary_table, write_csv

MOST_HEAT_MAPS = 3
HEADINGS = {"group": "group", "method": "detector", "lang": "lang", "seeds": "seeds"} | {
    name: metric.heading for name, metric in METRICS.items() if metric.shown != "csv"
}


class Group(NamedTuple):
    name: str
    verdict: str
    figures: list[figures.Figure]


class Report(NamedTuple):
    groups: list[Group]
    cells: pd.DataFrame


def write_report(
    folder: Folder, study_sections: Callable[[str, pd.DataFrame], list[Section]] | None = None
) -> Report:
    plan, cells = folder.plan(), cell_table(folder)
    summary = summary_table(cells)
    write_csv(cells, folder.path / "results.csv")
    write_csv(summary, folder.path / "summary.csv")
    done = cells[cells.status == "ok"]
    colour = figures.colours(summary.method)
    by_group = dict(iter(done.groupby("group")))
    groups = [
        _group(str(name), lines, by_group[name], colour)
        for name, lines in summary.dropna(subset="accuracy").groupby("group", sort=False)
    ]
    leading = [Section("Ranks", *comparing.ranks(summary)[::-1])] if len(groups) > 1 else []
    if study_sections and groups:
        leading = study_sections(plan["study"], done) + leading
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    # Plotly's encoder writes undefined values as null.
    templates.policies["json.dumps_kwargs"] = {"cls": PlotlyJSONEncoder}
    page = templates.get_template("report.html.jinja").render(
        title=plan["title"],
        warnings=_warnings(plan, cells),
        groups=groups,
        leading=leading,
        closing=_closing(plan, cells, summary),
        plotly=get_plotlyjs(),
    )
    with replacing(folder.path / "report.html") as draft:
        draft.write_text(page, "utf-8")
    return Report(groups, cells)


def _group(name: str, lines: pd.DataFrame, cells: pd.DataFrame, colour: dict[str, str]) -> Group:
    best = comparing.best_twins(lines)
    shortlist = figures.shortlist(best)
    firsts = cells[cells.seed == cells.seed.min()].drop_duplicates("method")
    shown = lines[lines.method.isin(shortlist)]
    explained = [run for run in firsts.itertuples() if run.explanation][:MOST_HEAT_MAPS]
    runs = firsts[firsts.method.isin(shortlist)]
    drawn = [
        figures.frontier(best, colour),
        figures.over_time(runs, colour) if len(runs) else None,
        figures.time_split(shown),
        figures.twins(shown),
        *(figures.heat_map(run.method, run) for run in explained),
    ]
    first = cells.iloc[0]
    verdict = comparing.verdict(best, comparing.against_baselines(cells))
    verdict = too_few_rows(first) or f"{verdict} {rare_classes(first) or ''}".strip()
    return Group(name, verdict, [figure for figure in drawn if figure])


def _warnings(plan: dict[str, Any], cells: pd.DataFrame) -> list[str]:
    done = cells[cells.status == "ok"]
    said = [f"Not available: {name}. {why}" for name, why in plan["missing"].items()]
    if len(done) < len(cells):
        said.append(f"{len(cells) - len(done)} of {len(cells)} cells have no result; see the end.")
    if done.empty:
        return said
    flagged = {
        "The twins gave different results": done.method[done.twins_agree.eq(False)],
        "Simulated, with no real model": done.model[done.simulated.eq(True)],
        "Offline, with every label and the whole stream in advance": done.method[
            done.offline.eq(True)
        ],
        "With a model of its own, not the group's": done.method[done.own_model.eq(True)],
    }
    return said + [f"{what}: {listed(x.unique(), 6)}." for what, x in flagged.items() if len(x)]


def _closing(plan: dict[str, Any], cells: pd.DataFrame, summary: pd.DataFrame) -> list[Section]:
    names = HEADINGS | {f"{key}_sd": f"{heading}_sd" for key, heading in HEADINGS.items()}
    table = summary[[key for key in names if key in summary]].dropna(axis=1, how="all")
    method = (
        "Means over seeds, with their standard deviation; a dash is undefined. An alarm finds a"
        f" known change if it comes within {plan['tolerance']:,} rows of the change's end."
        f" PGUCR has an update cost of {plan['update_cost']}. Compare RRO only within a group."
        " Click a heading to sort."
    )
    sections = [Section("All results", method, table.rename(columns=names))]
    glossary = [
        {"column": metric.heading, "meaning": metric.meaning, "better": metric.better}
        for name, metric in METRICS.items()
        if name in table
    ]
    if glossary:
        sections.append(Section("Glossary", table=pd.DataFrame(glossary)))
    if len(lost := cells[cells.status != "ok"]):
        columns = ["group", "method", "lang", "seed", "status", "error"]
        sections.append(Section("Cells without a result", table=lost[columns]))
    if len(done := cells[cells.status == "ok"]):
        machines = {f"{x['cpu']}, {x['cores']} cores" for x in done.hardware}
        versions = {f"{name} {number}" for each in done.versions for name, number in each.items()}
        sections.append(
            Section(
                "Conditions",
                f"{listed(sorted(machines))}. {listed(sorted(versions))}. Up to"
                f" {done.jobs.max():.0f} at a time ran on a machine, where other processes kept"
                f" {done.other_cores_busy.mean():.1f} cores busy on average.",
            )
        )
    return sections
