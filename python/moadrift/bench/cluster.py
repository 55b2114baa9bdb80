"""Runs cells on a Dask cluster, whose workers need not share our disk."""

import operator
import pickle
import pkgutil
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from moadrift import __version__
from moadrift.bench.cell import Cell
from moadrift.bench.folder import Record
from moadrift.bench.pool import Pool
from moadrift.bench.worker import Limits
from moadrift.errors import MoaError, described, extra
from moadrift.streams.opening import Spooled, files_of, is_moa_stream

CONNECT_SECONDS = 15


def run_on_cluster(
    cells: list[Cell], limits: Limits, address: str
) -> Iterator[tuple[Cell, Record]]:
    """Yields each cell as it finishes. Tasks name nothing of ours, which the scheduler may lack."""
    distributed = extra("distributed", "cluster")
    with distributed.Client(address, timeout=CONNECT_SECONDS) as client:
        # Tasks, not scattered data: the scheduler can then make them again if a worker is lost.
        files = {cell.config.stream for cell in cells if not is_moa_stream(cell.config.stream)}
        contents = {file: client.submit(list, _contents(file)) for file in files}
        function = client.submit(pkgutil.resolve_name, f"{__name__}:run_on_worker")
        running = {}
        for cell in cells:
            order, content = pickle.dumps((cell.config, limits)), contents.get(cell.config.stream)
            task = client.submit(operator.call, function, __version__, order, content, pure=False)
            running[task] = cell
        for future in distributed.as_completed(running):
            try:
                record = future.result()
            except Exception as failure:
                record = {"status": "failed", "error": described(failure)}
            yield running.pop(future), record


def _contents(stream: str) -> list[bytes]:
    return [Path(file).read_bytes() for file in files_of(stream)]


@cache
def _pool() -> Pool:
    return Pool()


def run_on_worker(ours: str, order: bytes, content: list[bytes] | None) -> Record:
    """Runs one cell on a Dask worker, given the content of each of its stream's files."""
    import distributed

    if ours != __version__:
        raise RuntimeError(f"the worker has moadrift {__version__}, and the grid needs {ours}")
    config, limits = pickle.loads(order)
    state = distributed.get_worker().state
    task = state.tasks[distributed.get_worker().get_current_task()]

    def stop_if_unwanted(done: float) -> None:
        if task.state == "cancelled":
            raise MoaError("the run was stopped")

    with tempfile.TemporaryDirectory() as folder:
        if content is not None:
            paths = [Path(folder, f"{number}.dat") for number in range(len(content))]
            for path, part in zip(paths, content):
                path.write_bytes(part)
            config.stream = Spooled(
                str(paths[0]) if len(paths) == 1 else folder, config.stream, False
            )
        record = _pool().record(config, limits, stop_if_unwanted)
    return record | {"jobs": state.nthreads}
