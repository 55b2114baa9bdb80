"""A grid: the cells to run, and how to score them. `run` makes one of a single stream."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from moadrift.bench.cell import Cell, make_cell
from moadrift.bench.metrics import check_leader
from moadrift.bench.scores import TOLERANCE, UPDATE_COST
from moadrift.bench.worker import Limits
from moadrift.bridge.learners import make_learner
from moadrift.core.config import RunConfig, given
from moadrift.core.model_spec import is_simulated
from moadrift.errors import InputError
from moadrift.registry import langs_among


@dataclass
class Grid:
    title: str
    cells: list[Cell]
    limits: Limits = field(default_factory=Limits)
    tolerance: int = TOLERANCE
    update_cost: float = UPDATE_COST
    metric: str | None = None
    """The one that leads the tables and the report, where it suits the model."""
    study: str | None = None
    missing: dict[str, str] = field(default_factory=dict)
    """The streams that a study could not get, and why."""


def stream_cells(
    shared: RunConfig, name: str, specs: Iterable[str], langs: Sequence[str | None]
) -> list[Cell]:
    """Returns a cell for each detector and language, on the stream and model of `shared`."""
    return [
        make_cell(replace(shared, detector=spec, lang=lang), name)
        for spec in specs
        for lang in langs_among(spec, langs)
    ]


def baselines_beside(
    shared: RunConfig, name: str, cells: Sequence[Cell], lang: str | None
) -> list[Cell]:
    """Returns the baselines that the cells lack.

    `sampled` is slow, so it runs only beside a budget. Beside models that keep learning runs one
    that does so with no detector, while the other baselines keep a frozen model.
    """
    handlings = {cell.handling for cell in cells}
    specs = ["never", "periodic"] + ["sampled"] * ("budget" in handlings)
    added = []
    if str(shared.handling).lower() == "incremental":
        added = stream_cells(shared, name, ["never"], [lang])
        shared = replace(shared, handling=None, budget=None, query=None)
    named = {cell.method for cell in cells}
    return [x for x in stream_cells(shared, name, specs, [lang]) + added if x.method not in named]


def check_metric(metric: str | None, cells: Sequence[Cell]) -> None:
    """Refuses a metric that suits none of the cells' models."""
    if metric is not None:
        check_leader(metric, set(map(_task, {cell.config.model for cell in cells})))


def _task(model: Any) -> str:
    regresses = not is_simulated(model) and getattr(make_learner(model), "regresses", False)
    return "regression" if regresses else "classification"


def check_options_apply(cells: Sequence[Cell]) -> None:
    """Refuses an option that applies to none of the cells."""
    applied = {name for cell in cells for name in given(cell.asked) if name not in cell.refusals}
    for cell in cells:
        for name, reason in cell.refusals.items():
            if name not in applied:
                raise InputError(reason)
