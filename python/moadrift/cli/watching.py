"""The options, the exit codes and the handling of signals that `detect` and `monitor` share."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from moadrift.monitoring.feed import Feed

DRIFT, TOO_FEW_ROWS = 3, 4

Streams = Annotated[
    list[str],
    typer.Argument(
        metavar="STREAM...",
        help="Files or folders, read in order as one stream; '-' for standard input; a data"
        " set's name; or 'moa:OPTIONS'.",
    ),
]
Reference = Annotated[
    str | None, typer.Option(metavar="TABLE", help="The rows to compare with, such as training's.")
]
Time = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column of times, which dates the alarms.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="Watch each store, sensor or customer by itself."),
]
StateFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", dir_okay=False, help="Go on from the last run with this file."),
]
ExitCode = Annotated[
    bool,
    typer.Option("--exit-code", help="Exit with 3 for drift, and 4 for too few rows to tell."),
]


def exit_code(drifted: bool, enough: bool) -> int:
    return DRIFT if drifted else 0 if enough else TOO_FEW_ROWS


@contextmanager
def ending_on_signals(feed: "Feed") -> Iterator[None]:
    """Lets Ctrl-C or a service's stop end a pipe in good order. A second signal ends it at once."""
    caught: list[int] = []
    before = {x: signal.getsignal(x) for x in (signal.SIGINT, signal.SIGTERM) if feed.live}

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)

    def stop(number: int, _: object) -> None:
        caught.append(number)
        feed.stopped = True
        restore()

    for number in before:
        signal.signal(number, stop)
    try:
        yield
    finally:
        restore()
    if caught:
        raise typer.Exit(128 + caught[0])


def default_lang(spec: str, lasting: bool) -> str:
    """Chooses Java where it is at hand, since Python's twin may have to compile.

    What is `lasting`, such as a state or many keys, is quicker in Python.
    """
    from moadrift.bridge.toolchain import has_java
    from moadrift.core.detector import is_ours
    from moadrift.registry import find_detector, langs_of

    detector = find_detector(spec)
    if not lasting and is_ours(detector) and find_spec("jpype") and has_java():
        return "java"
    return langs_of(detector)[-1]
