"""The Python door to the evaluator."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from moadrift.bench.job import Job, Progress
from moadrift.bench.result import Result
from moadrift.bench.worker import run_isolated
from moadrift.bridge.loop import refusals
from moadrift.core.config import LoopOptions, values_of
from moadrift.errors import InputError
from moadrift.streams.opening import rereadable


def evaluate(
    stream: Any,
    detector: Any,
    lang: str | None = None,
    model: Any = "forest",
    *,
    train: int = 500,
    block: int | None = None,
    cooldown: int | None = None,
    handling: str | None = None,
    budget: float | None = None,
    without: str | None = None,
    label_delay: int = 0,
    threads: int = 1,
    seed: int = 0,
    class_column: str | int = "last",
    columns: Sequence[str | int] | None = None,
    ignore: Sequence[str | int] | None = None,
    rows: int | None = None,
    data: Path | None = None,
    change_points: Sequence[int] | None = None,
    memory: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Runs one detector with a model over a stream, through MOA's EvaluateUnsupervisedDrift.

    Args:
        stream: A path, a data set's name, `moa:OPTIONS`, a DataFrame, a matrix or a pair (X, y).
        detector: A spec such as `iks:window=100`, or a detector class or object of your own.
        lang: `java` or `python`. By default a spec runs in Java, and an object in its own.
        model: `forest`, `fast-forest`, `hoeffding-tree`, `moa:OPTIONS`, `sklearn:dotted.path`,
            `simulated`, or an estimator.
        train: Labelled rows to train on at the start, and at each refit.
        block: Rows handled at once. Only times depend on it.
        cooldown: The least number of rows between refits; half of `train` by default.
        handling: What happens on an alarm. By default `budget` for frugal, and else `replace`.
        budget: The largest share of labels that `budget` and sampled request; 0.1 by default.
        without: A part of the budget handling to switch off.
        label_delay: Rows that pass between a request for labels and its answer.
        threads: Those among which the detector may share the features. Only times depend on it.
        seed: For the model and the detector.
        class_column: A name, a position counted from 0, `first` or `last`.
        columns: The features. By default, all but dates, text and identifiers.
        ignore: Columns to leave out.
        rows: The most rows to read.
        data: A folder that stands in for downloading a named data set.
        change_points: The true ones, for a simulated model, if the stream records none.
        memory: Run in a fresh process and measure its peak memory.
        progress: Is told the share done a few times a second; negative if that is unknown.
    """
    settings = {name: value for name, value in locals().items() if name in Job.__annotations__}
    job = Job(**settings)
    if refused := refusals(LoopOptions(**values_of(job, LoopOptions)), job.method()[0]):
        raise InputError("; ".join(refused.values()))
    if not memory:
        return Job(**settings).run(progress)
    with rereadable(stream) as settings["stream"]:
        return run_isolated(Job(**settings), progress)
