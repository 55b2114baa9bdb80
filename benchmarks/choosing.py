"""Runs the grids in choosing/, and writes their tables into docs/choosing.md.

The real streams are read from the folder that MOADRIFT_DATA names. Only `cost` is timed.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
from common import HERE, run_parts
from moadrift.detectors import BASELINES, REGISTRY
from moadrift.streams.generate.recipe import Recipe

HOME = HERE / "choosing"
PAGE = HERE.parent / "docs" / "choosing.md"
# Out of step with every batch and stride.
CHANGES = list(range(4567, 54_000, 5051))
RECIPES = {
    **{
        kind: Recipe(kind, 55_000, CHANGES, recurring=True)
        for kind in ("mean", "spread", "correlation", "category")
    },
    "one-in-100": Recipe("mean", 55_000, CHANGES, recurring=True, features=100, moved=1),
    "stable": Recipe("mean", 100_500, [], features=50),
}
REAL = {
    "insects": "insects", "abrupt-insects": "abrupt insects", "gas-sensor-batches1-6": "gas",
    "outdoor": "outdoor", "ozone": "ozone", "bike": "bike", "electricity": "electricity",
    "covertype": "Covertype", "kddcup99-10pct-binary": "KDD",
}  # fmt: skip


def bench(name: str) -> pd.DataFrame:
    """Cells that are already done are not run again."""
    streams = HOME / "streams"
    streams.mkdir(exist_ok=True)
    for stream, recipe in RECIPES.items():
        if not (path := streams / f"{stream}.arff").exists():
            recipe.save(path)
    for file in (f"{stream}.arff.gz" for stream in REAL):
        if not (streams / file).exists():
            (streams / file).symlink_to(Path(os.environ["MOADRIFT_DATA"], file).absolute())
    command = [sys.executable, "-m", "moadrift", "bench", f"{name}.toml", "--out", name]
    subprocess.run(command, cwd=HOME, check=True)
    results = pd.read_csv(HOME / name / "results.csv")
    results["stream"] = results.stream.str.extract(r"streams/([^.]*)")
    return results.set_index("detector")


def publish(name: str, table: pd.DataFrame) -> None:
    lines = [["Detector", *table.columns], ["---"] * (1 + table.shape[1])]
    lines += [[f"`{detector}`", *map(str, cells)] for detector, cells in table.iterrows()]
    text = "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
    marked = rf"(<!-- {name} -->\n)(\|.*\n)*"
    PAGE.write_text(re.sub(marked, lambda found: found[1] + text, PAGE.read_text()))


def found(run: pd.Series) -> str:
    return f"{run.recall * len(CHANGES):.0f} in {run.delay:,.0f}" if run.recall else "0"


def accuracy(run: pd.Series) -> str:
    return f"{100 * run.accuracy:.0f} ({100 * run.req_labels:.0f})"


def quality() -> None:
    results = bench("quality")
    streams = dict(list(results.groupby("stream")))
    seen = {kind: streams[kind].apply(found, axis=1) for kind in RECIPES if kind != "stable"}
    made = results[results.stream.isin(RECIPES)].groupby(level=0, sort=False)
    table = pd.DataFrame(seen | {"false alarms": made.false_alarms.sum().astype(int)})
    table = table.loc[results.index.unique()].drop(BASELINES, errors="ignore")
    table.insert(0, "needs", [REGISTRY[name].needs for name in table.index])
    publish("seen", table)
    real = pd.DataFrame({REAL[name]: streams[name].apply(accuracy, axis=1) for name in REAL})
    means = results[results.stream.isin(REAL)].groupby(level=0)[["accuracy", "req_labels"]].mean()
    real = real.assign(mean=means.apply(accuracy, axis=1))
    publish("real", real.loc[means.accuracy.sort_values(ascending=False).index])


def cost() -> None:
    results = bench("cost").drop(BASELINES, errors="ignore")
    fields = {"dd_us_per_row": ("µs per row", "{:.2g}"), "m_peak_mb": ("peak MB", "{:.0f}")}
    columns = {
        f"{lang.title()}, {title}": runs[field].map(form.format)
        for field, (title, form) in fields.items()
        for lang, runs in results.groupby("lang")
    }
    publish("cost", pd.DataFrame(columns))


if __name__ == "__main__":
    run_parts(quality, cost)
