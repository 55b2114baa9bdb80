"""Builds the jars that go into the wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class JarsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The package is not installed yet, so its toolchain module is loaded by path.
        toolchain = runpy.run_path(str(Path(self.root, "python/moadrift/bridge/toolchain.py")))
        toolchain["run_gradle"](Path(self.root), ["stageJars"])
