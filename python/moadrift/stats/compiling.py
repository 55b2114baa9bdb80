"""How this package uses numba. No fastmath: the twins must add in the same order."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """Compiled at import, for these types only, so that compiling is never timed."""
    return njit(signature, cache=True, error_model="numpy")


def helper(function: Callable[..., Any]) -> Any:
    """Called only from kernels."""
    return njit(error_model="numpy", forceinline=True)(function)
