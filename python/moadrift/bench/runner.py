"""Runs what a grid still lacks."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from moadrift.bench.cell import Cell
from moadrift.bench.cluster import run_on_cluster
from moadrift.bench.folder import Folder, Record
from moadrift.bench.grid import Grid
from moadrift.bench.pool import run_locally


def run_grid(
    grid: Grid,
    folder: Folder,
    jobs: int = 1,
    scheduler: str | None = None,
    *,
    resume: bool = True,
    on_cell: Callable[[Cell, Record, int, int], None] = lambda *_: None,
    on_progress: Callable[[Cell, float], None] = lambda *_: None,
) -> None:
    """Runs the cells, and saves each as it finishes. The caller holds the folder's lock.

    Args:
        resume: Whether to keep the results that the folder already has.
        on_cell: Is told of a finished cell, how many are done, and how many there are to do.
        on_progress: Is told the share that a cell on this machine has done.
    """
    folder.write_plan(grid)
    wanted = list({cell.key: cell for cell in grid.cells}.values())
    if resume:
        wanted = [cell for cell in wanted if not _settled(folder.record(cell.key), grid)]
    records: Any = (
        run_on_cluster(wanted, grid.limits, scheduler)
        if scheduler and wanted
        else run_locally(wanted, grid.limits, jobs, on_progress)
    )
    with closing(records):
        for done, (cell, record) in enumerate(records, 1):
            folder.save(cell.key, record)
            on_cell(cell, record, done, len(wanted))


def _settled(record: Record | None, grid: Grid) -> bool:
    """Says whether a record stands. A failure may have been the machine's, and limits can move."""
    return record is not None and (
        record["status"] == "ok" or record.get("limits") == str(grid.limits)
    )
