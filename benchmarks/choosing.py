"""Measures every detector at its defaults, and writes the tables of docs/choosing.md.

The real streams are read from the folder that MOADRIFT_DATA names. Only `cost` is timed.
"""

import os
import re
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import HERE, LANGS, best_seconds, run_parts
from moadrift import evaluate, make_detector, read_stream
from moadrift.bench.scores import detection_scores
from moadrift.detectors import BASELINES, REGISTRY
from moadrift.streams.generate.recipe import Recipe

PAGE = HERE.parent / "docs" / "choosing.md"
METHODS = ["multiscale", *(name for name in REGISTRY if name not in ("multiscale", *BASELINES))]
# Out of step with every batch and stride.
CHANGES = list(range(4567, 54_000, 5051))
ROWS, TOLERANCE = 55_000, 2000
RECIPES = {
    **{
        kind: Recipe(kind, ROWS, CHANGES, recurring=True)
        for kind in ("mean", "spread", "correlation", "category")
    },
    "one-in-100": Recipe("mean", ROWS, CHANGES, recurring=True, features=100, moved=1),
}
REAL = {
    "insects": "insects", "abrupt-insects": "abrupt insects", "gas-sensor-batches1-6": "gas",
    "outdoor": "outdoor", "ozone": "ozone", "bike": "bike", "electricity": "electricity",
}  # fmt: skip


def publish(name: str, table: pd.DataFrame) -> None:
    lines = [["Detector", *table.columns], ["---"] * (1 + table.shape[1])]
    lines += [[f"`{detector}`", *map(str, cells)] for detector, cells in table.iterrows()]
    text = "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
    marked = rf"(<!-- {name} -->\n)(\|.*\n)*"
    PAGE.write_text(re.sub(marked, lambda found: found[1] + text, PAGE.read_text()))


def seen() -> None:
    table = pd.DataFrame({"needs": [REGISTRY[name].needs for name in METHODS]}, METHODS)
    others = dict.fromkeys(METHODS, 0)
    for kind, recipe in RECIPES.items():
        with tempfile.TemporaryDirectory() as folder:
            recipe.save(path := Path(folder, "stream.arff"))
            stream = read_stream(path)
        for name in METHODS:
            alarms = evaluate(stream, name, model="hoeffding-tree").alarms
            scores = detection_scores(alarms, CHANGES, range(ROWS), TOLERANCE)
            found = round(scores["recall"] * len(CHANGES))
            table.loc[name, kind] = f"{found} in {scores['delay']:,.0f}" if found else "0"
            others[name] += scores["false_alarms"]
    publish("seen", table.assign(**{"false alarms": others}))


def real() -> None:
    def cell(outcome: np.ndarray) -> str:
        return "{:.0f} ({:.0f})".format(*100 * outcome)

    names = [*(x for x in METHODS if x != "frugal"), "never", "periodic", "no-change"]
    outcomes = np.zeros((len(names), len(REAL), 2))
    for column, stream in enumerate(REAL):
        frame = read_stream(Path(os.environ["MOADRIFT_DATA"], f"{stream}.arff.gz"))
        for line, name in enumerate(names):
            result = evaluate(frame, name, model="fast-forest")
            outcomes[line, column] = result.accuracy, result.req_labels
    means = outcomes.mean(axis=1)
    cells = [[*map(cell, own), cell(mean)] for own, mean in zip(outcomes, means)]
    table = pd.DataFrame(cells, names, [*REAL.values(), "mean"])
    publish("real", table.iloc[np.argsort(-means[:, 0])])


def cost() -> None:
    def fresh(name: str, lang: str) -> None:
        make_detector(name, lang).update_many(rows)

    rows = np.random.default_rng(0).normal(size=(100_000, 50))
    names = [name for name in METHODS if REGISTRY[name].needs == "features"]
    columns = {
        f"{lang.title()}, µs per row": [
            f"{1e6 / len(rows) * best_seconds(partial(fresh, name, lang), 2):.2g}" for name in names
        ]
        for lang in LANGS
    }
    publish("cost", pd.DataFrame(columns, names))


if __name__ == "__main__":
    run_parts(seen, real, cost)
