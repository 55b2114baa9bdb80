"""`evaluate`: one run, called from Python."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, ParamSpec

from moadrift.bench.measuring import Progress, measure
from moadrift.bench.result import Result
from moadrift.bench.worker import Worker
from moadrift.core.config import RunConfig, option
from moadrift.streams.opening import rereadable

P = ParamSpec("P")


@dataclass(kw_only=True)
class _Arguments(RunConfig):
    progress: Progress | None = option(  # noqa: RUF009
        "Is told the share done a few times a second; negative if that is unknown.", default=None
    )


def _taking(arguments: Callable[P, Any]) -> Callable[[Callable[..., Result]], Callable[P, Result]]:
    """Gives a function the fields of a dataclass as its parameters, for mypy, IDEs and `help`."""

    def declare(function: Any) -> Any:
        declared: Any = arguments
        helps = {each.name: each.metadata["help"] for each in fields(declared)}
        signature = inspect.signature(arguments).replace(return_annotation=Result)
        lines = "\n".join(f"{name}: {helps[name]}" for name in signature.parameters)
        function.__signature__ = signature
        text = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = text.replace("    ARGUMENTS", textwrap.indent(lines, "    "))
        return function

    return declare


@_taking(_Arguments)
def evaluate(*positional: Any, progress: Progress | None = None, **options: Any) -> Result:
    """Runs one detector with a model over a labelled stream, and measures both.

    The model is trained on the first rows. Each later row is predicted, and shown to the detector
    without its label. MOA's task EvaluateUnsupervisedDrift drives the same loop.

    Args:
        ARGUMENTS

    Raises:
        InputError: If the stream is faulty, or an option is wrong or cannot apply to the detector.

    Examples:
        >>> import numpy as np
        >>> from sklearn.naive_bayes import GaussianNB
        >>> rows = np.random.default_rng(0).normal(size=(3000, 2))
        >>> labels = rows[:, 0] > 0
        >>> rows[1500:] += 3
        >>> kept = evaluate((rows, labels), "iks", model=GaussianNB())
        >>> kept.accuracy > evaluate((rows, labels), "never", model=GaussianNB()).accuracy
        True
    """
    config = RunConfig(*positional, **options)
    if not config.memory:
        return measure(config, progress)
    with rereadable(config.stream) as config.stream, Worker() as worker:
        return worker.run(config, progress)
