"""`moadrift run`: a grid of one stream, printed as a table."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moadrift.bench.scores import TOLERANCE, UPDATE_COST
from moadrift.cli import options
from moadrift.core.config import DEFAULT_DETECTOR, LoopOptions, ReadOptions, RunConfig
from moadrift.errors import InputError, listed

if TYPE_CHECKING:
    from moadrift.bench.folder import Folder
    from moadrift.bench.grid import Grid


@options.with_options(LoopOptions, ReadOptions)
def run(
    stream: options.Stream,
    detector: Annotated[
        list[str],
        typer.Option(metavar="SPEC", help="A detector, such as iks:window=100. May be repeated."),
    ] = [DEFAULT_DETECTOR],  # noqa: B006
    lang: options.Lang = None,
    model: options.Model = RunConfig.model,
    metric: options.Metric = None,
    baselines: Annotated[
        bool, typer.Option(help="Also run never and periodic, and sampled beside a budget.")
    ] = True,
    memory: Annotated[bool, options.flag("memory")] = True,
    update_cost: Annotated[
        float, typer.Option(min=0, help="The cost of one refit, for the score PGUCR.")
    ] = UPDATE_COST,
    tolerance: Annotated[
        int, typer.Option(min=0, help="Rows within which an alarm finds a known change.")
    ] = TOLERANCE,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Also write a report there.")
    ] = None,
    as_json: options.Json = False,
    **chosen: Any,
) -> None:
    """Evaluate detectors with a model on a labelled stream."""
    from moadrift.bench.folder import Folder
    from moadrift.bench.grid import (
        Grid,
        baselines_beside,
        check_metric,
        check_options_apply,
        stream_cells,
    )
    from moadrift.streams.opening import rereadable

    langs = options.languages(lang) if lang else [None]
    with ExitStack() as stack:
        source = stack.enter_context(rereadable(stream))
        shared, name = RunConfig(source, model=model, memory=memory, **chosen), str(source)
        cells = stream_cells(shared, name, detector, langs)
        check_options_apply(cells)
        check_metric(metric, cells)
        if baselines:
            cells += baselines_beside(shared, name, cells, langs[0])
        cells = list({(cell.method, cell.config.lang): cell for cell in cells}.values())
        grid = Grid(name, cells, tolerance=tolerance, update_cost=update_cost, metric=metric)
        path = out or Path(stack.enter_context(TemporaryDirectory()))
        folder = stack.enter_context(Folder(path).locked())
        _run_afresh(grid, folder)
        lines = folder.lines()
        if out:
            from moadrift.report.page import write_report

            write_report(folder)
            print(f"report: {out / 'report.html'}", file=sys.stderr)
    _print(lines, as_json)


def _run_afresh(grid: "Grid", folder: "Folder") -> None:
    from moadrift.bench.runner import run_grid
    from moadrift.cli.progress import ProgressDisplay

    def on_cell(cell: Any, record: dict[str, Any], done: int, total: int) -> None:
        # A fault of the stream itself would only be found again by every other run.
        if done == 1 and record.get("error", "").startswith(str(cell.config.stream)):
            raise InputError(record["error"])
        display.end(cell, record, done, total)

    with ProgressDisplay(brief=True) as display:
        run_grid(grid, folder, resume=False, on_cell=on_cell, on_progress=display.show)


def _print(lines: list[dict[str, Any]], as_json: bool) -> None:
    """Prints the results that there are, and then names the runs that failed."""
    from moadrift.cli.results_table import print_results

    results = [line for line in lines if line["status"] == "ok"]
    if results and as_json:
        print(json.dumps(results))
    elif results:
        print_results(results)
    failures: dict[str, list[str]] = {}
    for line in lines:
        if line["status"] != "ok":
            failures.setdefault(line["error"], []).append(f"{line['method']} in {line['lang']}")
    if failures and not results and len(failures) == 1:
        raise InputError(*failures)
    if failures:
        raise InputError("\n".join(f"{listed(runs)}: {why}" for why, runs in failures.items()))
