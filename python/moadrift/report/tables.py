"""A folder's cells as one table, and their means over seeds."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from moadrift.bench.folder import Folder
from moadrift.bench.metrics import COUNTS, METRICS
from moadrift.core.config import LoopOptions
from moadrift.files import replacing

WHAT = ["stream", "detector", "lang", "model", "seed", "status", "error", "group", "method"]
WHOLE_NUMBERS = [
    *(option.name for option in fields(LoopOptions) if option.type in (int, int | None)),
    *COUNTS,
    "rows",
    "tolerance",
]
NOT_IN_CSV = ["curve", "explanation", "features", "evidence"]
LONGEST_CELL = 32_767  # in a spreadsheet
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def cell_table(folder: Folder) -> pd.DataFrame:
    """Returns the folder's lines. A metric that is newer than its cells stays empty."""
    table = pd.DataFrame(folder.lines())
    columns = dict.fromkeys([*WHAT, *METRICS, *WHOLE_NUMBERS, *table.columns])
    return table.reindex(columns=list(columns)).astype(dict.fromkeys(METRICS, float))


def summary_table(cells: pd.DataFrame) -> pd.DataFrame:
    """Means over the seeds for which a measure is defined, and sample deviations as `NAME_sd`."""
    runs = cells[cells.status == "ok"].groupby(["group", "method", "lang"], sort=False)
    summary = runs[[*METRICS]].mean().join(runs[[*METRICS]].std().add_suffix("_sd"))
    summary.insert(0, "seeds", runs.size())
    return summary.reset_index()


def write_csv(table: pd.DataFrame, path: Path) -> None:
    table = table.drop(columns=NOT_IN_CSV, errors="ignore")
    whole = [x for x in WHOLE_NUMBERS if x in table and not (table[x].dropna() % 1).any()]
    texts = table.select_dtypes(exclude=["number", "bool"]).map(_as_text)
    with replacing(path) as draft:
        table.astype(dict.fromkeys(whole, "Int64")).assign(**texts).to_csv(draft, index=False)


def _as_text(value: Any) -> Any:
    """Spells a cell so that a spreadsheet can hold it, and runs none of it as a formula."""
    if isinstance(value, list | dict):
        text = json.dumps(value)
        return text if len(text) <= LONGEST_CELL else "too long: see the file in cells/"
    return (
        f"'{value}"
        if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
        else value
    )
