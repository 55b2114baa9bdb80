"""`moadrift tune`."""

import json
import sys
from typing import Annotated, Any

import typer

from moadrift.bench.metrics import METRICS, leader
from moadrift.cli import options
from moadrift.core.config import LoopOptions, ReadOptions, RunConfig


@options.with_options(LoopOptions, ReadOptions)
def tune(
    stream: options.Stream,
    detector: Annotated[
        str, typer.Option(metavar="SPEC", help="Parameters that it gives stay fixed.")
    ],
    trials: Annotated[int, typer.Option(min=1, help="Settings to try.")] = 40,
    split: Annotated[float, typer.Option(min=0, max=1, help="The share to tune on.")] = 0.5,
    lang: Annotated[str | None, typer.Option(metavar="java|python")] = None,
    model: options.Model = RunConfig.model,
    metric: options.Metric = None,
    as_json: options.Json = False,
    **chosen: Any,
) -> None:
    """Search a detector's parameters for quality, labels and time together."""
    from moadrift.bench import tuning
    from moadrift.cli.results_table import figure, print_table
    from moadrift.streams.opening import rereadable

    def on_trial(trial: int, spec: str) -> None:
        print(f"[{trial}/{trials}] {spec}", file=sys.stderr)

    with rereadable(stream) as source, options.stray_output_to_stderr():
        config = RunConfig(source, detector, lang, model, **chosen)
        candidates = tuning.tune(config, trials, split, on_trial, metric)
    if as_json:
        entries = [x._asdict() | {"early": dict(x.early), "rest": dict(x.rest)} for x in candidates]
        print(json.dumps(entries))
        return
    first = candidates[0]
    shown = (leader(metric, first.early.task), "req_labels", "r_sum")
    print(f"Tuned on the first {first.early.rows:,} rows with {first.early.model}.")
    print(
        f"The last three columns are for the {first.rest.rows - config.train:,} rows after them.\n"
    )
    lines = [
        [each.spec, each.note]
        + [figure(part, name) for part in (each.early, each.rest) for name in shown]
        for each in candidates
    ]
    first_heading, *others = (METRICS[name].heading for name in shown)
    headings = [f"early {first_heading}", *others, f"later {first_heading}", *others]
    print_table(["--detector", "", *headings], lines, left=2)
