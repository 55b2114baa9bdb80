"""`moadrift gui` and `moadrift jar`: the plugins inside MOA."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from moadrift.bridge import JARS, PLUGIN_JAR


def gui() -> None:
    """Open MOA's window with our task and detectors."""
    from moadrift.bridge.gui import open_gui

    open_gui()


def jar(
    out: Annotated[Path | None, typer.Option(help="Copy the jar to this file or folder.")] = None,
    classpath: Annotated[
        bool, typer.Option("--classpath", help="Print what to compile a detector against instead.")
    ] = False,
) -> None:
    """Print the path of the plugin jar, for use with a stock MOA release."""
    if classpath:
        print(JARS / "*")
        return
    path = Path(shutil.copy(PLUGIN_JAR, out)).resolve() if out else PLUGIN_JAR
    print(path, flush=True)
    java = f"java -cp {shlex.quote(f'{path}{os.pathsep}lib/*')}"
    print(
        "In the folder of a MOA release (2024.07), with Java 17 or later:\n"
        f"  {java} moa.gui.GUI\n"
        f"  {java} moa.DoTask 'EvaluateUnsupervisedDrift -d IKS -i 100000'",
        file=sys.stderr,
    )
