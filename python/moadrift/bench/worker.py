"""Runs configurations in a child process, for their peak memory and under limits."""

import logging
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple, Self

import cloudpickle
import psutil

from moadrift.bench.measuring import Progress
from moadrift.bench.result import Result
from moadrift.bridge.toolchain import java_home
from moadrift.core.config import RunConfig
from moadrift.core.estimators import FORESTS
from moadrift.errors import MoaError

WATCH_SECONDS = 0.05
REAP_SECONDS = 1


class Limits(NamedTuple):
    seconds: float = math.inf
    memory_mb: float = math.inf


class OverLimit(MoaError):
    pass


def libraries_before_fork(config: RunConfig) -> tuple[str, ...] | None:
    """Names what a worker imports before it forks for this run; None if it does not fork.

    The run would import each of them anyway, so its peak memory holds nothing that it does not use.
    """
    if not (config.memory and sys.platform == "linux"):
        return None
    model = config.model if isinstance(config.model, str) else ""
    sklearn = ["sklearn.ensemble"] if model in FORESTS else []
    sklearn += ["sklearn.base"] if model.startswith("sklearn:") else []
    return "moadrift.streams.labelled", *sklearn


class Worker:
    """A child process. All its runs must have the same `libraries_before_fork`."""

    def __init__(self) -> None:
        java_home()  # Any download happens here, and not in the memory being measured.
        script = f"from moadrift.bench.serving import serve; serve({os.getpid()})"
        command = [sys.executable, "-P", "-c", script]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._fork: psutil.Process | None = None
        self._began, self._exceeded = 0.0, ""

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
        with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
            if fork := self._fork:
                fork.kill()
                self._child.wait(REAP_SECONDS)  # It ends by itself, and leaves no zombie.
        self._child.kill()
        self._child.wait()

    def run(
        self,
        config: RunConfig,
        progress: Progress | None = None,
        limits: Limits = Limits(),  # noqa: B008
    ) -> Result:
        assert self._child.stdin
        self._began, finished = time.monotonic(), threading.Event()
        if limits != Limits():
            threading.Thread(target=self._watch, args=(limits, finished), daemon=True).start()
        try:
            order = sys.path, cloudpickle.dumps(config), libraries_before_fork(config)
            pickle.dump(order, self._child.stdin)
            self._child.stdin.flush()
            answer = self._answer(progress)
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
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _answer(self, progress: Progress | None) -> Any:
        """Handles the child's messages about one run, and returns its result or failure."""
        assert self._child.stdout
        while (message := pickle.load(self._child.stdout)) is not None:
            match message:
                case str(note):
                    logging.getLogger("moadrift").warning("%s", note)
                case float(done):
                    if progress:
                        progress(done)
                case int(fork):
                    with suppress(psutil.NoSuchProcess):
                        self._fork, self._began = psutil.Process(fork), time.monotonic()
                case _:
                    answer = message
        self._fork = None
        return answer

    def _watch(self, limits: Limits, finished: threading.Event) -> None:
        while not self._exceeded and not finished.wait(WATCH_SECONDS):
            with suppress(psutil.NoSuchProcess):
                running = self._fork or psutil.Process(self._child.pid)
                if time.monotonic() > self._began + limits.seconds:
                    self._exceeded = f"over the time limit of {limits.seconds:g} s"
                elif running.memory_info().rss > limits.memory_mb * 2**20:
                    self._exceeded = f"over the memory limit of {limits.memory_mb:g} MB"
        if self._exceeded:
            self.kill()
