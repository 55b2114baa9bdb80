"""How this package uses numba. No fastmath: the twins must add in the same order."""

from collections.abc import Callable
from typing import Any

from numba import njit

from moadrift import stats


def kernel(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """Compiled at import, for these types only, so that compiling is never timed."""

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = njit(signature, cache=True, error_model="numpy")(function)
        stats.compiler_ran |= bool(dispatcher.stats.cache_misses)
        return dispatcher

    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """Called only from kernels."""
    return njit(error_model="numpy", forceinline=True)(function)
