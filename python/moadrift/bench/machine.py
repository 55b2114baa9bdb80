"""What a result records about where it was measured."""

import os
import platform
import re
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil

from moadrift import __version__

LIBRARIES = ("numpy", "numba", "scikit-learn", "jpype1")


@cache
def python_versions() -> dict[str, str]:
    ours = {"moadrift": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in LIBRARIES}


@cache
def hardware() -> dict[str, Any]:
    memory_kb = _proc_field("meminfo", "MemTotal")
    return {
        "cpu": _proc_field("cpuinfo", "model name") or platform.processor() or platform.machine(),
        "cores": os.cpu_count(),
        "memory_gb": memory_kb and round(int(memory_kb.split()[0]) / 2**20, 1),
        "system": platform.platform(),
    }


class OtherLoad:
    """How many cores other processes kept busy since this was made."""

    def __init__(self) -> None:
        self.wall, self.busy = time.monotonic(), self._busy_seconds()

    def cores(self) -> float:
        return round(max(0, self._busy_seconds() - self.busy) / (time.monotonic() - self.wall), 2)

    @staticmethod
    def _busy_seconds() -> float:
        machine = psutil.cpu_times()
        return float(machine.user + machine.system - time.process_time())


def peak_memory_mb() -> float | None:
    """Only Linux tells: `ru_maxrss` would include the peak of the parent process."""
    peak_kb = _proc_field("self/status", "VmHWM")
    return int(peak_kb.split()[0]) / 1024 if peak_kb else None


def _proc_field(file: str, name: str) -> str | None:
    path = Path("/proc", file)
    found = path.exists() and re.search(rf"^{name}\s*:\s*(.*)", path.read_text(), re.MULTILINE)
    return found[1] if found else None
