"""Windows and statistics that detectors share, each the twin of a Java class.

Importing one loads numba and its compiled code, so detectors reach them as attributes of this
package, which imports each on first use.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moadrift.stats import page_hinkley, sliding_ks

__all__ = ["page_hinkley", "sliding_ks"]


def compile_all() -> None:
    for name in __all__:
        __getattr__(name)


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
