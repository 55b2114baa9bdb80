"""Opens the files of format 1, which release 0.1.0 wrote, for both languages.

Such a file is a pickle with Java's serialisation inside it. Both are read into `Old` objects, so
no old class need exist. A class whose name and fields are unchanged needs nothing here. Any
other has a step, or if it is a detector a replay: see `upgrade.py`.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from moadrift.migration import steps
from moadrift.migration.pickles import unpickled
from moadrift.migration.upgrade import Upgrade


def open_format_1(body: bytes) -> Any:
    for module in iter_modules(steps.__path__):
        import_module(f"{steps.__name__}.{module.name}")
    return Upgrade().python(unpickled(body))
