"""A grid: the cells to run, and how to score them. `run` makes one of a single stream."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from moadrift.bench.cell import Cell, make_cell
from moadrift.bench.scores import TOLERANCE, UPDATE_COST
from moadrift.bench.worker import Limits
from moadrift.core.config import RunConfig, given
from moadrift.detectors import BASELINES
from moadrift.errors import InputError
from moadrift.registry import langs_among


@dataclass
class Grid:
    title: str
    cells: list[Cell]
    limits: Limits = field(default_factory=Limits)
    tolerance: int = TOLERANCE
    update_cost: float = UPDATE_COST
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


def baselines_beside(cells: Sequence[Cell]) -> Iterator[str]:
    """Yields the baselines to add. `sampled` is slow, so it runs only beside a budget."""
    named = {cell.config.detector for cell in cells}
    budgeted = any(cell.handling == "budget" for cell in cells)
    return (name for name in BASELINES if name not in named and (budgeted or name != "sampled"))


def check_options_apply(cells: Sequence[Cell]) -> None:
    """Refuses an option that applies to none of the cells."""
    applied = {name for cell in cells for name in given(cell.asked) if name not in cell.refusals}
    for cell in cells:
        for name, reason in cell.refusals.items():
            if name not in applied:
                raise InputError(reason)
