"""Whole pipelines: those of Werner et al. on Covertype and on 4.9 million rows, and the forests."""

import tempfile
import time
from pathlib import Path
from statistics import fmean

import pyarrow as pa
import pyarrow.parquet
from common import LANGS, heading, row, run_parts
from moadrift import evaluate, read_stream

TRAIN = 5000
FIELDS = ("accuracy", "req_labels", "detections", "dd_us_per_row", "r_sum", "rro", "m_peak_mb")


def twins(spec: str) -> tuple[str, ...]:
    """The loop and the model do all of a baseline's work, so one language stands for both."""
    return LANGS[:1] if spec in ("never", "periodic") or "response=none" in spec else LANGS


def covertype() -> None:
    heading("pipeline", "twin", *FIELDS, "r_sum / periodic's")
    periodic = None
    for spec in ("periodic", "never", "sand", "pinage", "pinage:response=none", "studd"):
        for lang in twins(spec):
            result = evaluate("covertype", spec, lang, train=TRAIN, memory=True)
            periodic = periodic or result.r_sum
            row(spec, lang, *(result[name] for name in FIELDS), result.r_sum / periodic)


def students() -> None:
    """STUDD's cheaper student against the published one, over eight seeds."""
    heading("spec", "first change found", "its mean delay", "accuracy", "RRO")
    for spec in ("studd", "studd:preset=paper"):
        results = [evaluate("abrupt-insects", spec, seed=seed) for seed in range(8)]
        delays = [x.alarms[0] - 1775 for x in results if x.alarms and 1775 <= x.alarms[0] < 3550]
        means = (fmean(result[name] for result in results) for name in ("accuracy", "rro"))
        row(spec, len(delays), fmean(delays), *means)


def kdd_ten_times() -> None:
    heading("pipeline", "twin", "accuracy", "refits", "seconds", "peak MB", "peak MB on a tenth")
    sample = pa.table(read_stream("kddcup99-10pct"))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kdd.parquet")
        pyarrow.parquet.write_table(pa.concat_tables([sample] * 10), path, len(sample))
        for spec in ("never", "sand", "studd", "iks", "pinage", "periodic"):
            for lang in twins(spec):
                tenth = evaluate(path, spec, lang, train=TRAIN, memory=True, rows=len(sample))
                start = time.perf_counter()
                whole = evaluate(path, spec, lang, train=TRAIN, memory=True)
                took = time.perf_counter() - start
                row(
                    spec, lang, whole.accuracy, whole.refits, took, whole.m_peak_mb, tenth.m_peak_mb
                )


def forests() -> None:
    heading("model", "accuracy", "r_sum", "times faster", "refits")
    usual = None
    for model in ("forest", "fast-forest", "moa:trees.BatchForest", "hoeffding-tree"):
        result = evaluate("covertype", "iks", model=model, train=TRAIN)
        usual = usual or result.r_sum
        row(model, result.accuracy, result.r_sum, usual / result.r_sum, result.refits)


if __name__ == "__main__":
    run_parts(covertype, forests, students, kdd_ten_times)
