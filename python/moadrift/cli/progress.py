"""Shows on standard error how far a series of runs has come."""

from typing import Self

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from moadrift.bench.cell import Cell
from moadrift.bench.folder import Record


class ProgressDisplay:
    """A line for each finished cell, and on a terminal a bar for each running one.

    If `brief`, the cells differ only in their detectors, and the caller reports any errors.
    """

    def __init__(self, brief: bool = False) -> None:
        self.brief = brief
        self.console = Console(
            stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True
        )
        self.bars: dict[str, TaskID] = {}
        self.display = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=self.console,
            transient=True,
            auto_refresh=False,
        )

    def __enter__(self) -> Self:
        if self.console.is_terminal:
            self.display.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self.console.is_terminal:
            self.display.stop()

    def show(self, cell: Cell, done: float) -> None:
        if cell.key not in self.bars:
            self.bars[cell.key] = self.display.add_task(self._title(cell), total=None)
        total = 1 if done >= 0 else None
        self.display.update(self.bars[cell.key], total=total, completed=done, refresh=True)

    def end(self, cell: Cell, record: Record, done: int, total: int) -> None:
        if cell.key in self.bars:
            self.display.remove_task(self.bars.pop(cell.key))
        outcome = record["status"] if self.brief else record.get("error", "ok")
        self.console.print(f"[{done}/{total}] {self._title(cell)}: {outcome}")

    def _title(self, cell: Cell) -> str:
        title = f"{cell.method} in {cell.config.lang}"
        return title if self.brief else f"{title} on {cell.group}, seed {cell.config.seed}"
