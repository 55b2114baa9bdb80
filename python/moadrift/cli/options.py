"""Options that several commands share."""

import csv
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from moadrift.errors import InputError

Stream = Annotated[
    str,
    typer.Argument(
        metavar="STREAM",
        help="An ARFF, CSV or Parquet file, '-' for standard input, a data set's name, or"
        " 'moa:OPTIONS' for a MOA stream.",
    ),
]
Lang = Annotated[str | None, typer.Option(metavar="java|python|both", help="Which twin to run.")]
Columns = Annotated[
    str | None,
    typer.Option(
        metavar="A,B,...",
        help="The features, by name or position. Default: all but dates, text and identifiers.",
    ),
]
Ignore = Annotated[str | None, typer.Option(metavar="A,B,...", help="Columns to leave out.")]
Rows = Annotated[
    int | None, typer.Option(min=1, help="The most rows to read. Default: all, or 100,000 of moa:.")
]
Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder that stands in for downloads.")
]
Model = Annotated[
    str,
    typer.Option(
        help="forest, fast-forest, hoeffding-tree, 'moa:OPTIONS', sklearn:dotted.path or simulated."
    ),
]
Train = Annotated[int, typer.Option(help="Rows to train on, at first and at each refit.")]
Cooldown = Annotated[
    int | None, typer.Option(min=0, help="Least rows between refits. Default: half of --train.")
]
Handling = Annotated[
    str | None,
    typer.Option(
        metavar="replace|alpha-beta|budget",
        help="What an alarm causes. Default: budget for frugal, and else replace.",
    ),
]
Budget = Annotated[
    float | None,
    typer.Option(
        min=0, max=1, help="The most labels for budget and sampled, as a share. Default: 0.1."
    ),
]
LabelDelay = Annotated[
    int, typer.Option(min=0, help="Rows between a request for labels and its answer.")
]
Threads = Annotated[
    int, typer.Option(help="Among which the detector shares the features. Only times depend on it.")
]
Seed = Annotated[int, typer.Option(help="For the model and the detector.")]
Class = Annotated[str, typer.Option("--class", help="A name, a position from 0, first or last.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def names(text: str | None) -> list[str] | None:
    """A name with a comma goes in double quotes."""
    return None if text is None else next(csv.reader([text], skipinitialspace=True))


def languages(lang: str) -> list[str]:
    if lang.lower() not in ("java", "python", "both"):
        raise InputError(f"--lang must be java, python or both, got '{lang}'")
    return ["java", "python"] if lang.lower() == "both" else [lang.lower()]


@contextmanager
def stray_output_to_stderr() -> Iterator[None]:
    """Some MOA learners print, and standard output holds only results."""
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(results, 1)
        os.close(results)
