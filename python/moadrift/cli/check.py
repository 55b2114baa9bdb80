"""`moadrift check`: the conformance suite, on one detector."""

import os
import subprocess
import sys
from typing import Annotated

import typer

from moadrift.conformance import CHOSEN
from moadrift.errors import InputError, extra


def check(
    detector: Annotated[str, typer.Argument(metavar="NAME", help="Its name or its import path.")],
    only: Annotated[
        str, typer.Option(metavar="WORDS", help="Only the tests that match, as with pytest's -k.")
    ] = "",
) -> None:
    """Test a detector of your own against the rules that ours keep."""
    from moadrift.registry import find_detector

    extra("pytest", "check")
    if ":" in detector:
        raise InputError(f"the rules are for the defaults, so expected a name alone: '{detector}'")
    find_detector(detector)
    # JPype handles the JVM's own segmentation faults, which pytest's handler would report.
    quiet = [
        "-q",
        "--tb=short",
        "-p",
        "no:faulthandler",
        "-p",
        "no:cacheprovider",
        "-c",
        os.devnull,
        "-o",
        "python_files=rules/*.py",
    ]
    command = [sys.executable, "-m", "pytest", "--pyargs", "moadrift.conformance", "-k", only]
    raise typer.Exit(subprocess.call(command + quiet, env=os.environ | {CHOSEN: detector}))
