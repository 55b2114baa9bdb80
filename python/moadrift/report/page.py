"""Gathers a folder's report, and writes results.csv, summary.csv and report.html."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moadrift.bench.folder import Folder
from moadrift.errors import listed
from moadrift.files import replacing
from moadrift.report.answer import overall
from moadrift.report.comparing import Ranking, judged_by, ranking
from moadrift.report.figures import colours, pieces
from moadrift.report.group import EXPLAINED, Group, group_report
from moadrift.report.offline import render
from moadrift.report.plots import critical_difference
from moadrift.report.section import Section
from moadrift.report.tables import cell_table, summary_table, write_csv


class Report(NamedTuple):
    title: str
    overall: list[str]
    warnings: list[str]
    leading: list[Section]
    """A study's own sections, and those on all the groups together."""
    groups: list[Group]
    closing: list[Section]
    cells: pd.DataFrame


def write_report(
    folder: Folder, study_sections: Callable[[str, pd.DataFrame], list[Section]] | None = None
) -> Report:
    plan, cells = folder.plan(), cell_table(folder)
    summary = summary_table(cells)
    write_csv(cells, folder.path / "results.csv")
    write_csv(summary, folder.path / "summary.csv")
    done, colour = cells[cells.status == "ok"], colours(summary.method)
    groups = [
        group_report(str(name), summary[summary.group == name], own, colour)
        for name, own in done.groupby("group", sort=False)
        if own[judged_by(own)].notna().any()
    ]
    leading = study_sections(plan["study"], done) if study_sections and groups else []
    ranked = ranking(pd.DataFrame([group.merits for group in groups]).reset_index(drop=True))
    if len(groups) > 1:
        answers = {"stream and model": [x.name for x in groups]}
        answers["answer"] = [" ".join(x.answer[:2]) for x in groups]
        leading.append(Section("Each stream and model", table=pd.DataFrame(answers)))
    if ranked:
        leading.append(_ranks(ranked))
    said = [x for part in leading for x in part.answer] or (overall(ranked) if ranked else [])
    report = Report(
        plan["title"], said, _warnings(plan, cells), leading, groups, _closing(plan, cells), cells
    )
    with replacing(folder.path / "report.html") as draft:
        page = render(__package__, "report.html.jinja", pieces=pieces, **report._asdict())
        draft.write_text(page, "utf-8")
    return report


def _ranks(ranked: Ranking) -> Section:
    table = ranked.table.rename(columns={"rank": "mean rank"}).rename_axis("method").reset_index()
    explained = EXPLAINED | {
        "mean rank": "1 is the best. Each stream and model counts once",
        "wins": f"The streams and models on which it beat {ranked.rival}, the best baseline",
        "p": "Of those gains, by Wilcoxon's test with Holm's correction. It needs at least six"
        " streams and models to fall below 0.05",
    }
    text = f"Over the {ranked.groups} streams and models on which all these methods finished."
    if not np.isnan(ranked.friedman):
        text += f" Friedman's test of any difference gives p = {ranked.friedman:.3g}."
    return Section("Ranks", text, table, [critical_difference(ranked)], explained)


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


def _closing(plan: dict[str, Any], cells: pd.DataFrame) -> list[Section]:
    sections = []
    if len(lost := cells[cells.status != "ok"]):
        columns = ["method", "group", "lang", "seed", "status", "error"]
        sections.append(Section("Cells without a result", table=lost[columns]))
    if len(done := cells[cells.status == "ok"]):
        machines = {f"{x['cpu']}, {x['cores']} cores" for x in done.hardware}
        versions = {f"{name} {number}" for each in done.versions for name, number in each.items()}
        text = (
            f"{listed(sorted(machines))}. {listed(sorted(versions))}. Up to"
            f" {done.jobs.max():.0f} at a time ran on a machine, where other processes kept"
            f" {done.other_cores_busy.mean():.1f} cores busy on average. PGUCR has an update cost"
            f" of {plan['update_cost']}. Compare RRO only on one stream and model."
        )
        sections.append(Section("Conditions", text))
    return sections
