"""Runs cells on a Dask cluster, whose workers need not share our disk."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from moadrift import __version__
from moadrift.bench.cell import Cell
from moadrift.bench.folder import Record
from moadrift.bench.job import Job
from moadrift.bench.pool import Pool
from moadrift.bench.worker import Limits
from moadrift.errors import MoaError, described, extra
from moadrift.streams.opening import Spooled, is_moa_stream

CONNECT_SECONDS = 15


def run_on_cluster(
    cells: list[Cell], memory: bool, limits: Limits, address: str
) -> Iterator[tuple[Cell, Record]]:
    distributed = extra("distributed", "cluster")
    with distributed.Client(address, timeout=CONNECT_SECONDS) as client:
        # A task, not scattered data: the scheduler can then make it again if a worker is lost.
        files = {cell.job.stream for cell in cells if not is_moa_stream(cell.job.stream)}
        contents = {file: client.submit(bytes, Path(file).read_bytes()) for file in files}
        running = {
            client.submit(
                _record, cell.job, contents.get(cell.job.stream), memory, [*limits], __version__,
                pure=False,
            ): cell
            for cell in cells
        }  # fmt: skip
        for future in distributed.as_completed(running):
            try:
                record = future.result()
            except Exception as failure:
                record = {"status": "failed", "error": described(failure)}
            yield running.pop(future), record


@cache
def _pool() -> Pool:
    return Pool()


def _record(
    job: Job, content: bytes | None, memory: bool, limits: list[float], ours: str
) -> Record:
    """Runs on a Dask worker."""
    import distributed

    if ours != __version__:
        raise RuntimeError(f"the worker has moadrift {__version__}, and the grid needs {ours}")
    state = distributed.get_worker().state
    task = state.tasks[distributed.get_worker().get_current_task()]

    def stop_if_unwanted(done: float) -> None:
        if task.state == "cancelled":
            raise MoaError("the run was stopped")

    with tempfile.TemporaryDirectory() as folder:
        if content is not None:
            Path(folder, "stream").write_bytes(content)
            job = replace(job, stream=Spooled(str(Path(folder, "stream")), str(job.stream), False))
        record = _pool().record(job, memory, Limits(*limits), stop_if_unwanted)
    return record | {"jobs": state.nthreads}
