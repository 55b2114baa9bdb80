"""Unsupervised drift detection in Java and Python, measured for quality, labels and cost."""

from importlib import import_module
from typing import TYPE_CHECKING

from moadrift.errors import InputError, MoaError

if TYPE_CHECKING:
    from moadrift import detectors
    from moadrift.bench.evaluate import evaluate
    from moadrift.bench.result import Result
    from moadrift.bench.scores import pgucr
    from moadrift.bridge.jvm import start_java
    from moadrift.bridge.tasks import run_moa_task
    from moadrift.core.schema import Schema
    from moadrift.live.live import Live, load_live
    from moadrift.loading import load_detector
    from moadrift.monitoring.job import monitor
    from moadrift.registry import make_detector
    from moadrift.streams.reading import read_stream

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "Live",
    "MoaError",
    "Result",
    "Schema",
    "detectors",
    "evaluate",
    "load_detector",
    "load_live",
    "make_detector",
    "monitor",
    "pgucr",
    "read_stream",
    "run_moa_task",
    "start_java",
]

# Imported on first use, so that the command line starts quickly.
_HOMES = {
    "Live": "live.live",
    "Result": "bench.result",
    "Schema": "core.schema",
    "evaluate": "bench.evaluate",
    "load_detector": "loading",
    "load_live": "live.live",
    "make_detector": "registry",
    "monitor": "monitoring.job",
    "pgucr": "bench.scores",
    "read_stream": "streams.reading",
    "run_moa_task": "bridge.tasks",
    "start_java": "bridge.jvm",
}


if not TYPE_CHECKING:  # or a misspelt name would pass for any type

    def __getattr__(name: str) -> object:
        if name == "detectors":
            return import_module("moadrift.detectors")
        if name in _HOMES:
            return getattr(import_module(f"moadrift.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'moadrift' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
