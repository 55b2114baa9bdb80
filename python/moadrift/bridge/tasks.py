"""Runs MOA tasks in this process."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import jpype
import numpy as np

from moadrift.bridge import ports  # noqa: F401  (a task may name a Python detector)
from moadrift.bridge.jvm import java, translated_errors
from moadrift.bridge.options import from_cli

Progress = Callable[[float], None]
"""Is told the share done, or a negative number if that is unknown."""


def run_moa_task(task: str, *, progress: Progress | None = None) -> Any:
    """Runs any MOA task, given as on MOA's command line, and raises if it fails.

    A table comes back as a DataFrame, text as a string, and anything else as MOA's own object.

    Args:
        task: The task's name and options.
        progress: Is told the share done a few times a second; negative if that is unknown.

    Raises:
        InputError: If an option or a file is wrong.
        MoaError: If the task fails for another reason.

    Examples:
        >>> table = run_moa_task("EvaluatePrequential -l bayes.NaiveBayes -i 2000 -f 1000")
        >>> table["classified instances"].tolist()
        [1000.0, 2000.0]
    """
    made = from_cli(task, "moa.tasks.Task")
    with translated_errors(), short_collections():
        made.prepareForUse()
        result = made.doTask(polling_monitor(progress), None)
    return _converted(result)


def polling_monitor(progress: Progress | None) -> Any:
    """Returns a MOA monitor that calls into Python several times a second, so Ctrl-C is seen."""

    def poll(done: float) -> None:
        if progress:
            progress(float(done))

    # With `dict=`, JPype would run Python code to find the method, and lose a Ctrl-C raised there.
    listener = jpype.JProxy("java.util.function.DoubleConsumer", inst=SimpleNamespace(accept=poll))
    return java("moadrift.plugin.PollingMonitor")(listener)


@contextmanager
def short_collections() -> Iterator[None]:
    """Hides existing objects from the collector, or any role could be charged its 70 ms."""
    frozen_by_user = gc.get_freeze_count() > 0
    gc.freeze()
    try:
        yield
    finally:
        if not frozen_by_user:
            gc.unfreeze()


def _converted(result: Any) -> Any:
    import pandas as pd

    if isinstance(result, java("moa.evaluation.preview.Preview")):
        names = [str(name) for name in result.getMeasurementNames()]
        frame = pd.DataFrame([np.array(entry) for entry in result.getData()], columns=names)
        if isinstance(result, java("moadrift.plugin.DriftCurve")):
            frame.attrs["alarms"] = np.array(result.alarms()).tolist()
        return frame
    if isinstance(result, java("moa.evaluation.LearningEvaluation")):
        result = result.getMeasurements()
    if isinstance(result, jpype.JArray(java("moa.core.Measurement"))):
        return pd.DataFrame([{str(each.getName()): float(each.getValue()) for each in result}])
    return str(result) if isinstance(result, jpype.JString) else result
