"""Runs jobs in a process of their own, for their peak memory and under limits.

The child is this module run as a script. It is spawned, because a forked JVM hangs.
"""

import logging
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Self

import cloudpickle
import psutil

from moadrift import stats
from moadrift.bench.job import Job, Progress
from moadrift.bench.machine import peak_memory_mb
from moadrift.bench.result import Result
from moadrift.bridge.toolchain import java_home
from moadrift.errors import MoaError

WATCH_SECONDS = 0.05


class Limits(NamedTuple):
    seconds: float = math.inf
    memory_mb: float = math.inf


class OverLimit(MoaError):
    pass


class Worker:
    def __init__(self) -> None:
        java_home()  # Any download happens here, and not in the memory being measured.
        command = [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve()"]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._exceeded = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
        with suppress(OSError):
            self._child.__exit__(None, None, None)

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()

    def run(
        self,
        job: Job,
        progress: Progress | None,
        limits: Limits,
        memory: bool,
        patient: bool = True,
    ) -> Any:
        """The result. Unless `patient`, it gives up with None if numba has to compile."""
        assert self._child.stdin and self._child.stdout
        finished = threading.Event()
        if limits != Limits():
            threading.Thread(target=self._watch, args=(limits, finished), daemon=True).start()
        try:
            pickle.dump((sys.path, cloudpickle.dumps(job), memory, patient), self._child.stdin)
            self._child.stdin.flush()
            while isinstance(message := pickle.load(self._child.stdout), str | float):
                if isinstance(message, str):
                    logging.getLogger("moadrift").warning("%s", message)
                elif progress:
                    progress(message)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = self._child.wait()
            if self._exceeded:
                raise OverLimit(self._exceeded) from None
            raise MoaError(
                f"the process that ran {job.detector} ended with status {status};"
                " it may have run out of memory"
            ) from None
        except BaseException:
            self.kill()  # It is halfway through the job.
            raise
        finally:
            finished.set()
        if isinstance(message, Exception):
            raise message
        return message

    def _watch(self, limits: Limits, finished: threading.Event) -> None:
        deadline = time.monotonic() + limits.seconds
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._child.pid)
            while not self._exceeded and not finished.wait(WATCH_SECONDS):
                if time.monotonic() > deadline:
                    self._exceeded = f"over the time limit of {limits.seconds:g} s"
                elif process.memory_info().rss > limits.memory_mb * 2**20:
                    self._exceeded = f"over the memory limit of {limits.memory_mb:g} MB"
            if self._exceeded:
                self._child.kill()


def run_isolated(
    job: Job,
    progress: Progress | None = None,
    limits: Limits = Limits(),  # noqa: B008
    new_worker: Callable[[], Worker] = Worker,
) -> Result:
    """A first run ever starts again with numba's cache filled, or it would count the compiler."""
    with new_worker() as worker:
        if result := worker.run(job, progress, limits, memory=True, patient=False):
            return result
    with new_worker() as worker:
        return worker.run(job, progress, limits, memory=True)


class _Compiled(Exception):
    pass


def serve() -> None:
    # Whatever a job itself prints must not get among the messages.
    messages = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    orders: queue.Queue[Any] = queue.Queue()

    def send(message: Any) -> None:
        messages.write(cloudpickle.dumps(message))
        messages.flush()

    class Forwarder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(record.getMessage())

    def listen() -> None:
        """However the parent ends, its pipe closes, and no worker is left behind."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                orders.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    logging.getLogger("moadrift").addHandler(Forwarder())
    threading.Thread(target=listen, daemon=True).start()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        while True:
            sys.path[:], job, memory, patient = orders.get()
            send(_answer(job, send, memory, patient))
    os._exit(1)


def _answer(job: bytes, send: Callable[[Any], None], memory: bool, patient: bool) -> Any:
    def progress(done: float) -> None:
        if stats.compiler_ran and not patient and done >= 0:
            raise _Compiled
        send(done)

    try:
        result = pickle.loads(job).run(progress)
        progress(1.0)
    except _Compiled:
        return None
    except Exception as failure:
        try:
            return pickle.loads(cloudpickle.dumps(failure))
        except Exception:
            return MoaError(f"{type(failure).__name__}: {failure}")
    if memory and (peak := peak_memory_mb()):
        result.m_peak_mb, result.ram_hours = peak, peak / 1024 * result.r_sum / 3600
    return result
