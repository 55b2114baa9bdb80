"""Shares the features of a wide stream among threads, and keeps BLAS from starting its own."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from moadrift.core.params import Param

T = TypeVar("T")
R = TypeVar("R")

THREADS = Param(1, 1, 256, "Threads among which a detector may share the features.")
# Handing work to a thread takes about as long as testing this many features.
LEAST_FEATURES = 16


def feature_groups(features: range, threads: int) -> list[range]:
    size = len(features)
    count = max(1, min(threads, size // LEAST_FEATURES))
    return [features[i * size // count : (i + 1) * size // count] for i in range(count)]


def side_by_side(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Each item gets a thread. The first gets the caller's."""
    others = [_pool(os.getpid()).submit(work, item) for item in items[1:]]
    return [work(items[0]), *(other.result() for other in others)]


class one_blas_thread:
    """A context. threadpoolctl's own, or contextlib's, would cost more than a row's test does."""

    def __enter__(self) -> None:
        self.counts = [(each, count) for each in _blas() if (count := each.get_num_threads()) != 1]
        for library, _ in self.counts:
            library.set_num_threads(1)

    def __exit__(self, *exception: object) -> None:
        for library, count in self.counts:
            library.set_num_threads(count)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(int(THREADS.high), "moadrift")


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers
