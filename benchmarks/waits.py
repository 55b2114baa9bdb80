"""What users wait for: a first run, the README's comparison, reading CSV, and a grid.

Each ratio has both sides timed in turn, by the wall clock, so the machine must be quiet.
`commands` reads tables/census-employment.parquet in the folder that MOADRIFT_DATA names.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import moadrift
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from common import HERE, best_seconds, heading, row, run_parts
from moadrift import read_stream

ROOT = HERE.parent.resolve()
DEMO, EXAMPLES = ROOT / "arff/mean-shift.arff", ROOT / "examples"
SCRATCH = tempfile.TemporaryDirectory()
OUT = Path(SCRATCH.name)
NO_JAVA = {"JAVA_HOME": "", "PATH": "", "MOADRIFT_CACHE": SCRATCH.name}
GRIDS = {
    "8 of 4,000 rows, with the forest": f'streams = ["{DEMO}"]\nseeds = [0, 1]',
    "4 of a million rows, with a Hoeffding tree": """
        streams = ["moa:generators.RandomTreeGenerator"]
        rows = 1_000_000
        models = ["hoeffding-tree"]
    """,
    "64 of 4,000 rows, with the forest and `memory = false`": (
        f'streams = ["{DEMO}"]\nseeds = {list(range(16))}\nmemory = false'
    ),
}


def seconds(*arguments: object, **environment: str) -> float:
    """Times a command of ours."""
    command = [sys.executable, "-m", "moadrift", *map(str, arguments)]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def in_turn(repeats: int, *actions: Callable[[], object]) -> list[float]:
    """Gives each one's best seconds. Taking turns spreads any disturbance over all of them."""
    rounds = [[best_seconds(action, 1) for action in actions] for _ in range(repeats)]
    return list(map(min, zip(*rounds)))


def first_run() -> None:
    """numba's cache is empty at the first run, as it always is where nothing can be written."""
    short = OUT / "short.csv"
    pd.read_csv(EXAMPLES / "production.csv", nrows=2000).to_csv(short, index=False)
    monitor = ["monitor", short, "--reference", EXAMPLES / "reference.csv", "--out", OUT / "page"]
    heading("command, 2,000 rows", "first, s", "warm, s", "ratio")
    for name, arguments, environment in [
        ("detect", ["detect", short], {}),
        ("monitor", [*monitor, "--time", "at", "--score", "score", "--class", "returned"], {}),
        ("detect, with no Java", ["detect", short], NO_JAVA),
    ]:
        with tempfile.TemporaryDirectory() as cache:
            run = partial(seconds, *arguments, NUMBA_CACHE_DIR=cache, **environment)
            first, warm = run(), min(run(), run())
        row(name, first, warm, first / warm)


def main_job() -> None:
    job = ["run", DEMO, "--detector", "multiscale", "--detector", "iks", "--lang", "both"]
    measured, shared = in_turn(2, partial(seconds, *job), partial(seconds, *job, "--no-memory"))
    heading("run, s", "run --no-memory, s", "ratio")
    row(measured, shared, measured / shared)


def csv() -> None:
    heading("rows", "columns", "of which words", "read_stream, s", "pandas, s", "ratio")
    random, path = np.random.default_rng(0), OUT / "table.csv"
    for rows, width, words, repeats in [
        (500_000, 50, 0, 3),
        (500_000, 16, 4, 3),
        (300, 5000, 0, 3),
        (300, 50_000, 0, 1),
    ]:
        columns = [*random.normal(size=(width - words, rows)).round(6)]
        columns += [*random.choice([f"site {i}" for i in range(100)], (words, rows))]
        table = pa.table(columns, [f"c{i}" for i in range(width)])
        pa.csv.write_csv(table, path, pa.csv.WriteOptions(quoting_style="none"))
        ours, theirs = in_turn(repeats, partial(read_stream, path), partial(pd.read_csv, path))
        row(rows, width, words, ours, theirs, ours / theirs)


def two_jobs() -> None:
    """Java compiles on other threads, so even one job keeps more than one core busy."""
    heading("cells", "one job, s", "two jobs, s", "speed-up", "cores that one job keeps busy")
    for number, (name, text) in enumerate(GRIDS.items()):
        grid = OUT / "grid.toml"
        grid.write_text(f'detectors = ["iks", "ks"]\n{text}')
        before = _children_seconds()
        one = seconds("bench", grid, "--out", OUT / f"one-{number}")
        busy = (_children_seconds() - before) / one
        two = seconds("bench", grid, "--out", OUT / f"two-{number}", "--jobs", 2)
        row(name, one, two, one / two, busy)


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def commands() -> None:
    """The census as CSV: 20,000 rows are the reference, and the next ones are watched."""
    table = pd.read_parquet(Path(os.environ["MOADRIFT_DATA"], "tables/census-employment.parquet"))
    reference, stream = OUT / "reference.csv", OUT / "stream.csv"
    table[:20_000].to_csv(reference, index=False)
    files = [stream, "--reference", reference]
    model = ["--prediction", "prediction", "--score", "predicted_probability"]
    heading("rows", "detect, s", "detect --lang python, s", "monitor, s")
    for rows in (25_000, 250_000):
        table[20_000:][:rows].to_csv(stream, index=False)
        row(
            rows,
            seconds("detect", *files),
            seconds("detect", *files, "--lang", "python"),
            seconds("monitor", *files, *model, "--class", "employed", "--out", OUT / "page"),
        )


if __name__ == "__main__":
    compileall.compile_dir(Path(moadrift.__file__).parent, quiet=1)  # as pip does
    seconds("detect", EXAMPLES / "reference.csv", "--lang", "python")  # fills the caches
    run_parts(first_run, main_job, csv, two_jobs, commands)
