"""Runs configurations in a child process, for their peak memory and under limits.

The child is this module run as a script. It is spawned, because a forked JVM hangs.
"""

import logging
import math
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Self

import cloudpickle
import psutil

from moadrift import stats
from moadrift.bench.machine import peak_memory_mb
from moadrift.bench.measuring import Progress, measure
from moadrift.bench.result import Result
from moadrift.bridge.toolchain import java_home
from moadrift.core.config import RunConfig
from moadrift.errors import MoaError

WATCH_SECONDS = 0.05
PARENT_SECONDS = 0.5


class Limits(NamedTuple):
    seconds: float = math.inf
    memory_mb: float = math.inf


class OverLimit(MoaError):
    pass


class Worker:
    def __init__(self) -> None:
        java_home()  # Any download happens here, and not in the memory being measured.
        script = f"import {__name__} as worker; worker.serve({os.getpid()})"
        command = [sys.executable, "-P", "-c", script]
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
        self, config: RunConfig, progress: Progress | None, limits: Limits, may_compile: bool = True
    ) -> Any:
        """Returns the result, or None if numba had to compile and may not."""
        assert self._child.stdin and self._child.stdout
        finished = threading.Event()
        if limits != Limits():
            threading.Thread(target=self._watch, args=(limits, finished), daemon=True).start()
        try:
            pickle.dump((sys.path, cloudpickle.dumps(config), may_compile), self._child.stdin)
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
                f"the process that ran {config.detector} ended with status {status};"
                " it may have run out of memory"
            ) from None
        except BaseException:
            self.kill()  # It is halfway through the run.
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
    config: RunConfig,
    progress: Progress | None = None,
    limits: Limits = Limits(),  # noqa: B008
    new_worker: Callable[[], Worker] = Worker,
) -> Result:
    """Runs in a fresh process, and once more if the first one's memory held numba's compiler."""
    with new_worker() as worker:
        if result := worker.run(config, progress, limits, may_compile=False):
            return result
    with new_worker() as worker:
        return worker.run(config, progress, limits)


class _Compiled(Exception):
    pass


def serve(parent: int) -> None:
    """Answers the parent's orders until it ends."""
    # Whatever a run itself prints must not get among the messages.
    messages = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message: Any) -> None:
        messages.write(cloudpickle.dumps(message))
        messages.flush()

    class Forwarder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(record.getMessage())

    logging.getLogger("moadrift").addHandler(Forwarder())
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    with suppress(KeyboardInterrupt, BrokenPipeError, EOFError, pickle.UnpicklingError):
        while True:
            sys.path[:], config, may_compile = pickle.load(sys.stdin.buffer)
            send(_answer(config, send, may_compile))
    os._exit(1)


def _end_with(parent: int) -> None:
    """Polls the parent. On Windows, a thread that waited on stdin would block SciPy's import."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(PARENT_SECONDS)
    os._exit(0)


def _answer(pickled: bytes, send: Callable[[Any], None], may_compile: bool) -> Any:
    def progress(done: float) -> None:
        if stats.compiler_ran and not may_compile and done >= 0:
            raise _Compiled
        send(done)

    try:
        config = pickle.loads(pickled)
        result = measure(config, progress)
        progress(1.0)
    except _Compiled:
        return None
    except Exception as failure:
        if os.environ.get("MOADRIFT_DEBUG"):
            traceback.print_exc()
        try:
            return pickle.loads(cloudpickle.dumps(failure))
        except Exception:
            return MoaError(f"{type(failure).__name__}: {failure}")
    if config.memory and (peak := peak_memory_mb()):
        result.m_peak_mb, result.ram_hours = peak, peak / 1024 * result.r_sum / 3600
    return result
