"""Runs cells on this machine, and turns whatever happens into a record."""

import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from functools import partial

from moadrift.bench.cell import Cell
from moadrift.bench.folder import Record
from moadrift.bench.measuring import Progress
from moadrift.bench.worker import Limits, OverLimit, Worker, run_isolated
from moadrift.core.config import RunConfig
from moadrift.errors import MoaError, described


class Pool:
    """With `memory`, each run gets a fresh process. Otherwise runs share long-lived ones."""

    def __init__(self) -> None:
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._started: list[Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def record(self, config: RunConfig, limits: Limits, progress: Progress | None = None) -> Record:
        try:
            if config.memory:
                result = run_isolated(config, progress, limits, self._start)
            else:
                worker = self._take()
                try:
                    result = worker.run(config, progress, limits)
                finally:
                    self._idle.put(worker)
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

    def _take(self) -> Worker:
        with suppress(queue.Empty):
            while True:
                if (worker := self._idle.get_nowait()).alive:
                    return worker
        return self._start()

    def _start(self) -> Worker:
        with self._lock:
            if self._closed:
                raise MoaError("the run was stopped")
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
