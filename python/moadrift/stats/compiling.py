"""How this package uses numba. Sums keep their order, so that the twins agree."""

from collections.abc import Callable
from typing import Any

from numba import njit

from moadrift import stats


def kernel(signature: str, in_any_order: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Compiled at import, for these types only, so that compiling is never timed.

    `in_any_order` lets sums vectorise, and is for those that `exact` makes exact.
    """

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = njit(signature, cache=True, error_model="numpy", fastmath=in_any_order)(
            function
        )
        stats.compiler_ran |= bool(dispatcher.stats.cache_misses)
        return dispatcher

    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """Called only from kernels."""
    return njit(error_model="numpy", forceinline=True)(function)
