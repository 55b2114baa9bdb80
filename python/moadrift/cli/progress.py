"""Shows on standard error how far a series of runs has come."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


class ProgressDisplay:
    """A bar on a terminal, and otherwise a line for each finished run."""

    def __init__(self, runs: int) -> None:
        self.runs, self.begun = runs, 0
        self.console = Console(stderr=True, markup=False, highlight=False)
        self.bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=self.console,
            transient=True,
            # Drawing from a thread of its own would take time from the run being measured.
            auto_refresh=False,
            disable=not self.console.is_terminal,
        )

    def __enter__(self) -> Self:
        self.bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self.console.is_terminal:
            self.bar.stop()

    def begin(self, description: str) -> None:
        self.begun += 1
        self.description = f"[{self.begun}/{self.runs}] {description}"
        self.started = time.monotonic()
        self.task = self.bar.add_task(self.description, total=None)

    def show(self, done: float) -> None:
        self.bar.update(self.task, total=1 if done >= 0 else None, completed=done, refresh=True)

    def end(self) -> None:
        self.bar.remove_task(self.task)
        if not self.console.is_terminal:
            self.console.print(f"{self.description}: {time.monotonic() - self.started:.1f} s")
