"""`moadrift tune`."""

import json
import sys
from typing import Annotated

import typer

from moadrift.cli import options

FIGURES = {"accuracy": "{:.1%}", "req_labels": "{:.1%}", "r_sum": "{:.3f}"}


def tune(
    stream: options.Stream,
    detector: Annotated[
        str, typer.Option(metavar="SPEC", help="Parameters that it gives stay fixed.")
    ],
    trials: Annotated[int, typer.Option(min=1, help="Settings to try.")] = 40,
    split: Annotated[float, typer.Option(min=0, max=1, help="The share to tune on.")] = 0.5,
    lang: Annotated[str | None, typer.Option(metavar="java|python")] = None,
    model: options.Model = "forest",
    train: options.Train = 500,
    cooldown: options.Cooldown = None,
    handling: options.Handling = None,
    budget: options.Budget = None,
    label_delay: options.LabelDelay = 0,
    seed: options.Seed = 0,
    class_column: options.Class = "last",
    columns: options.Columns = None,
    ignore: options.Ignore = None,
    rows: options.Rows = None,
    data: options.Data = None,
    as_json: options.Json = False,
) -> None:
    """Search a detector's parameters for accuracy, labels and time together."""
    from moadrift.bench import tuning
    from moadrift.bench.job import Job
    from moadrift.cli.results_table import print_table
    from moadrift.streams.opening import rereadable

    def told(trial: int, spec: str) -> None:
        print(f"[{trial}/{trials}] {spec}", file=sys.stderr)

    with rereadable(stream) as source, options.stray_output_to_stderr():
        job = Job(
            stream=source,
            detector=detector,
            lang=lang,
            model=model,
            train=train,
            cooldown=cooldown,
            handling=handling,
            budget=budget,
            label_delay=label_delay,
            seed=seed,
            class_column=class_column,
            columns=options.names(columns),
            ignore=options.names(ignore),
            rows=rows,
            data=data,
        )
        candidates = tuning.tune(job, trials, split, told)
    if as_json:
        entries = [x._asdict() | {"early": dict(x.early), "rest": dict(x.rest)} for x in candidates]
        print(json.dumps(entries))
        return
    first = candidates[0]
    print(f"Tuned on the first {first.early.rows:,} rows with {first.early.model}.")
    print(f"The last three columns are for the {first.rest.rows - train:,} rows after them.\n")
    lines = [
        [each.spec, each.note]
        + [
            "-" if part[name] is None else form.format(part[name])
            for part in (each.early, each.rest)
            for name, form in FIGURES.items()
        ]
        for each in candidates
    ]
    headings = ["early accuracy", "labels", "R_sum s", "later accuracy", "labels", "R_sum s"]
    print_table(["--detector", "", *headings], lines, left=2)
