"""The jars that the JVM loads, and the detectors in them. Finding those starts no JVM."""

import os
import zipfile
from functools import cache
from pathlib import Path

from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.errors import InputError

VARIABLE = "MOADRIFT_JARS"


def user_jars() -> list[Path]:
    """Those that the variable lists, as files or as folders of them."""
    paths = [Path(each).expanduser() for each in os.getenv(VARIABLE, "").split(os.pathsep) if each]
    for path in paths:
        if not (path.is_dir() or zipfile.is_zipfile(path)):
            raise InputError(f"{VARIABLE}: expected a jar or a folder of jars, got '{path}'")
    found = (sorted(path.glob("*.jar")) if path.is_dir() else [path] for path in paths)
    return [jar.absolute() for jars in found for jar in jars]


def user_classes() -> dict[str, Path]:
    """The jar of each of the user's classes in MOA's package for detectors, by simple name."""
    return {name: jar for jar in reversed(user_jars()) for name in _classes(jar)}


@cache
def _classes(jar: Path) -> list[str]:
    with zipfile.ZipFile(jar) as archive:
        dotted = [name.replace("/", ".") for name in archive.namelist() if name.endswith(".class")]
    split = (name.removesuffix(".class").rpartition(".") for name in dotted)
    return [name for package, _, name in split if package == DETECTOR_PACKAGE and "$" not in name]
