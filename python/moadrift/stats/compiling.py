"""How this package uses numba. Sums keep their order, so that the twins agree."""

from collections.abc import Callable
from typing import Any

from numba import njit

from moadrift import stats


def kernel(signature: str, **options: bool) -> Callable[[Callable[..., Any]], Any]:
    """Compiled at import, for these types only, so that compiling is never timed.

    `fastmath` is only for sums that `exact` makes exact. `nogil` is only for calls that do much:
    in a busy program, getting the lock back can take milliseconds.
    """

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = njit(signature, cache=True, error_model="numpy", **options)(function)
        stats.compiler_ran |= bool(dispatcher.stats.cache_misses)
        return dispatcher

    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """Called only from kernels."""
    return njit(error_model="numpy", forceinline=True)(function)
