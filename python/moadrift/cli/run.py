"""`moadrift run`: the main job."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from moadrift.cli import options

if TYPE_CHECKING:
    from moadrift.bench.job import Job
    from moadrift.bench.result import Result


def run(
    stream: options.Stream,
    detector: Annotated[
        list[str],
        typer.Option(metavar="SPEC", help="Such as iks or iks:window=100. Repeat it for several."),
    ],
    lang: options.Lang = None,
    model: Annotated[
        str, typer.Option(help="forest, hoeffding-tree, 'moa:OPTIONS' or sklearn:dotted.path.")
    ] = "forest",
    train: Annotated[int, typer.Option(help="Rows to train on, at first and at each refit.")] = 500,
    block: Annotated[
        int | None, typer.Option(min=1, help="Rows handled at once. Only times depend on it.")
    ] = None,
    cooldown: Annotated[
        int | None, typer.Option(min=0, help="Least rows between refits. Default: half of --train.")
    ] = None,
    handling: Annotated[str, typer.Option(help="What happens on an alarm.")] = "replace",
    seed: Annotated[int, typer.Option(help="For the model and the detector.")] = 0,
    class_column: Annotated[
        str, typer.Option("--class", help="A name, a position from 0, first or last.")
    ] = "last",
    columns: options.Columns = None,
    ignore: options.Ignore = None,
    rows: options.Rows = None,
    data: options.Data = None,
    baselines: Annotated[bool, typer.Option(help="Also run never and periodic.")] = True,
    memory: Annotated[
        bool, typer.Option(help="Give each run a process of its own, and measure its peak memory.")
    ] = True,
    as_json: options.Json = False,
) -> None:
    """Evaluate detectors with a model on a labelled stream."""
    from moadrift.bench.job import Job
    from moadrift.cli.results_table import print_results
    from moadrift.detectors import BASELINES
    from moadrift.streams.opening import rereadable

    langs = options.languages(lang) if lang else [None]
    wanted = [(spec, each) for spec in dict.fromkeys(detector) for each in langs]
    if baselines:
        wanted += [(name, langs[0]) for name in BASELINES if name not in map(str.lower, detector)]
    shared = Job(
        stream, None, None, model, train, block, cooldown, handling, seed, class_column,
        options.names(columns), options.names(ignore), rows, data,
    )  # fmt: skip
    jobs = [replace(shared, detector=spec, lang=each) for spec, each in wanted]
    jobs = [replace(job, lang=job.method()[1]) for job in jobs]
    with rereadable(stream) as source, options.stray_output_to_stderr():
        results = _run_all([replace(job, stream=source) for job in jobs], memory)
    for result in results:
        twins = [
            each for each in results if each.detector == result.detector and each is not result
        ]
        result.twins_agree = result.agrees_with(twins[0]) if twins else None
    if as_json:
        print(json.dumps([result.to_dict() for result in results], indent=1))
    else:
        print_results(results)


def _run_all(jobs: list["Job"], memory: bool) -> list["Result"]:
    from moadrift.bench.isolated import run_isolated
    from moadrift.cli.progress import ProgressDisplay

    results = []
    with ProgressDisplay(len(jobs)) as display:
        for job in jobs:
            display.begin(f"{job.detector} in {job.lang}")
            results.append(run_isolated(job, display.show) if memory else job.run(display.show))
            display.end()
    return results
