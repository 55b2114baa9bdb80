"""A worker process: it answers the orders of `worker.Worker`.

A run whose memory is measured gets a fork of the worker, which has imported the run's libraries
and has run nothing. Such a worker never starts Java, because a forked JVM hangs.
"""

import gc
import logging
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

import cloudpickle
import numpy as np
import psutil

from moadrift import stats
from moadrift.bench.machine import peak_memory_mb
from moadrift.bench.measuring import Progress, measure
from moadrift.errors import MoaError, note

PARENT_SECONDS = 0.5
ANSWERED, COMPILED = 101, 102
"""A fork's exit statuses. The second says that its memory held numba's compiler."""

Send = Callable[[Any], None]


def serve(parent: int) -> None:
    """Answers the parent's orders until it ends.

    It sends notes, the share done, each fork's process id, the result or failure, and lastly None.
    """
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
    # On Ctrl-C the parent ends the fork and then the worker, so that neither is left behind.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _end_with(parent)
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        while True:
            sys.path[:], config, libraries = pickle.load(sys.stdin.buffer)
            if libraries is None:
                send(_answer(config, send))
            else:
                _answer_in_fork(config, libraries, send)
            send(None)
    os._exit(1)


def _answer_in_fork(config: bytes, libraries: tuple[str, ...], send: Send) -> None:
    """Forks once more if the first fork had to compile: the second finds numba's cache."""
    for name in libraries:
        import_module(name)
    gc.freeze()  # or each fork's collector would copy every page
    for is_last in (False, True):
        if not (fork := os.fork()):
            _run_as_fork(config, send, is_last)
        status = os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])
        if status != COMPILED:
            break
    if status != ANSWERED:  # It may have left half a message, so the worker ends too.
        os._exit(status if status >= 0 else 128 - status)


def _run_as_fork(config: bytes, send: Send, is_last: bool) -> None:
    def progress(done: float) -> None:
        if stats.compiler_ran and not is_last and done >= 0:
            os._exit(COMPILED)
        send(done)

    _end_with(os.getppid())
    np.random.seed()  # or every fork would draw the same numbers
    send(os.getpid())
    answer = _answer(config, progress)
    if not isinstance(answer, Exception) and (peak := peak_memory_mb()):
        progress(1.0)
        if stats.compiler_ran:
            note("peak memory", "includes numba's compiler; set NUMBA_CACHE_DIR to a folder")
        answer.m_peak_mb, answer.ram_hours = peak, peak / 1024 * answer.r_sum / 3600
    send(answer)
    os._exit(ANSWERED)


def _answer(config: bytes, progress: Progress) -> Any:
    """Returns the result, or the failure in a form that the parent can load."""
    try:
        return measure(pickle.loads(config), progress)
    except Exception as failure:
        if os.environ.get("MOADRIFT_DEBUG"):
            traceback.print_exc()
        try:
            return pickle.loads(cloudpickle.dumps(failure))
        except Exception:
            return MoaError(f"{type(failure).__name__}: {failure}")


def _end_with(parent: int) -> None:
    """Polls the parent. On Windows, a thread that waited on stdin would block SciPy's import."""

    def poll() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(PARENT_SECONDS)
        os._exit(0)

    threading.Thread(target=poll, daemon=True).start()
