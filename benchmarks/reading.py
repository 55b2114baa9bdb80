"""The readers beside MOA's, liac-arff and pandas; single dicts; memory on ten million rows."""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import best_seconds, heading, row, run_parts
from moadrift import Schema, make_detector, read_stream, run_moa_task
from moadrift.streams.opening import locate

import arff

MOADRIFT = [sys.executable, "-m", "moadrift"]


def arff_speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain, csv = Path(folder, "covertype.arff"), Path(folder, "covertype.csv")
        with gzip.open(locate("covertype")) as packed, plain.open("wb") as file:
            shutil.copyfileobj(packed, file)
        frame = read_stream(plain)
        frame.to_csv(csv, index=False)

        def in_moa(stream: str) -> object:
            return run_moa_task(f"MeasureStreamSpeed -s ({stream} -f {plain}) -g {len(frame)}")

        readers = {
            "MOA's ArffFileStream": lambda: in_moa("ArffFileStream"),
            "StrictArffStream": lambda: in_moa("StrictArffStream"),
            "liac-arff": lambda: arff.loads(plain.read_text()),
            "read_stream": lambda: read_stream(plain),
            "read_stream, as CSV": lambda: read_stream(csv),
            "pandas, as CSV": lambda: pd.read_csv(csv),
        }
        seconds = {name: best_seconds(read, 3) for name, read in readers.items()}
    heading("reader", "rows/s", "times MOA's", "times liac-arff")
    for name, took in seconds.items():
        moa, liac = seconds["MOA's ArffFileStream"], seconds["liac-arff"]
        row(name, len(frame) / took, moa / took, liac / took)


def single_dicts() -> None:
    """Twelve columns of numbers and four of words, against the same rows as coded arrays."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(20_000, 12))).add_prefix("x")
    frame[list("abcd")] = random.choice([f"site {i}" for i in range(20)], (len(frame), 4))
    schema = Schema().fit(frame)

    def feed(rows: list[object]) -> None:
        detector = make_detector("iks")
        detector.declare_nominal(schema.nominal)
        for each in rows:
            detector.update(each)

    forms = frame.to_dict("records"), list(schema.encode(frame))
    dicts, arrays = (1e6 * best_seconds(partial(feed, x), 3) / len(frame) for x in forms)
    heading("update(dict), µs", "update(array), µs", "ratio")
    row(dicts, arrays, dicts / arrays)


def flat_memory() -> None:
    heading("command", "format", "twin", "rows", "peak MB", "seconds")
    with tempfile.TemporaryDirectory() as folder:
        million = Path(folder, "million.arff")
        make = ["generate", "mean", "--rows", "1000000", "--out", million]
        subprocess.run([*MOADRIFT, *make], check=True, capture_output=True)
        header, _, body = million.read_text().partition("@DATA\n")
        names = ",".join([*(f"f{i}" for i in range(10)), "class"])
        for suffix, top, lang in [("arff", f"{header}@DATA", "java"), ("csv", names, "python")]:
            for times in (1, 10):
                path = Path(folder, f"stream.{suffix}")
                with path.open("w") as file:
                    file.writelines([f"{top}\n", *[body] * times])
                shared = [str(path), "--detector", "iks", "--lang", lang, "--json"]
                for name, measure in [("detect", _detect_mb), ("run", _run_mb)]:
                    start = time.perf_counter()
                    peak = measure(shared)
                    row(name, suffix, lang, times * 1e6, peak, time.perf_counter() - start)


def _detect_mb(arguments: list[str]) -> float:
    script = (
        "import atexit; from moadrift.bench.machine import peak_memory_mb as peak;"
        "atexit.register(lambda: print(peak())); from moadrift.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "detect", *arguments]
    return float(subprocess.check_output(command, stderr=subprocess.DEVNULL).splitlines()[-1])


def _run_mb(arguments: list[str]) -> float:
    command = [*MOADRIFT, "run", *arguments, "--model", "hoeffding-tree", "--no-baselines"]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))[0]["m_peak_mb"]


if __name__ == "__main__":
    run_parts(arff_speed, single_dicts, flat_memory)
