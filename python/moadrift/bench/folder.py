"""A folder of results.

    format.json   the format's version
    plan.json     the latest grid: its title, its settings for scoring, and its cells
    cells/        one file for each cell that has ever finished here, named by its key

Each file appears whole or not at all. The tables and the report are made from these.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moadrift.bench.metrics import check_leader, leader
from moadrift.bench.scores import add_scores
from moadrift.errors import InputError
from moadrift.files import DRAFT_PREFIX, locked, replacing

if TYPE_CHECKING:
    from moadrift.bench.grid import Grid

FORMAT = 1
OURS = ("plan.json", "cells", "results.csv", "summary.csv", "report.html")

Record = dict[str, Any]
"""A cell's `status` (ok, failed or over limit), and its `result` or `error`."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def locked(self) -> Iterator["Folder"]:
        """Holds the folder. A second run waits, and then finds the first one's cells done."""
        self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path, self.path / ".lock"):
            self._claim()
            yield self

    def write_plan(self, grid: "Grid") -> None:
        settings = ("title", "metric", "tolerance", "update_cost", "study", "missing")
        plan = {name: getattr(grid, name) for name in settings}
        self._write("plan.json", plan | {"cells": [cell.describe() for cell in grid.cells]})

    def plan(self) -> dict[str, Any]:
        if not (self.path / "plan.json").is_file():
            raise InputError(f"{self.path}: expected a folder of results, found no plan.json in it")
        return self._read("plan.json")

    def lead_with(self, metric: str) -> None:
        """Changes the metric that leads the latest grid's tables and report."""
        check_leader(metric, {line["task"] for line in self.lines() if line["status"] == "ok"})
        self._write("plan.json", self.plan() | {"metric": metric})

    def save(self, key: str, record: Record) -> None:
        self._write(f"cells/{key}.json", record)

    def record(self, key: str) -> Record | None:
        """Returns a cell's record, or None if it is missing or damaged."""
        try:
            return self._read(f"cells/{key}.json")
        except (FileNotFoundError, InputError):
            return None

    def lines(self) -> list[dict[str, Any]]:
        """Returns a line for each cell of the latest grid: its status, result and scores.

        A result's `metric` names the one that leads its group.
        """
        plan, lines = self.plan(), []
        for cell in plan["cells"]:
            record = self.record(cell["key"]) or {"status": "not run"}
            record.pop("limits", None)
            lines.append(record.pop("result", {}) | record | cell)
        done = [line for line in lines if line["status"] == "ok"]
        for line in done:
            line["metric"] = leader(plan.get("metric"), line.setdefault("task", "classification"))
        add_scores(done, plan["tolerance"], plan["update_cost"])
        return lines

    def _claim(self) -> None:
        if not (self.path / "format.json").exists():
            if taken := [name for name in OURS if (self.path / name).exists()]:
                raise InputError(
                    f"{self.path}: it has a {taken[0]} that is not ours; expected a new folder"
                )
            self._write("format.json", {"moadrift_results": FORMAT})
        if (found := self._read("format.json").get("moadrift_results")) != FORMAT:
            raise InputError(
                f"{self.path}: expected results of format {FORMAT}, found {found}; upgrade moadrift"
            )
        for pattern in (f"{DRAFT_PREFIX}*", f"cells/{DRAFT_PREFIX}*"):
            for draft in self.path.glob(pattern):
                shutil.rmtree(draft)

    def _write(self, name: str, content: Any) -> None:
        with replacing(self.path / name) as draft:
            draft.write_text(json.dumps(content), "utf-8")

    def _read(self, name: str) -> Any:
        try:
            return json.loads((self.path / name).read_bytes())
        except ValueError as fault:
            raise InputError(f"{self.path / name}: expected JSON, found a fault: {fault}") from None
