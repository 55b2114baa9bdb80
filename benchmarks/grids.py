"""What the grid runner costs, what a second job gains, and a report at its largest."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from common import HERE, heading, row, run_parts

SHORT = f"""
streams = ["{HERE.parent.resolve() / "arff/mean-shift.arff"}"]
detectors = ["iks", "ks"]
langs = ["java", "python"]
seeds = [0, 1, 2, 3]
"""
LONG = """
streams = ["moa:generators.RandomTreeGenerator"]
rows = 3_000_000
detectors = ["iks", "ks"]
seeds = [0, 1]
"""


def timed(*arguments: object) -> tuple[float, pd.DataFrame]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "moadrift", *map(str, arguments), "--out", out]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start, pd.read_csv(Path(out, "results.csv"))


def compare_jobs(text: str, model: str) -> None:
    heading("model", "jobs", "cells", "seconds", "seconds a cell outside R_sum", "speed-up")
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as grid:
        print(f'{text}models = ["{model}"]', file=grid, flush=True)
        alone = None
        for jobs in (1, 2):
            seconds, cells = timed("bench", grid.name, "--jobs", jobs)
            alone = alone or seconds
            outside = (jobs * seconds - cells.r_sum.sum()) / len(cells)
            row(model, jobs, len(cells), seconds, outside, alone / seconds)


def short_cells() -> None:
    compare_jobs(SHORT, "hoeffding-tree")
    compare_jobs(SHORT, "forest")


def long_cells() -> None:
    compare_jobs(LONG, "hoeffding-tree")


def quon2023() -> None:
    seconds, cells = timed("reproduce", "quon2023")
    heading("cells", "seconds")
    row(len(cells), seconds)


if __name__ == "__main__":
    run_parts(short_cells, long_cells, quon2023)
