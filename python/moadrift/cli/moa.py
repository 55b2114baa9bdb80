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
    quoted = _for_cmd if os.name == "nt" else shlex.quote
    java = f"java -cp {quoted(f'{path}{os.pathsep}lib/*')}"
    print(
        "In the folder of a MOA release (2024.07), with Java 17 or later:\n"
        f"  {java} moa.gui.GUI\n"
        f"  {java} moa.DoTask {quoted('EvaluateUnsupervisedDrift -i 100000')}",
        file=sys.stderr,
    )


def _for_cmd(text: str) -> str:
    """Quotes for cmd.exe, which ignores single quotes. No Windows path holds a double one."""
    return f'"{text}"'
