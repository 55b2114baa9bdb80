"""Java's packages form layers. `lint-imports` says the same of Python's."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

from support import ROOT


def test_no_java_package_is_in_an_import_circle():
    packages = {}
    for path in ROOT.glob("*/src/main/java/**/*.java"):
        packages[path] = re.search(r"^package (.*);", path.read_text("utf-8"), re.MULTILINE)[1]
    ours = {f"{package}.{path.stem}": package for path, package in packages.items()}
    uses = defaultdict(set)
    for path, package in packages.items():
        named = re.findall(r"\b(?:[a-z0-9]+\.)+[A-Z]\w*", path.read_text("utf-8"))
        uses[package] |= {ours[name] for name in named if name in ours} - {package}
    order = list(TopologicalSorter(uses).static_order())
    assert order.index("moadrift.core") < order.index("moadrift.loop") < order.index("moa.tasks")
