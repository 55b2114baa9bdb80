"""Compiles the package's hot loops with numba. Sums keep their order, so that the twins agree.

numba is imported at the first call of a kernel, so a detector that is only listed, or that runs
in Java, never loads it.
"""

import threading
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any

from moadrift import stats

_lock = threading.RLock()
_waiting: list["Kernel"] = []


class Helper:
    """A function that kernels inline. Called from Python, it runs as it is written."""

    def __init__(self, function: Any) -> None:
        self.function = function
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    @cached_property
    def compiled(self) -> Any:
        from numba import njit

        return njit(
            error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
        )(self.function)

    @property
    def _numba_type_(self) -> Any:
        """Gives the type that numba sees where a kernel names this object."""
        return self.compiled._numba_type_


class Kernel(Helper):
    """A function that is compiled for one signature, and cached on disk where that can be."""

    def __init__(self, function: Any, signature: str, options: dict[str, bool]) -> None:
        super().__init__(function)
        self.signature, self.options = (
            signature,
            {"error_model": "numpy", "no_cfunc_wrapper": True, **options},
        )
        _waiting.append(self)

    def __call__(self, *arguments: Any) -> Any:
        if _waiting:
            _load_waiting()
        return self.compiled(*arguments)

    @cached_property
    def compiled(self) -> Any:
        from numba import njit

        try:
            dispatcher = self._cached()
        except (RuntimeError, OSError):  # no folder can be written, or the disk is full
            dispatcher = njit(self.signature, **self.options)(self.function)
        stats.compiler_ran |= bool(dispatcher.stats.cache_misses)
        # Its own module calls it directly from now on.
        self.function.__globals__[self.function.__name__] = dispatcher
        return dispatcher

    def _cached(self) -> Any:
        from numba import njit

        try:
            return njit(self.signature, cache=True, **self.options)(self.function)
        except Exception:  # a damaged cache can raise anything; a fault in the code recurs below
            njit(cache=True, **self.options)(self.function).recompile()  # empties its index
            return njit(self.signature, cache=True, **self.options)(self.function)


def kernel(signature: str, **options: bool) -> Callable[[Callable[..., Any]], Any]:
    """Marks a function to be compiled for these types only.

    `fastmath` is only for sums that `exact` makes exact. `nogil` is only for calls that do much:
    in a busy program, getting the lock back can take milliseconds.
    """
    return lambda function: Kernel(function, signature, options)


def helper(function: Callable[..., Any]) -> Any:
    """Marks a function that kernels call."""
    return Helper(function)


def _load_waiting() -> None:
    """Loads every imported kernel, so that after a warm-up no compiling can be timed."""
    with _lock:
        while _waiting:
            _ = _waiting[0].compiled
            del _waiting[0]
