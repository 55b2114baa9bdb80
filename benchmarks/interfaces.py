"""Every detector through every interface, in both languages; then start-up and threads."""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import LANGS, best_seconds, heading, peer_python, row, run_parts
from moadrift import Result, evaluate, make_detector, run_moa_task
from moadrift.cli import app
from moadrift.detectors import REGISTRY, Detector
from moadrift.streams.generate.recipe import write_arff

RANDOM = np.random.default_rng(1)
MODEL = "bayes.NaiveBayes"
SINGLE_ROWS = 2500
PER_FEATURE = ["iks", "ks", "cvm", "mw", "ttest", "energy", "wasserstein"]


class Stream:
    """Rows with a class, a model's outputs and an ARFF file. The first `nominal` are categories."""

    def __init__(self, rows: np.ndarray, folder: str, nominal: int = 0) -> None:
        self.rows, self.nominal = rows, [i < nominal for i in range(rows.shape[1])]
        margins = np.nan_to_num(rows[:, -1] - np.nanmedian(rows[:, -1]))
        self.predictions, self.confidences = (margins > 0) * 1.0, 1 / (1 + np.exp(-abs(margins)))
        labels = margins + RANDOM.normal(0, 0.5, len(rows)) > 0
        kinds = [list("abcde") if flag else "NUMERIC" for flag in self.nominal]
        attributes = [*((f"f{i}", kind) for i, kind in enumerate(kinds)), ("class", ["no", "yes"])]
        self.path = Path(folder, f"{rows.shape[1]}-features.arff")
        with self.path.open("w") as file:
            write_arff(file, "stream", "", attributes, [np.column_stack([rows, labels])])


def streams(folder: str) -> dict[str, Stream]:
    def normal(rows: int, features: int) -> np.ndarray:
        return RANDOM.normal(size=(rows, features)).round(4)

    messy = normal(12_000, 60)
    messy[:, :10], messy[:, 10:40] = RANDOM.integers(5, size=(12_000, 10)), messy[:, 10:40].round()
    messy[:, 10:][RANDOM.random((12_000, 50)) < 0.05] = np.nan
    restless = normal(12_000, 20) + 3 * normal(40, 20).repeat(300, axis=0)
    return {
        "1 feature": Stream(normal(30_000, 1), folder),
        "small": Stream(normal(1500, 5), folder),
        "messy": Stream(messy, folder, nominal=10),
        "restless": Stream(restless, folder),
        "1,000 features": Stream(normal(2500, 1000), folder),
    }


def fresh(name: str, lang: str, stream: Stream) -> Detector:
    detector = make_detector(name, lang, model="hoeffding-tree" if name == "studd" else None)
    detector.declare_nominal(stream.nominal)
    return detector


def update(name: str, lang: str, stream: Stream) -> float:
    call, rows = fresh(name, lang, stream).update, stream.rows[:SINGLE_ROWS]
    start = time.perf_counter()
    for values, prediction, confidence in zip(rows, stream.predictions, stream.confidences):
        call(values, prediction, confidence=confidence)
    return (time.perf_counter() - start) / len(rows)


def update_many(name: str, lang: str, stream: Stream) -> float:
    def run() -> None:
        detector.reset()
        detector.update_many(stream.rows, stream.predictions, confidences=stream.confidences)

    detector = fresh(name, lang, stream)
    return best_seconds(run, 3) / len(stream.rows)


def detect(name: str, lang: str, stream: Stream) -> float:
    """With reading the file, which `never` shows alone. Starting the process is timed apart."""
    words = ["detect", str(stream.path), "--detector", name, "--lang", lang]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return best_seconds(partial(app, words, standalone_mode=False), 1) / len(stream.rows)


def evaluated(name: str, lang: str, stream: Stream) -> Result:
    """The quicker of two runs."""
    types = dict.fromkeys(np.flatnonzero(stream.nominal), "category")
    table = pd.DataFrame(stream.rows).astype(types), stream.predictions.astype(int)
    return min(
        (evaluate(table, name, lang, f"moa:{MODEL}") for _ in range(2)), key=lambda x: x.r_sum
    )


def run(name: str, lang: str, stream: Stream) -> float:
    """The detector's time and the bridge's."""
    result = evaluated(name, lang, stream)
    return (result.r_dd + result.r_bridge) / (result.rows - result.train)


def task(name: str, lang: str, stream: Stream) -> float:
    detector = REGISTRY[name].__name__ if lang == "java" else f"(PythonDetector -s {name})"
    words = f"-s (ArffFileStream -f {stream.path}) -d {detector} -l {MODEL} -f 1000000"
    last = run_moa_task(f"EvaluateUnsupervisedDrift {words}").iloc[-1]
    return (last.r_dd + last.r_bridge) / (len(stream.rows) - 500)


def interfaces_of(name: str) -> list[Callable[[str, str, Stream], float]]:
    """In blocks first, which warms the compilers."""
    kind = REGISTRY[name]
    alone = [] if kind.own_model else [update_many, update]
    return alone + [detect] * (kind.needs in ("features", "nothing")) + [run, task]


def matrix() -> None:
    """µs per row, as Java / Python. Further arguments choose detectors."""
    names = [name for name in REGISTRY if name in sys.argv] or list(REGISTRY)
    columns = ["update", "update_many", "detect", "run", "task"]
    with tempfile.TemporaryDirectory() as folder:
        for title, stream in streams(folder).items():
            print(f"\n### {title}\n")
            heading("detector", *columns)
            for name in names:
                times = {
                    door.__name__: [1e6 * door(name, lang, stream) for lang in LANGS]
                    for door in interfaces_of(name)
                }
                row(name, *(" / ".join(f"{x:.3g}" for x in times.get(at, [])) for at in columns))


def start_up() -> None:
    def seconds(*command: object) -> float:
        words = list(map(str, command))
        return best_seconds(partial(subprocess.run, words, check=True, capture_output=True), 7)

    ours, small = Path(sys.executable).with_name("moadrift"), Path(tempfile.mkdtemp(), "small.csv")
    pd.DataFrame(RANDOM.normal(size=(2000, 5)), columns=list("abcde")).to_csv(small, index=False)
    pandas = seconds(sys.executable, "-c", "import pandas")
    capymoa = seconds(peer_python("capymoa"), "-c", "import capymoa")
    heading("command", "seconds", "beside", "seconds")
    for words in ("--help", "list"):
        row(words, seconds(ours, words), "import pandas", pandas)
    for name in ("iks", "ttest", "csddm"):
        took = seconds(ours, "detect", small, "--detector", name)
        row(f"detect with {name}", took, "import capymoa", capymoa)


def threads() -> None:
    """How many times faster two threads detect than one, on 1,000 features."""
    rows = RANDOM.normal(size=(20_000, 1000))
    stream = (rows, rows[:, 0] > 0)
    heading("detector", *(f"{lang}, µs per row and ratio" for lang in LANGS))
    for name in PER_FEATURE:
        cells = []
        for lang in LANGS:
            runs = partial(evaluate, stream, name, lang, "simulated")
            one, two = (min(runs(threads=n).dd_us_per_row for _ in range(3)) for n in (1, 2))
            cells.append(f"{one:.3g}, {one / two:.2f}")
        row(name, *cells)


if __name__ == "__main__":
    run_parts(matrix, start_up, threads)
