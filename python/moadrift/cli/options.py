"""Options that several commands share."""

import csv
import inspect
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from moadrift.bench.metrics import LEADERS
from moadrift.core.config import RunConfig
from moadrift.errors import InputError, listed

Stream = Annotated[
    str,
    typer.Argument(
        metavar="STREAM",
        help="A CSV, Parquet, JSON Lines, Excel or ARFF file, a folder of them, '-' for standard"
        " input, a data set's name, or 'moa:OPTIONS' for a MOA stream.",
    ),
]
Lang = Annotated[str | None, typer.Option(metavar="java|python|both", help="Which twin to run.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Metric = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help=f"The metric that ranks results: {listed(LEADERS)}. Default: accuracy, or mae.",
    ),
]
LIST = Sequence[str | int] | None
FIELDS = {each.name: each for each in fields(RunConfig)}


def flag(name: str) -> Any:
    """Returns the command-line form of a field of `RunConfig`."""
    about = FIELDS[name].metadata
    spellings = [f"--{about['key']}"] if about["key"] else []
    low = about["low"] if FIELDS[name].type in (int, int | None) else None
    return typer.Option(*spellings, help=about["help"], metavar=about["metavar"], min=low)


Model = Annotated[str, flag("model")]
Threads = Annotated[int, flag("threads")]
Data = Annotated[Path | None, flag("data")]


def with_options(*groups: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds the options of these classes to a command, which takes them as `**keywords`.

    An option that the command declares itself stays as it is.
    """

    def add(command: Callable[..., None]) -> Callable[..., None]:
        *own, _ = inspect.signature(command).parameters.values()
        declared = {parameter.name for parameter in own}
        added = [each for group in groups for each in fields(group) if each.name not in declared]

        @wraps(command)
        def parsed(**values: Any) -> None:
            lists = {each.name: names(values[each.name]) for each in added if each.type == LIST}
            command(**values | lists)

        vars(parsed)["__signature__"] = inspect.Signature([*own, *map(_parameter, added)])
        return parsed

    return add


def _parameter(option: Field[Any]) -> inspect.Parameter:
    kind = str | None if option.type in (LIST, str | int, str | int | None) else option.type
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=option.default,
        annotation=Annotated[kind, flag(option.name)],
    )


def names(text: str | None) -> list[str] | None:
    """Splits a list of names. One with a comma goes in double quotes."""
    return None if text is None else next(csv.reader([text], skipinitialspace=True))


def languages(lang: str) -> list[str]:
    if lang.lower() not in ("java", "python", "both"):
        raise InputError(f"--lang must be java, python or both, got '{lang}'")
    return ["java", "python"] if lang.lower() == "both" else [lang.lower()]


@contextmanager
def stray_output_to_stderr() -> Iterator[None]:
    """Keeps standard output for results, although some MOA learners print."""
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(results, 1)
        os.close(results)
