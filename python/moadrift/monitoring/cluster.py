"""Spreads a watch's keys over a Dask cluster.

A task takes some keys' packed tracks and rows, and gives the tracks back. So workers keep nothing,
and one that is lost costs only time.
"""

import operator
import pickle
import pkgutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from moadrift import __version__
from moadrift.errors import extra, note
from moadrift.monitoring.shelf import pack, unpack
from moadrift.monitoring.track import Order, Track
from moadrift.monitoring.watch import COMMON, Outcome, Runner, Watch

TASK_KEYS, TASK_BYTES = 32, 8 << 20
MOST_TASKS = 32


@contextmanager
def cluster_runner(address: str | None) -> Iterator[Runner | None]:
    """Tasks name nothing of ours, which the scheduler may lack."""
    if address is None:
        yield None
        return
    from moadrift.bench.cluster import CONNECT_SECONDS

    with extra("distributed", "cluster").Client(address, timeout=CONNECT_SECONDS) as client:
        if not client.nthreads():
            note(address, "waiting for the cluster to have a worker")
        function = client.submit(pkgutil.resolve_name, f"{__name__}:run_on_worker")

        def run(watch: Watch, orders: Iterable[Order]) -> Iterator[Outcome]:
            running: deque[Any] = deque()
            shared = pickle.dumps((watch.recipe, watch.schema, watch.shelf.packed(COMMON)))
            for task in _tasks(watch, orders):
                given = __version__, shared, task
                running.append(client.submit(operator.call, function, *given, pure=False))
                if len(running) == MOST_TASKS:
                    yield from _outcomes(watch, running.popleft())
            while running:
                yield from _outcomes(watch, running.popleft())

        yield run


def _tasks(watch: Watch, orders: Iterable[Order]) -> Iterator[bytes]:
    work, size = [], 0
    for order in orders:
        packed = watch.shelf.packed(order.key)
        work.append((order, packed))
        size += order.rows.nbytes + len(packed or b"")
        if len(work) == TASK_KEYS or size > TASK_BYTES:
            yield pickle.dumps(work)
            work, size = [], 0
    if work:
        yield pickle.dumps(work)


def _outcomes(watch: Watch, task: Any) -> Iterator[Outcome]:
    for packed, outcome in pickle.loads(task.result()):
        watch.shelf.store(outcome[0], packed)
        yield outcome


def run_on_worker(ours: str, shared: bytes, task: bytes) -> bytes:
    if ours != __version__:
        raise RuntimeError(f"the worker has moadrift {__version__}, and the watch needs {ours}")
    recipe, schema, common = pickle.loads(shared)
    done = []
    for order, packed in pickle.loads(task):
        track = unpack(packed or common) if packed or common else Track(recipe)
        alarms = order.carry_out(track, schema)
        done.append((pack(track), (order.key, alarms, track.status())))
    return pickle.dumps(done)
