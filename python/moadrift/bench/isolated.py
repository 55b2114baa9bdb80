"""Runs a job in a fresh process, so that its peak memory is its own.

The child is this module run as a script. It is spawned, because a forked JVM hangs.
"""

import logging
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any

import cloudpickle

from moadrift.bench.job import Job, Progress
from moadrift.bench.machine import peak_memory_mb
from moadrift.bench.result import Result
from moadrift.errors import MoaError


def run_isolated(job: Job, progress: Progress | None = None) -> Result:
    _compile_ahead(job)
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        try:
            pickle.dump(sys.path, child.stdin)
            cloudpickle.dump(job, child.stdin)
            child.stdin.close()
            return _listen(child.stdout, progress)
        except (EOFError, BrokenPipeError):
            raise MoaError(
                f"the process that ran {job.detector} ended with status {child.wait()};"
                " it may have run out of memory"
            ) from None
        finally:
            child.kill()


def _compile_ahead(job: Job) -> None:
    """Fills numba's cache, or else the first run ever would count the compiler's memory."""
    detector, lang = job.method()
    if lang == "python" and detector.warms_up:
        from moadrift import stats

        stats.compile_all()


def _listen(messages: IO[bytes], progress: Progress | None) -> Result:
    while True:
        message = pickle.load(messages)
        if isinstance(message, Result):
            return message
        if isinstance(message, Exception):
            raise message
        if isinstance(message, str):
            logging.getLogger("moadrift").warning("%s", message)
        elif progress:
            progress(message)


def _serve() -> None:
    # Whatever the job itself prints must not get among the messages.
    messages = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message: Any) -> None:
        messages.write(cloudpickle.dumps(message))
        messages.flush()

    class Forwarder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(record.getMessage())

    logging.getLogger("moadrift").addHandler(Forwarder())
    sys.path[:] = pickle.load(sys.stdin.buffer)
    try:
        result = pickle.load(sys.stdin.buffer).run(send)
        result.m_peak_mb = peak_memory_mb()
        result.ram_hours = result.m_peak_mb and result.m_peak_mb / 1024 * result.r_sum / 3600
        send(result)
    except Exception as failure:
        send(failure)


if __name__ == "__main__":
    # The parent was interrupted too, or is gone.
    with suppress(KeyboardInterrupt, BrokenPipeError):
        _serve()
