"""What one evaluation measured."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from moadrift.bench.metrics import METRICS, Cost, Quality
from moadrift.core.config import LoopOptions


@dataclass(kw_only=True)
class Result(Cost, Quality, LoopOptions, Mapping[str, Any]):
    """The options that were in force, the metrics, and the conditions of one evaluation.

    Fields can be read as attributes or as keys. None means that an option did not apply, or that
    a metric was not measured or is undefined. `bench.metrics.METRICS` explains each metric.

    Attributes:
        rows: How many were read, training rows included.
        alarms: The row of each alarm, counted from 0 at the stream's first.
        evidence: For each alarm, its row, statistic, threshold, features, start and changes.
        task: `classification`, or `regression` if the model is a regressor.
        recall_by_class: For each class that occurred, the share of its rows predicted right.
        curve: The end and the accuracy (or the MAE) of each of up to 100 stretches of the stream.
        explanation: C2D2's matrix.
        own_model: The method did not use `model`.
        offline: It saw the whole stream first.
        simulated: The model was not real.
        change_points: The true ones, if they are known. Each takes `change_width` rows.
        left_out: The columns that are not among `features`, and why.
        stream_hash: SHA-256 of the features and label codes that the run saw.
        other_cores_busy: How many cores other processes used meanwhile.

    Examples:
        >>> from moadrift import evaluate
        >>> result = evaluate("moa:generators.SEAGenerator", "periodic", model="hoeffding-tree",
        ...                   rows=1600)
        >>> result.alarms, result["refits"], result.cooldown
        ([999, 1499], 2, None)
    """

    stream: str
    detector: str
    lang: str
    model: str
    task: str
    rows: int
    recall_by_class: dict[Any, float] = field(repr=False)
    alarms: list[int] = field(repr=False)
    evidence: list[dict[str, Any]] = field(repr=False)
    curve: list[tuple[int, float | None]] = field(repr=False)
    explanation: list[list[float]] = field(repr=False)
    own_model: bool
    offline: bool
    simulated: bool
    change_points: list[int] | None
    change_width: int
    features: list[str] = field(repr=False)
    left_out: dict[str, str]
    stream_hash: str = field(repr=False)
    other_cores_busy: float
    versions: dict[str, str] = field(repr=False)
    hardware: dict[str, Any] = field(repr=False)
    twins_agree: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(self)

    def agrees_with(self, twin: "Result") -> bool:
        """Says whether both have the same alarms, and the same accuracy or error."""
        return (self.alarms, self.accuracy, self.mae) == (twin.alarms, twin.accuracy, twin.mae)

    def _repr_html_(self) -> str:
        """Shows the metrics as a table in a notebook."""
        lines = "".join(
            f"<tr><th>{about.heading}</th><td>{about.text(self[name])}</td>"
            f'<td style="text-align: left">{escape(about.meaning)}</td></tr>'
            for name, about in METRICS.items()
            if about.shown != "csv" and self.get(name) is not None
        )
        caption = escape(f"{self.detector} in {self.lang}, with {self.model}, on {self.stream}")
        return f"<table><caption>{caption}</caption>{lines}</table>"

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))
