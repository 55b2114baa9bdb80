"""Lets CapyMOA, if it is imported later, use the JVM that we started.

It needs its own, later MOA. So Python's `import moa...`, which CapyMOA uses and we do not, then
gives the classes of its jar, through a class loader that knows nothing of ours.
"""

import sys
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import jpype

ITS_PACKAGES = ("moa", "com.yahoo", "com.github")


class _CapyMoaImporter:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        inside = name == "com" or any(f"{name}.".startswith(f"{x}.") for x in ITS_PACKAGES)
        if inside and "capymoa" in sys.modules and _jar_has(name, "/"):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_member, module.__name__)


def _member(package: str, name: str) -> Any:
    """Returns a class of CapyMOA's jar, or a package inside this one."""
    whole = f"{package}.{name}"
    if _jar_has(whole, ".class"):
        return jpype.JClass(whole, loader=_loader())
    if _jar_has(whole, "/"):
        return import_module(whole)
    raise AttributeError(f"CapyMOA's jar has no {whole}")


def _jar_has(name: str, ending: str) -> bool:
    return _loader().findResource(name.replace(".", "/") + ending) is not None


@cache
def _loader() -> Any:
    jar = import_module("capymoa.env").capymoa_moa_jar().resolve()
    urls = [jpype.JClass("java.net.URL")(jar.as_uri())]
    platform = jpype.JClass("java.lang.ClassLoader").getPlatformClassLoader()
    return jpype.JClass("java.net.URLClassLoader")(urls, platform)


def welcome_capymoa() -> None:
    sys.meta_path.insert(0, _CapyMoaImporter())
