"""The figures of docs/monitoring.md. Only the part `speed` is timed, and needs a quiet machine.

`accuracy` and `regression` read real tables, in time order and with the target last, from the
folder MOADRIFT_DATA/tables. MOADRIFT_ROWS shortens `speed` and `memory`, for a trial.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from common import HERE, heading, peer_python, row, run_parts
from moadrift import monitor
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

ROWS = int(os.environ.get("MOADRIFT_ROWS", 1_000_000))
COLUMNS, PERIODS = 50, 50
PERIOD, LONGEST, LABEL_SHARE, SEEDS = 2000, 100_000, 0.02, range(5)
# The rows to train on, which as many reference rows follow, and the columns that are no features.
CLASSIFIED = {
    "flights-late": (20_000, ["scheduled"]),
    "census-employment": (20_000, ["year", "prediction", "predicted_probability"]),
    "bank-marketing": (5000, ["period"]),
    "insects-gradual": (4000, []),
    "hotel-bookings": (5000, ["timestamp", "y_pred", "y_pred_proba"]),
}
REGRESSED = {
    "flights-delay": (20_000, ["scheduled"]),
    "gas-turbine": (5000, ["CO"]),
    "metro-traffic": (5000, ["date_time"]),
    "victoria-demand": (8000, ["Time"]),
}


def peer_command(package: str, *arguments: object) -> list[Any]:
    return [peer_python(package), HERE / "monitoring_peers.py", *map(str, arguments)]


def logged(name: str) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, str] | None]:
    """Gives the reference and production as a boosted model logs them, and its score columns."""
    train, unused = (CLASSIFIED | REGRESSED)[name]
    table = pd.read_parquet(Path(os.environ["MOADRIFT_DATA"], "tables", f"{name}.parquet"))
    table = table.drop(columns=unused).head(2 * train + LONGEST)
    *features, target = table.columns
    words = table[features].select_dtypes(exclude=["integer", "floating"])
    x = table[features].assign(**{k: pd.factorize(words[k], sort=True)[0] for k in words})
    kind = HistGradientBoostingRegressor if name in REGRESSED else HistGradientBoostingClassifier
    y = table[target].astype(float) if name in REGRESSED else "c" + table[target].astype(str)
    x = x.astype(float)
    model = kind(max_iter=30, early_stopping=False, random_state=0).fit(x[:train], y[:train])
    log, scores = x.assign(predicted=model.predict(x), actual=y), None
    if name in CLASSIFIED:
        scores = {label: f"p_{label}" for label in model.classes_}
        log[list(scores.values())] = model.predict_proba(x)
    end = len(log) - (len(log) - 2 * train) % PERIOD
    return log[train : 2 * train], log[2 * train : end].reset_index(drop=True), scores


def errors(name: str, metric: str) -> list[float]:
    """Gives the figures of one line of `compare`."""
    reference, production, scores = logged(name)
    misses = (
        production.predicted == production.actual
        if scores
        else production.eval("predicted - actual")
    )
    power, scale = 2 if metric == "rmse" else 1, 100 if scores else 1

    def measured(known: Any) -> np.ndarray:
        losses = (misses.astype(float).abs() ** power).where(known)
        return losses.groupby(losses.index // PERIOD).mean().to_numpy() ** (1 / power)

    true = measured(misses.notna())

    def ours(known: np.ndarray) -> list[float]:
        shown = production.assign(actual=production.actual.where(known))
        options = {"prediction": "predicted", "score": scores, "target": "actual", "metric": metric}
        found = monitor(shown, reference=reference, every=PERIOD, **options).performance
        inside = (found.low <= true) & (true <= found.high)
        errors = (np.abs(x - true).mean() * scale for x in (measured(known), found.estimate))
        return [*errors, 100 * inside.mean(), (found.high - found.low).mean() * scale]

    with tempfile.TemporaryDirectory() as folder:
        reference.to_parquet(Path(folder, "reference.parquet"), index=False)
        production.to_parquet(Path(folder, "production.parquet"), index=False)
        said = subprocess.check_output(peer_command("nannyml", "estimate", folder, PERIOD, metric))
    theirs = np.abs(json.loads(said.splitlines()[-1])[0] - true).mean() * scale
    draws = [np.random.default_rng(seed).random(len(production)) for seed in SEEDS]
    # The model's least confident tenth, or its largest predictions, get over half of the labels.
    doubt = -production[list(scores.values())].max(axis=1) if scores else production.predicted
    tilt = np.where(doubt.rank(pct=True, method="first") > 0.9, 6, 4 / 9)
    at_random, by_doubt = (
        np.mean([ours(each < LABEL_SHARE * weights) for each in draws], axis=0)
        for weights in (1, tilt)
    )
    return [theirs, ours(draws[0] < 0)[1], *at_random, *by_doubt[:3]]


def compare(cases: list[tuple[str, str]]) -> list[list[float]]:
    heading(
        *("table", "metric", "no labels: NannyML", "ours"),
        *("2% at random: their mean", "ours", "% inside", "width"),
        *("2% by doubt: their mean", "ours", "% inside"),
    )
    lines = []
    for case in cases:
        lines.append(errors(*case))
        row(*case, *(f"{x:.2f}" for x in lines[-1]))
    return lines


def accuracy() -> None:
    lines = compare([(name, "accuracy") for name in CLASSIFIED])
    row("mean", "", *(f"{x:.2f}" for x in np.mean(lines, axis=0)))


def regression() -> None:
    compare([(name, metric) for name in REGRESSED for metric in ("mae", "rmse")])


def made_up(rows: int, seed: int, drifts: bool) -> Iterator[pa.Table]:
    """Yields normal columns and a classifier's log. Five columns shift halfway."""
    random = np.random.default_rng(seed)
    for first in range(0, rows, 100_000):
        x = random.normal(size=(COLUMNS, min(100_000, rows - first)))
        x[:5] += 0.5 * drifts * (first + np.arange(x.shape[1]) >= rows // 2)
        yes = expit(x[0] + x[1] - x[5])
        actual = np.where(random.random(len(yes)) < yes, "yes", "no")
        hidden = random.random(len(yes)) < drifts * (1 - LABEL_SHARE)
        yield pa.table(
            {f"x{i}": column for i, column in enumerate(x)}
            | {"predicted": np.where(yes > 0.5, "yes", "no"), "p_no": 1 - yes, "p_yes": yes}
            | {"actual": pa.array(actual, mask=hidden)}
        )


def write_logs(folder: Path, rows: int) -> None:
    for name, size, seed in (("reference", ROWS // PERIODS, 0), ("production", rows, 1)):
        parts = made_up(size, seed, drifts=name == "production")
        with pq.ParquetWriter(folder / f"{name}.parquet", (first := next(parts)).schema) as file:
            file.write_table(first)
            for part in parts:
                file.write_table(part)


def our_command(folder: Path) -> list[Any]:
    return [
        *(sys.executable, "-m", "moadrift", "monitor", folder / "production.parquet"),
        *("--reference", folder / "reference.parquet", "--out", folder / "out"),
        *("--every", str(ROWS // PERIODS), "--prediction", "predicted", "--class", "actual"),
        *("--score", "no=p_no", "--score", "yes=p_yes"),
    ]


def cost(command: list[Any]) -> tuple[float, float]:
    """Gives a whole process's seconds, and its peak memory in MB as GNU time reports it."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def speed() -> None:
    """Each tool may use every core. Ours runs once beforehand, to compile its kernels."""
    heading("tool", "seconds", "peak MB", "times ours")
    with tempfile.TemporaryDirectory() as name:
        write_logs(folder := Path(name), ROWS)
        cost(our_command(folder))
        row("moadrift", *(ours := cost(our_command(folder))), 1)
        for package in ("nannyml", "evidently"):
            theirs = cost(peer_command(package, f"{package}_report", folder, ROWS // PERIODS))
            row(package, *theirs, theirs[0] / ours[0])


def memory() -> None:
    heading("rows", "periods", "peak MB")
    for rows in (ROWS, 10 * ROWS):
        with tempfile.TemporaryDirectory() as name:
            write_logs(Path(name), rows)
            row(f"{rows:,}", rows * PERIODS // ROWS, cost(our_command(Path(name)))[1])


if __name__ == "__main__":
    run_parts(accuracy, regression, speed, memory)
