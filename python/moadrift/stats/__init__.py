"""Windows and statistics that detectors share, each the twin of a Java class.

Importing one loads numba and its compiled code, so detectors reach them as attributes of this
package, which imports each on first use.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

compiler_ran = False
"""Whether numba has had to compile in this process, which takes memory that no run needs."""


def on_first_use(package: str) -> Callable[[str], Any]:
    def module(name: str) -> Any:
        if not find_spec(f"{package}.{name}"):
            raise AttributeError(name)
        return import_module(f"{package}.{name}")

    return module


__getattr__ = on_first_use(__name__)
