"""`moadrift run`: the main job."""

import json
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moadrift.bench.scores import TOLERANCE, UPDATE_COST, all_scores
from moadrift.cli import options

if TYPE_CHECKING:
    from moadrift.bench.folder import Folder
    from moadrift.bench.job import Job
    from moadrift.bench.result import Result


def run(
    stream: options.Stream,
    detector: Annotated[
        list[str],
        typer.Option(metavar="SPEC", help="Such as iks or iks:window=100. Repeat it for several."),
    ],
    lang: options.Lang = None,
    model: options.Model = "forest",
    train: options.Train = 500,
    block: Annotated[
        int | None, typer.Option(min=1, help="Rows handled at once. Only times depend on it.")
    ] = None,
    cooldown: options.Cooldown = None,
    handling: options.Handling = None,
    budget: options.Budget = None,
    without: Annotated[
        str | None, typer.Option(metavar="PART", help="A part of --handling budget to switch off.")
    ] = None,
    label_delay: options.LabelDelay = 0,
    threads: options.Threads = 1,
    seed: options.Seed = 0,
    class_column: options.Class = "last",
    columns: options.Columns = None,
    ignore: options.Ignore = None,
    rows: options.Rows = None,
    data: options.Data = None,
    baselines: Annotated[
        bool, typer.Option(help="Also run never and periodic, and sampled beside a budget.")
    ] = True,
    memory: Annotated[
        bool, typer.Option(help="Give each run a process of its own, and measure its peak memory.")
    ] = True,
    update_cost: Annotated[
        float, typer.Option(min=0, help="Of one refit, in PGUCR.")
    ] = UPDATE_COST,
    tolerance: Annotated[
        int, typer.Option(min=0, help="Rows within which an alarm finds a known change.")
    ] = TOLERANCE,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Also write a report there.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Evaluate detectors with a model on a labelled stream."""
    from moadrift.bench.folder import Folder
    from moadrift.bench.job import Job, baselines_for
    from moadrift.cli.results_table import print_results
    from moadrift.registry import langs_among
    from moadrift.streams.opening import rereadable

    langs = options.languages(lang) if lang else [None]
    wanted = [(spec, each) for spec in dict.fromkeys(detector) for each in langs_among(spec, langs)]
    shared = Job(
        stream=stream,
        detector=None,
        model=model,
        train=train,
        block=block,
        cooldown=cooldown,
        handling=handling,
        budget=budget,
        without=without,
        label_delay=label_delay,
        threads=threads,
        seed=seed,
        class_column=class_column,
        columns=options.names(columns),
        ignore=options.names(ignore),
        rows=rows,
        data=data,
    )
    jobs = [replace(shared, detector=spec, lang=each) for spec, each in wanted]
    if baselines:
        added = (name for name in baselines_for(jobs) if name not in map(str.lower, detector))
        jobs += [replace(shared, detector=name, lang=langs[0]) for name in added]
    jobs = [replace(job, lang=job.method()[1]) for job in jobs]
    with ExitStack() as stack:
        source = stack.enter_context(rereadable(stream))
        folder = out and stack.enter_context(Folder(out).locked())
        stack.enter_context(options.stray_output_to_stderr())
        jobs = [replace(job, stream=source) for job in jobs]
        results = _run_all(jobs, memory)
        if folder:
            _report(folder, jobs, results, memory, tolerance, update_cost)
    for result in results:
        twins = [x for x in results if x.detector == result.detector and x is not result]
        result.twins_agree = result.agrees_with(twins[0]) if twins else None
    never = next((result for result in results if result.detector == "never"), None)
    scored = [dict(x) | all_scores(x, never, tolerance, update_cost) for x in results]
    if as_json:
        print(json.dumps(scored))
    else:
        print_results(scored)


def _report(
    folder: "Folder", jobs: list["Job"], results: list["Result"], memory: bool, *scoring: Any
) -> None:
    from moadrift.bench.cell import make_cell
    from moadrift.bench.grid import Grid
    from moadrift.bench.worker import Limits
    from moadrift.report.page import write_report

    cells = [make_cell(job, str(job.stream), memory) for job in jobs]
    for cell, result in zip(cells, results):
        folder.save(cell.key, {"status": "ok", "result": dict(result), "jobs": 1})
    folder.write_plan(Grid(cells[0].stream, cells, memory, Limits(), *scoring))
    write_report(folder)
    print(f"report: {folder.path / 'report.html'}", file=sys.stderr)


def _run_all(jobs: list["Job"], memory: bool) -> list["Result"]:
    from moadrift.bench.worker import run_isolated
    from moadrift.cli.progress import ProgressDisplay

    results = []
    with ProgressDisplay(len(jobs)) as display:
        for job in jobs:
            display.begin(f"{job.detector} in {job.lang}")
            results.append(run_isolated(job, display.show) if memory else job.run(display.show))
            display.end()
    return results
