"""Runs cells on this machine, and turns whatever happens into a record."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from functools import partial

from moadrift.bench.cell import Cell
from moadrift.bench.folder import Record
from moadrift.bench.measuring import Progress
from moadrift.bench.worker import Limits, OverLimit, Worker, libraries_before_fork
from moadrift.core.config import RunConfig
from moadrift.errors import MoaError, described


class Pool:
    """Keeps workers for later runs that need the same libraries."""

    def __init__(self) -> None:
        self._idle: dict[tuple[str, ...] | None, list[Worker]] = {}
        self._started: list[Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def record(self, config: RunConfig, limits: Limits, progress: Progress | None = None) -> Record:
        libraries = libraries_before_fork(config)
        idle = self._idle.setdefault(libraries, [])
        try:
            worker = self._take(idle)
            try:
                result = worker.run(config, progress, limits)
            finally:
                if config.memory and libraries is None:  # it could not fork, so it is used up
                    worker.kill()
                idle.append(worker)
        except OverLimit as excess:
            return {"status": "over limit", "error": str(excess), "limits": str(limits)}
        except Exception as failure:
            return {"status": "failed", "error": described(failure)}
        return {"status": "ok", "result": result.to_dict()}

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._started:
            worker.kill()

    def _take(self, idle: list[Worker]) -> Worker:
        with self._lock:
            if self._closed:
                raise MoaError("the run was stopped")
            while idle:
                if (worker := idle.pop()).alive:
                    return worker
            self._started = [*(worker for worker in self._started if worker.alive), Worker()]
            return self._started[-1]


def run_locally(
    cells: list[Cell], limits: Limits, jobs: int, progress: Callable[[Cell, float], None]
) -> Iterator[tuple[Cell, Record]]:
    threads = ThreadPoolExecutor(jobs)
    try:
        with closing(Pool()) as pool:
            running = {
                threads.submit(pool.record, cell.config, limits, partial(progress, cell)): cell
                for cell in cells
            }
            for future in as_completed(running):
                yield running.pop(future), future.result() | {"jobs": jobs}
    finally:
        threads.shutdown(cancel_futures=True)
