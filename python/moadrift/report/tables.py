"""A folder's cells as one table, and their means over seeds."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from moadrift.bench.folder import Folder
from moadrift.bench.scores import DETECTION_SCORES, all_scores
from moadrift.files import replacing

MEASURES = [
    "accuracy", "f1", "kappa", "req_labels", "detections", "refits", "dd_us_per_row", "r_predict",
    "r_dd", "r_handle", "r_sum", "rro", "m_peak_mb", "ram_hours", "pgucr", "lift_per_drift",
    *DETECTION_SCORES,
]  # fmt: skip
WHAT = ["stream", "detector", "lang", "model", "seed", "status", "error", "group", "method"]
COUNTS = [
    "train", "cooldown", "label_delay", "block", "rows", "detections", "refits", "false_alarms",
    "tolerance", "threads",
]  # fmt: skip
ONLY_DRAWN = ["curve", "explanation", "features"]
LONGEST_CELL = 32_767  # in a spreadsheet
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def cell_table(folder: Folder) -> pd.DataFrame:
    """One line for each cell of the latest grid, with its scores."""
    plan = folder.plan()
    lines: list[dict[str, Any]] = []
    for cell in plan["cells"]:
        record = folder.record(cell["key"]) or {"status": "not run"}
        record.pop("limits", None)
        lines.append(record.pop("result", {}) | record | cell)
    done = [line for line in lines if line["status"] == "ok"]
    nevers = {(line["group"], line["seed"]): line for line in done if line["detector"] == "never"}
    twins: dict[Any, list[dict[str, Any]]] = {}
    for line in done:
        never = nevers.get((line["group"], line["seed"]))
        line |= all_scores(line, never, plan["tolerance"], plan["update_cost"])
        twins.setdefault((line["group"], line["method"], line["seed"]), []).append(line)
    for pair in twins.values():
        outcomes = {(tuple(line["alarms"]), line["accuracy"]) for line in pair}
        for line in pair:
            line["twins_agree"] = len(outcomes) == 1 if len(pair) > 1 else None
    table = pd.DataFrame(lines)
    table = table.reindex(columns=list(dict.fromkeys([*WHAT, *MEASURES, *COUNTS, *table.columns])))
    return table.astype(dict.fromkeys(MEASURES, float))


def summary_table(cells: pd.DataFrame) -> pd.DataFrame:
    """Means over the seeds for which a measure is defined, and sample deviations as `NAME_sd`."""
    runs = cells[cells.status == "ok"].groupby(["group", "method", "lang"], sort=False)
    summary = runs[MEASURES].mean().join(runs[MEASURES].std().add_suffix("_sd"))
    summary.insert(0, "seeds", runs.size())
    return summary.reset_index()


def write_csv(table: pd.DataFrame, path: Path) -> None:
    table = table.drop(columns=ONLY_DRAWN, errors="ignore")
    whole = [name for name in COUNTS if name in table and not (table[name].dropna() % 1).any()]
    texts = table.select_dtypes(exclude=["number", "bool"]).map(_as_text)
    with replacing(path) as draft:
        table.astype(dict.fromkeys(whole, "Int64")).assign(**texts).to_csv(draft, index=False)


def _as_text(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, list | dict):
        text = json.dumps(value)
        return text if len(text) <= LONGEST_CELL else "too long: see the file in cells/"
    return (
        f"'{value}"
        if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
        else value
    )
