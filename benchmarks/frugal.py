"""The figures of docs/frugal.md. Only the part `cost` is timed, and needs a quiet machine.

The real streams are read from the folder that MOADRIFT_DATA names, as NAME.arff.gz.
"""

import os
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from subprocess import run
from sys import executable
from typing import Any

import numpy as np
from common import LANGS, heading, row, run_parts
from moadrift import Result, evaluate

SHORT = ("insects", "abrupt-insects", "gas-sensor-batches1-6", "outdoor")
SEVEN = (*SHORT, "bike", "electricity", "covertype")
OTHERS = ("ozone", "kddcup99-10pct-binary")
LONG_TRAINING = ("covertype", "kddcup99-10pct-binary")
PARTS = ("neighbours", "short-memory", "long-memory", "doubt", "alarms", "forgetting", "saving")
SEEDS = range(1, 6)


@cache
def measured(stream: str, spec: str = "frugal", **options: Any) -> Result:
    path = Path(os.environ["MOADRIFT_DATA"], f"{stream}.arff.gz")
    return evaluate(path, spec, train=5000 if stream in LONG_TRAINING else 500, **options)


def percent(*shares: Any) -> list[str]:
    return [f"{100 * share:.1f}" for share in shares]


def summary(results: list[Result]) -> list[str]:
    """Each accuracy, their mean, and the mean share of labels."""
    accuracies = [result["accuracy"] for result in results]
    return percent(*accuracies, fmean(accuracies), fmean(x.req_labels for x in results))


def streams() -> None:
    specs = ("never", "periodic", "sampled", "frugal")
    heading("stream", *specs, "its labels", "its alarms")
    for stream in (*SEVEN, *OTHERS):
        accuracies = (measured(stream, spec).accuracy for spec in specs)
        own = measured(stream)
        row(stream, *percent(*accuracies, own.req_labels), own.detections)
    means = (fmean(measured(stream, spec)["accuracy"] for stream in SEVEN) for spec in specs)
    row("mean of the seven", *percent(*means), "", "")


def parts() -> None:
    heading("without", *SEVEN, "mean", "labels")
    row("nothing", *summary([measured(stream) for stream in SEVEN]))
    for part in PARTS:
        row(part, *summary([measured(stream, without=part) for stream in SEVEN]))


def budgets() -> None:
    heading("budget", *SEVEN, "mean", "labels")
    for budget in (0.01, 0.02, 0.05, 0.2):
        row(budget, *summary([measured(stream, budget=budget) for stream in SEVEN]))


def delays() -> None:
    heading("delay", "detector", *SHORT, "mean", "labels")
    for delay in (10, 100):
        for spec in ("frugal", "sampled"):
            row(delay, spec, *summary([measured(x, spec, label_delay=delay) for x in SHORT]))


def generated(folder: str, kind: str, rows: int, changes: Sequence[int], seed: int) -> Path:
    path = Path(folder, f"{kind}-{rows}-{seed}.arff")
    starts = ",".join(map(str, changes)) or "none"
    options = ["--rows", str(rows), "--changes", starts, "--seed", str(seed), "--out", str(path)]
    run([executable, "-m", "moadrift", "generate", kind, *options], check=True, capture_output=True)
    return path


def recovered(result: Result, change: int) -> float:
    """The accuracy from 5,000 to 10,000 rows after a change."""
    return fmean(y or 0 for end, y in result.curve if change + 5000 < end <= change + 10_000)


def label_drift() -> None:
    changes = (10_000, 20_000, 30_000)
    heading("stream", "detector", *(f"after {x:,}" for x in changes), "widest gap", "all", "labels")
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("sea", "agrawal"):
            paths = [generated(folder, kind, 40_000, changes, seed) for seed in SEEDS]
            periodic = None
            for spec, part in [("periodic", None), ("frugal", None), ("frugal", "forgetting")]:
                runs = [evaluate(x, spec, seed=seed, without=part) for seed, x in zip(SEEDS, paths)]
                late = np.array([[recovered(x, change) for change in changes] for x in runs])
                periodic = late if periodic is None else periodic
                means = (fmean(x[field] for x in runs) for field in ("accuracy", "req_labels"))
                name = f"{spec} without {part}" if part else spec
                row(kind, name, *percent(*late.mean(axis=0), (periodic - late).max(), *means))


def stable() -> None:
    heading("100,000 stable rows", "labels by seed", "accuracy", "never's")
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("sea", "agrawal", "mean"):
            paths = [generated(folder, kind, 100_000, (), seed) for seed in SEEDS]
            own, never = (
                [evaluate(path, spec, seed=seed) for seed, path in zip(SEEDS, paths)]
                for spec in ("frugal", "never")
            )
            means = (fmean(x["accuracy"] for x in runs) for runs in (own, never))
            row(kind, ", ".join(percent(*(x.req_labels for x in own))), *percent(*means))


def random_labels() -> None:
    """Drifting features keep it spending, so a leak would show."""
    random = np.random.default_rng(0)
    rows = random.normal(size=(20_000, 5)) + (np.arange(20_000) // 700)[:, None]
    result = evaluate((rows, random.integers(4, size=len(rows))), "frugal")
    heading("accuracy on four random classes", "labels")
    row(*percent(result.accuracy, result.req_labels))


def cost() -> None:
    heading("stream", "twin", "µs/row", "RRO", "r_sum", "periodic's r_sum")
    for stream in SEVEN:
        periodic = measured(stream, "periodic", memory=True)
        for lang in LANGS:
            own = measured(stream, lang=lang, memory=True)
            row(stream, lang, own.dd_us_per_row, own.rro, own.r_sum, periodic.r_sum)


if __name__ == "__main__":
    run_parts(streams, parts, budgets, delays, label_drift, stable, random_labels, cost)
