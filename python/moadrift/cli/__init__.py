"""The command line. Each command imports what it needs when it runs, so that help is quick."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from moadrift import __version__
from moadrift.cli import check, detect, generate, grids, listing, moa, monitor, run, scaling, tune
from moadrift.errors import described

app = typer.Typer(
    help="Unsupervised drift detectors, measured for quality, labels and cost.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(detect.detect)
app.command()(monitor.monitor)
app.command()(grids.bench)
app.command()(grids.reproduce)
app.command()(grids.report)
app.command()(check.check)
app.command()(tune.tune)
app.command()(scaling.scaling)
app.command("list")(listing.list_detectors)
app.command()(listing.datasets)
app.command()(generate.generate)
app.command()(moa.gui)
app.command()(moa.jar)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"moadrift {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


class _NotesOnce(logging.Handler):
    """Several runs over one stream make the same notes."""

    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.said:
            self.said.add(message)
            print(f"note: {message}", file=sys.stderr)


def main() -> None:
    logging.getLogger("moadrift").addHandler(_NotesOnce())
    # As with `python -m`, a user's own detector or model may be in the current folder.
    sys.path.append("")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack a letter of a user's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="moadrift")
    except Exception as failure:
        if os.environ.get("MOADRIFT_DEBUG"):
            raise
        sys.exit(f"error: {described(failure)}")
