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


# Tables from the folder's tables/NAME.parquet, with the columns that are no features.
TABLES = {
    "census-employment": ["year", "prediction", "predicted_probability"],
    "flights-late": ["scheduled"],
    "insects-gradual": [],
}
TABLE_ROWS = 20_000


@cache
def measured(stream: str, spec: str = "frugal", **options: Any) -> Result:
    folder = Path(os.environ["MOADRIFT_DATA"])
    if stream in TABLES:
        path = folder / "tables" / f"{stream}.parquet"
        return evaluate(path, spec, rows=TABLE_ROWS, ignore=TABLES[stream], **options)
    train = 5000 if stream in LONG_TRAINING else 500
    return evaluate(folder / f"{stream}.arff.gz", spec, train=train, **options)


def over_seeds(stream: str, **options: Any) -> str:
    """The mean accuracy of `frugal`, with the least and the most."""
    scores = [measured(stream, seed=seed, **options)["accuracy"] for seed in range(5)]
    return "{} ({} to {})".format(*percent(fmean(scores), min(scores), max(scores)))


def percent(*shares: Any) -> list[str]:
    return [f"{100 * share:.1f}" for share in shares]


def summary(results: list[Result]) -> list[str]:
    """Each accuracy, their mean, and the mean share of labels."""
    accuracies = [result["accuracy"] for result in results]
    return percent(*accuracies, fmean(accuracies), fmean(x.req_labels for x in results))


def streams() -> None:
    baselines = ("no-change", "never", "periodic", "sampled")
    heading("stream", *baselines, "frugal", "its labels")
    for stream in (*SEVEN, *OTHERS, *TABLES):
        accuracies = percent(*(measured(stream, spec).accuracy for spec in baselines))
        row(stream, *accuracies, over_seeds(stream), *percent(measured(stream, seed=0).req_labels))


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
    heading("labels 100 rows late", "sampled", "frugal")
    for stream in SEVEN:
        sampled = measured(stream, "sampled", label_delay=100)
        row(stream, *percent(sampled.accuracy), over_seeds(stream, label_delay=100))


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
