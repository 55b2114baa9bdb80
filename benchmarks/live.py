"""The figures of docs/live.md. Only the part `cost` is timed, and needs a quiet machine.

The real tables are read from the folder that MOADRIFT_DATA names, as tables/NAME.parquet.
"""

import os
import time
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from common import heading, row, run_parts
from moadrift import Live
from scipy.special import expit
from sklearn import metrics
from sklearn.base import clone
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression

PUSH, LATE_PUSHES, LATER_ROWS, REFIT_ROWS = 500, 2, 30_000, 2000
BOOSTING = {"max_iter": 40, "early_stopping": False, "random_state": 0}
PLAIN = HistGradientBoostingClassifier(**BOOSTING), metrics.accuracy_score
WEIGHTED = (
    HistGradientBoostingClassifier(class_weight="balanced", **BOOSTING),
    metrics.balanced_accuracy_score,
)
REGRESSOR = HistGradientBoostingRegressor(**BOOSTING), metrics.mean_absolute_error
# Each table's training rows, model and metric, and the columns that are no features.
TABLES = {
    "flights-late": (20_000, PLAIN, "scheduled"),
    "census-employment": (20_000, PLAIN, "year prediction predicted_probability"),
    "insects-gradual": (5000, PLAIN, ""),
    "bank-marketing": (10_000, WEIGHTED, "period"),
    "hotel-bookings": (10_000, WEIGHTED, "timestamp y_pred y_pred_proba"),
    "bike-hourly": (5000, REGRESSOR, "date_time"),
    "gas-turbine": (7000, REGRESSOR, "CO"),
}


def served(model: Any, rows: Any, labels: Any, train: int, **options: Any) -> tuple[Any, float]:
    """Gives the predictions after training, and the share of labels requested."""
    live = Live(model, rows[:train], labels[:train], **options)
    steps = []
    for first in range(train, len(rows), PUSH):
        if len(steps) > LATE_PUSHES:
            due = steps[-1 - LATE_PUSHES].wanted
            live.label(due, labels[due])
        steps.append(live.push(rows[first : first + PUSH]))
    return np.concatenate([step.predictions for step in steps]), live.req_labels


def on_all_labels(model: Any, rows: Any, labels: Any, train: int, window: int) -> Any:
    parts = []
    for first in range(train, len(rows), REFIT_ROWS):
        if (known := first - LATE_PUSHES * PUSH) > train:
            chosen = slice(max(0, known - window), known)
            model = clone(model).fit(rows[chosen], labels[chosen])
        parts.append(model.predict(rows[first : first + REFIT_ROWS]))
    return np.concatenate(parts)


def tables() -> None:
    heading("table", "left alone", "all labels", "Live", "least", "most", "its labels")
    for name, (train, (kind, metric), left_out) in TABLES.items():
        table = pd.read_parquet(Path(os.environ["MOADRIFT_DATA"], "tables", f"{name}.parquet"))
        table = table.drop(columns=left_out.split())[: train + LATER_ROWS]
        labels = table.pop(table.columns[-1]).to_numpy()
        coded = table.apply(lambda x: x if x.dtype.kind in "if" else x.factorize(sort=True)[0])
        rows = coded.to_numpy(float)
        model = clone(kind).fit(rows[:train], labels[:train])
        refitted = [on_all_labels(model, rows, labels, train, x) for x in (len(rows), 5000)]
        made, shares = zip(*(served(model, rows, labels, train, seed=seed) for seed in range(3)))
        unit, best = (1, min) if kind is REGRESSOR[0] else (100, max)
        alone, *others = (
            unit * metric(labels[train:], x)
            for x in (model.predict(rows[train:]), *refitted, *made)
        )
        own = others[2:]
        row(name, alone, best(others[:2]), fmean(own), min(own), max(own), 100 * fmean(shares))


def harm() -> None:
    """The rule never changes. Where rows drift, they move along features that it ignores."""
    heading("rows", "class weights", "mean gain", "worst", "best", "labels")
    train, size = 10_000, 25_000
    for drift, (kind, metric) in product((0, 2), (PLAIN, WEIGHTED)):
        gains, shares = [], []
        for seed in range(20):
            random = np.random.default_rng(seed)
            rows = random.normal(size=(size, 8))
            rows[train:, 4:] += np.linspace(0, drift, size - train)[:, None]
            odds = rows[:, :3].sum(axis=1) + rows[:, 0] * rows[:, 3] - 4 * (kind is WEIGHTED[0])
            labels = random.random(size) < expit(odds)
            model = clone(kind).fit(rows[:train], labels[:train])
            made, share = served(model, rows, labels, train, seed=seed)
            own, alone = (metric(labels[train:], x) for x in (made, model.predict(rows[train:])))
            gains.append(100 * (own - alone))
            shares.append(100 * share)
        weighted = kind is WEIGHTED[0]
        row(
            "drifting" if drift else "stable",
            weighted,
            *(f(gains) for f in (fmean, min, max)),
            fmean(shares),
        )


def cost() -> None:
    """Processor time for single rows, pushed and predicted by turns. Labels are not timed."""
    heading("model", "who serves", "predict, µs", "push, µs", "ratio")
    rows = np.random.default_rng(0).normal(size=(9000, 10))
    for kind in (RandomForestClassifier(), HistGradientBoostingClassifier(), LogisticRegression()):
        labels = rows[:, 0] + rows[:, 1] > 0
        model = kind.fit(rows[:1000], labels[:1000])
        live = Live(model, rows[:1000], labels[:1000])
        for first, truth in (1000, labels), (4200, ~labels):
            for start in range(first, first + 3000, 100):
                wanted = live.push(rows[start : start + 100]).wanted
                live.label(wanted, truth[wanted])
            seconds = np.zeros(2)
            for place in range(first + 3000, first + 3200):
                for side, call in enumerate((model.predict, live.push)):
                    began = time.thread_time()
                    call(rows[place : place + 1])
                    seconds[side] += time.thread_time() - began
            serves = "the original" if live.original_serves else "the challenger"
            row(type(kind).__name__, serves, *(1e6 * seconds / 200), seconds[1] / seconds[0])


if __name__ == "__main__":
    run_parts(tables, harm, cost)
