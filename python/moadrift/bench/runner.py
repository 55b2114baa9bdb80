"""Runs what a grid still lacks."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from moadrift.bench.cell import Cell
from moadrift.bench.cluster import run_on_cluster
from moadrift.bench.folder import Folder, Record
from moadrift.bench.grid import Grid
from moadrift.bench.pool import run_locally

OnCell = Callable[[Cell, Record, int, int], None]
"""Is told of each finished cell, with how many are done and how many there are to do."""


def run_grid(
    grid: Grid,
    folder: Folder,
    jobs: int = 1,
    scheduler: str | None = None,
    told: OnCell | None = None,
) -> None:
    """The caller holds the folder's lock."""
    folder.write_plan(grid)
    distinct = {cell.key: cell for cell in grid.cells}.values()
    wanted = [cell for cell in distinct if not _settled(folder.record(cell.key), grid)]
    records: Any = (
        run_on_cluster(wanted, grid.memory, grid.limits, scheduler)
        if scheduler and wanted
        else run_locally(wanted, grid.memory, grid.limits, jobs)
    )
    with closing(records):
        for done, (cell, record) in enumerate(records, 1):
            folder.save(cell.key, record)
            if told:
                told(cell, record, done, len(wanted))


def _settled(record: Record | None, grid: Grid) -> bool:
    """A failure may have been the machine's, so it is tried again. So is a limit that has moved."""
    return record is not None and (
        record["status"] == "ok" or record.get("limits") == str(grid.limits)
    )
