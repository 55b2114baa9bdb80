"""Writes docs/choosing.md from the results of `moadrift reproduce survey --out FOLDER`.

Usage: python benchmarks/choosing.py FOLDER [PAGE]
"""

import sys
from pathlib import Path

import jinja2
import pandas as pd
from moadrift.bench.folder import Folder
from moadrift.report.section import Section
from moadrift.report.tables import cell_table
from moadrift.studies.survey import answer, plan, report
from moadrift.studies.survey.tables import IN_FEATURES, Tables, tables

HERE = Path(__file__).parent


def markdown(table: pd.DataFrame) -> str:
    section = Section(
        "", table=table.rename(lambda x: f"`{x}`").rename_axis("Method").reset_index()
    )
    lines = [section.headings(), ["---"] * len(section.headings())]
    lines += [[text for text, _ in line] for line in section.lines()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def is_published(table: pd.DataFrame) -> pd.Index:
    return table.index.str.contains(plan.PUBLISHED)


def as_published(results: Tables, shown: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Gives one line for each published method, where the report has four."""
    found, changes = (x.filter(IN_FEATURES).sum(axis=1) for x in (results.found, results.changes))
    dependent = results.false_alarms.drop(columns="independent", errors="ignore")
    table = pd.DataFrame({
        "found": found.map("{:.0f}/".format) + changes.map("{:.0f}".format),
        "false alarms": results.elsewhere.round(),
        "autocorrelated": dependent.mean(axis=1).round(),
    })  # fmt: skip
    for title, column in (report.ON_REAL, "mean"), (report.COSTS, "Java µs/row"):
        if title in shown:
            table[column] = shown[title][column]
    table = table.rename(columns={"mean": "real streams"})
    return table[is_published(table)].rename(lambda spec: spec.removesuffix(plan.PUBLISHED))


def write(folder: Path, page: Path) -> None:
    if Folder(folder).plan()["study"] != "survey":
        sys.exit(f"{folder}: expected the results of `moadrift reproduce survey`")
    cells = cell_table(Folder(folder))
    if (cells.status == "not run").any():
        sys.exit(f"{folder}: the survey has not finished; run it again to resume")
    done, lost = cells[cells.status == "ok"], cells[cells.status != "ok"]
    results = tables(done)
    shown = report.shown(results)
    template = (HERE / "choosing.md.jinja").read_text("utf-8")
    text = jinja2.Template(template, trim_blocks=True, keep_trailing_newline=True).render(
        plan=plan,
        recommendation=answer.recommendation(results),
        losses=answer.losses(results),
        quiet=answer.QUIET,
        tables={title: markdown(x[~is_published(x)]) for title, x in shown.items()},
        published=markdown(as_published(results, shown)),
        seeds=done.seed.nunique(),
        hardware=done.hardware.iloc[0],
        jobs=int(done.jobs.max()),
        cells=len(done),
        lost=lost.groupby(["method", "status"]).size().to_dict(),
        missing=Folder(folder).plan()["missing"],
        disagreeing=list(done.method[done.twins_agree.eq(False)].unique()),
    )
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    write(*map(Path, [*sys.argv[1:], HERE.parent / "docs" / "choosing.md"][:2]))
