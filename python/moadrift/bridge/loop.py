"""The Java loop, which Python drives block by block."""

from typing import Any, NamedTuple

import jpype
import numpy as np

from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.crossing import (
    HoldsJava,
    alarm_from_java,
    doubles,
    probabilities_from_java,
    to_java,
    traits_to_java,
)
from moadrift.bridge.java_detector import java_twin
from moadrift.bridge.jvm import java, translated_errors
from moadrift.bridge.options import set_options
from moadrift.bridge.ports import detector_to_java, setting_to_java
from moadrift.core.config import LoopOptions, values_of
from moadrift.core.contract import Alarm, Block, Floats, Ints, Probabilities, Setting, Traits
from moadrift.core.detector import Detector

NO_ROWS = np.empty(0, np.int64)


class CodedStep(NamedTuple):
    """What came of one push. Rows count from the stream's first, and classes are codes."""

    rows: range
    """The rows that were predicted. Training rows are not."""
    predictions: Floats
    probabilities: Probabilities | None
    """None unless the loop was asked for them."""
    alarms: list[Alarm]
    requests: Ints
    """The rows whose labels were first requested since the previous step."""
    doubtful: Ints
    """Those of them that were chosen for being doubtful."""


class Loop(HoldsJava):
    """A model, a detector and a handling that take a stream's rows. Pickling copies the whole run.

    Args:
        patience: If given, labels are handed in through `give`, and a request is given up after
            so many rows. Otherwise they come with the rows, and are revealed on request.
        probabilities: Whether steps carry class probabilities, which cost most models extra.
    """

    def __init__(
        self,
        detector: Detector,
        lang: str,
        setting: Setting,
        options: LoopOptions,
        patience: int | None = None,
        probabilities: bool = False,
    ) -> None:
        run = options_to_java(options)
        with translated_errors():
            pipeline = run.pipeline(plugin_for(detector, lang), setting_to_java(setting))
            if patience is None:
                self.java = run.loop(pipeline)
            else:
                self.java = run.loop(pipeline, java("moadrift.loop.LabelQueue")(patience))
        if probabilities:
            self.java.reportProbabilities()

    def push(self, block: Block) -> CodedStep:
        """Takes the next rows, with NaN for the labels that are unknown."""
        with translated_errors():
            return step_from_java(self.java.push(to_java(block)))

    def give(self, rows: Ints, labels: Floats) -> list[int]:
        """Takes labels, and returns the rows whose labels came too late."""
        with translated_errors():
            late = self.java.labeller().give(jpype.JArray(jpype.JLong)(rows), doubles(labels))
        return np.array(late).tolist()

    def deliver(self) -> None:
        """Passes the labels that were given on to the handling."""
        with translated_errors():
            self.java.deliver()

    def serving(self) -> dict[str, Any]:
        """Returns the Python `models` that predict now, and the numbers that combine them."""
        parts = {str(key): x for key, x in self.java.pipeline().handling().serving().items()}
        models = [model.handle().port().target for model in parts.pop("models")]
        return {key: np.array(numbers) for key, numbers in parts.items()} | {"models": models}

    @property
    def reach(self) -> int:
        """How far behind the latest row a request can reach."""
        return int(self.java.pipeline().reach())

    @property
    def pending(self) -> list[int]:
        return np.array(self.java.labeller().pending()).tolist()

    @property
    def rows(self) -> int:
        return int(self.java.rows())

    @property
    def refits(self) -> int:
        return int(self.java.refits())

    @property
    def req_labels(self) -> float:
        return float(self.java.requestedLabels())

    def seconds(self, role: str) -> float:
        of = getattr(java("moadrift.loop.Stopwatch$Role"), role.upper())
        return float(self.java.pipeline().stopwatch().seconds(of))

    def detector_bytes(self) -> int:
        """Returns the size of the detector's saved state."""
        return len(java("moadrift.bridge.ForPython").save(self.java.pipeline().detector()))


def in_force(options: LoopOptions, detector: Detector) -> dict[str, Any]:
    """Returns the options that depend on the detector, with None for those that cannot apply."""
    values = options_to_java(options).inForce(traits_to_java(Traits.of(detector)))
    return {str(name): _plain(value) for name, value in values.items()}


def refusals(options: LoopOptions, detector: Detector) -> dict[str, str]:
    """Returns a message for each option that was given and cannot apply to the detector."""
    reasons = options_to_java(options).refusals(traits_to_java(Traits.of(detector)))
    return {str(name): str(reason) for name, reason in reasons.items()}


def options_to_java(options: LoopOptions) -> Any:
    run = java("moadrift.task.RunOptions")()
    set_options(run, values_of(options, LoopOptions))
    return run


def plugin_for(detector: Detector, lang: str) -> Any:
    """Returns the MOA object that runs the detector in that language."""
    if lang == "java":
        return java_twin(detector)
    port = detector_to_java(detector)
    return java(f"{DETECTOR_PACKAGE}.PythonDetector").of(detector.spec, port)


def step_from_java(step: Any) -> CodedStep:
    first, predictions = int(step.first()), np.array(step.predictions())
    probabilities, alarms, requests = step.probabilities(), step.alarms(), step.requests()
    asks = len(requests) > 0
    return CodedStep(
        range(first, first + len(predictions)),
        predictions,
        None if probabilities is None else probabilities_from_java(probabilities),
        [alarm_from_java(alarm) for alarm in alarms] if len(alarms) else [],
        np.array(requests) if asks else NO_ROWS,
        np.array(step.doubtful(), np.int64) if asks else NO_ROWS,
    )


def _plain(value: Any) -> Any:
    """Python's own type for a boxed number or a string."""
    if value is None:
        return None
    kind = next((each for each in (int, float) if isinstance(value, each)), str)
    return kind(value)
