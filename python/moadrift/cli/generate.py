"""`moadrift generate`: streams with known change points."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from moadrift.errors import InputError


def generate(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="A shift: mean, spread, correlation or category. Or a MOA generator: sea, agrawal,"
            " random-tree, stagger, sine, led or rbf.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help="An .arff or .arff.gz file. Default: standard output.")
    ] = None,
    rows: Annotated[int, typer.Option(min=2, help="The stream's length.")] = 10_000,
    changes: Annotated[
        str | None,
        typer.Option(metavar="ROW,ROW,...|none", help="Where changes start. Default: halfway."),
    ] = None,
    width: Annotated[int, typer.Option(min=0, help="Rows that a change takes; 0 is abrupt.")] = 0,
    recurring: Annotated[
        bool, typer.Option("--recurring", help="Let two concepts take turns.")
    ] = False,
    features: Annotated[int, typer.Option(min=1, max=99_999, help="For a shift.")] = 10,
    moved: Annotated[
        int | None, typer.Option(help="How many features a shift moves. Default: half.")
    ] = None,
    size: Annotated[float, typer.Option(help="A shift's strength; for mean, in deviations.")] = 1.0,
    signal: Annotated[
        str,
        typer.Option(
            metavar="independent|autoregressive|cycle|bursts",
            help="How the rows of a shift in numbers depend on those before them.",
        ),
    ] = "independent",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same file.")] = 0,
) -> None:
    """Write an ARFF stream that records its own change points."""
    from moadrift.streams.generate.recipe import Recipe

    points = [rows // 2] if changes is None else _rows(changes)
    moved = min(features, max(2, features // 2)) if moved is None else moved
    recipe = Recipe(
        kind.lower(), rows, points, width, recurring, features, moved, size, seed, signal.lower()
    )
    if out:
        recipe.save(out)
    else:
        recipe.write(sys.stdout)
    print(recipe.summary(), file=sys.stderr)


def _rows(text: str) -> list[int]:
    try:
        return [] if text.lower() == "none" else [int(row) for row in text.split(",")]
    except ValueError:
        raise InputError(
            f"--changes must be rows such as 2000,4000, or none, got '{text}'"
        ) from None
