"""`moadrift bench`, `reproduce` and `report`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from moadrift.cli import options

if TYPE_CHECKING:
    from moadrift.bench.grid import Grid
    from moadrift.report.page import Report

Out = Annotated[
    Path, typer.Option(metavar="DIR", file_okay=False, help="The folder of results. Runs resume.")
]
Jobs = Annotated[int, typer.Option(min=1, max=1024, help="Cells to run at once on this machine.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]


def bench(
    grid: Annotated[Path, typer.Argument(metavar="GRID.toml", help="The grid file.")],
    out: Out,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    data: options.Data = None,
    metric: options.Metric = None,
) -> None:
    """Run a grid of streams, detectors, languages, models and seeds, and write its report."""
    from moadrift.bench.grid import check_metric
    from moadrift.bench.grid_file import load_grid

    loaded = load_grid(grid, data)
    check_metric(metric, loaded.cells)
    loaded.metric = metric or loaded.metric
    _run(loaded, out, jobs, scheduler)


def reproduce(
    study: Annotated[str, typer.Argument(metavar="werner2023|quon2023|survey")],
    out: Out,
    data: options.Data = None,
    streams: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Only these of the study's streams.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, help="This many seeds on each stream.")
    ] = None,
    detector: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="For survey: these detectors, in place of all."),
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Run a published study beside its own figures, or the survey of all detectors."""
    from moadrift.studies import study_grid

    grid = study_grid(study.lower(), data, options.names(streams), seeds, detector)
    _run(grid, out, jobs, scheduler)


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of results.")],
    metric: options.Metric = None,
    paper: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT",
            file_okay=False,
            help="Also write the tables there as LaTeX, and the figures as SVG and PDF.",
        ),
    ] = None,
) -> None:
    """Write a folder's tables and report again from its cells."""
    from moadrift.bench.folder import Folder
    from moadrift.report.page import write_report
    from moadrift.report.paper import write_paper
    from moadrift.studies import study_sections

    Folder(folder).plan()
    with Folder(folder).locked() as locked:
        if metric:
            locked.lead_with(metric)
        finished = write_report(locked, study_sections)
    _show(finished, folder)
    if paper:
        write_paper(finished, paper)
        print(paper / "all.tex")


def _run(grid: "Grid", out: Path, jobs: int, scheduler: str | None) -> None:
    from moadrift.bench.folder import Folder
    from moadrift.bench.runner import run_grid
    from moadrift.cli.progress import ProgressDisplay
    from moadrift.report.page import write_report
    from moadrift.studies import study_sections

    with Folder(out).locked() as folder:
        with ProgressDisplay() as display:
            run_grid(grid, folder, jobs, scheduler, on_cell=display.end, on_progress=display.show)
        finished = write_report(folder, study_sections)
    _show(finished, out)
    if not (finished.cells.status == "ok").any():
        sys.exit("error: no cell has a result")


def _show(finished: "Report", folder: Path) -> None:
    for group in finished.groups:
        print(group.name, *group.answer, sep="\n  ")
    if finished.overall:
        print(*finished.overall)
    if lost := (finished.cells.status != "ok").sum():
        print(f"note: {lost} of {len(finished.cells)} cells have no result", file=sys.stderr)
    print(folder / "report.html")
