"""A grid file, checked and expanded into cells."""

import itertools
import math
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from moadrift.bench.cell import Cell, make_cell
from moadrift.bench.job import Job, baselines_for
from moadrift.bench.scores import TOLERANCE, UPDATE_COST
from moadrift.bench.worker import Limits
from moadrift.core.spec import format_spec, parse_spec
from moadrift.core.threads import THREADS
from moadrift.detectors import BASELINES
from moadrift.errors import InputError, listed
from moadrift.registry import langs_among
from moadrift.streams.opening import is_moa_stream

MAX_CELLS = 1_000_000
Count = Annotated[int, Field(ge=1, le=10**9)]
Row = Annotated[int, Field(ge=0, le=10**9)]


class Settings(BaseModel):
    """What the grid, a part of it or one stream may set. The most specific wins."""

    model_config = ConfigDict(extra="forbid", strict=True)

    train: Count | None = None
    block: Count | None = None
    cooldown: Row | None = None
    handling: Literal["replace", "alpha-beta", "budget"] | None = None
    budget: Annotated[float, Field(ge=0, le=1)] | None = None
    without: str | None = None
    label_delay: Row | None = None
    threads: Annotated[int, Field(ge=1, le=THREADS.high)] | None = None
    rows: Count | None = None
    class_column: str | int | None = Field(default=None, alias="class")
    columns: list[str | int] | None = None
    ignore: list[str | int] | None = None

    def chosen(self) -> dict[str, Any]:
        return self.model_dump(include=set(Settings.model_fields), exclude_none=True)


class Stream(Settings):
    path: str
    name: str | None = None
    change_points: list[Row] | None = None
    change_width: Row | None = None


def _as_table(key: str) -> BeforeValidator:
    return BeforeValidator(lambda entry: {key: entry} if isinstance(entry, str) else entry)


class Part(Settings):
    streams: list[Annotated[Stream, _as_table("path")]] | None = Field(default=None, min_length=1)
    detectors: list[Annotated[dict[str, Any], _as_table("name")]] | None = None
    langs: list[Literal["java", "python"]] | None = Field(default=None, min_length=1)
    models: list[str] | None = Field(default=None, min_length=1)
    seeds: list[Row] | None = Field(default=None, min_length=1)


class GridFile(Part):
    title: str | None = None
    memory: bool = True
    time_limit: float = Field(math.inf, gt=0)
    memory_limit_mb: float = Field(math.inf, gt=0)
    tolerance: Row = TOLERANCE
    update_cost: float = Field(UPDATE_COST, ge=0)
    part: list[Part] = []


@dataclass
class Grid:
    title: str
    cells: list[Cell]
    memory: bool = True
    limits: Limits = field(default_factory=Limits)
    tolerance: int = TOLERANCE
    update_cost: float = UPDATE_COST
    study: str | None = None
    missing: dict[str, str] = field(default_factory=dict)
    """The streams that a study could not get, and why."""


def read_grid_file(path: Path) -> GridFile:
    try:
        return GridFile.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as fault:
        raise InputError(f"{path}: expected TOML in UTF-8: {fault}") from None
    except ValidationError as faults:
        raise InputError(f"{path}: {_explained(faults.errors()[0])}") from None


def load_grid(path: Path, data: Path | None = None) -> Grid:
    """Everything is checked here, so that a typo stops nothing halfway."""
    file = read_grid_file(path)
    try:
        return expand(file, path, data)
    except InputError as fault:
        raise InputError(f"{path}: {fault}") from None


def expand(file: GridFile, path: Path, data: Path | None) -> Grid:
    cells = {
        (cell.key, cell.group): cell
        for part in file.part or [Part()]
        for cell in _cells(file, part, path.parent, data)
    }
    _check_distinct(cells.values())
    limits = Limits(file.time_limit, file.memory_limit_mb)
    title = file.title or path.stem
    return Grid(title, [*cells.values()], file.memory, limits, file.tolerance, file.update_cost)


def _cells(file: GridFile, part: Part, home: Path, data: Path | None) -> Iterator[Cell]:
    streams, detectors = part.streams or file.streams, part.detectors or file.detectors
    if not streams or detectors is None:
        raise InputError("expected the keys streams and detectors")
    specs = [spec for entry in detectors for spec in _specs(entry)]
    langs: list[Any] = part.langs or file.langs or []
    methods = [(spec, lang) for spec in specs for lang in langs_among(spec, langs or [None])]
    named = {parse_spec(spec)[0].lower() for spec in specs if ":" not in spec}
    models, seeds = part.models or file.models or ["forest"], part.seeds or file.seeds or [0]
    _check_count(len(streams) * len(models) * len(seeds) * (len(methods) + len(BASELINES)))
    for stream, model, seed in itertools.product(streams, models, seeds):
        source = stream.path.replace("{seed}", str(seed))
        if not is_moa_stream(source) and (home / source).exists():
            source = str(home / source)
        settings = file.chosen() | part.chosen() | stream.chosen()
        settings |= {"change_points": stream.change_points, "change_width": stream.change_width}
        shared = Job(source, None, model=model, seed=seed, data=data, **settings)
        jobs = [replace(shared, detector=spec, lang=lang) for spec, lang in methods]
        baselines = (name for name in baselines_for(jobs) if name not in named)
        for job in jobs + [replace(shared, detector=name, lang="java") for name in baselines]:
            yield make_cell(job, stream.name or stream.path, file.memory)


def _specs(entry: dict[str, Any]) -> Iterator[str]:
    """Every combination of a table's lists of values."""
    if not isinstance(entry.get("name"), str):
        raise InputError(f'expected a detector such as {{name = "iks", window = [100]}}: {entry}')
    name, given = parse_spec(entry["name"])
    lists = {k: v if isinstance(v, list) else [v] for k, v in entry.items() if k != "name"}
    _check_count(math.prod(map(len, lists.values())))
    for values in itertools.product(*lists.values()):
        yield format_spec(name, given | dict(zip(lists, values)))


def _check_distinct(cells: Iterable[Cell]) -> None:
    """The report would take two such cells for one."""
    seen = set()
    for about in map(Cell.describe, cells):
        shown = tuple(about[name] for name in ("group", "method", "lang", "seed"))
        if shown in seen:
            raise InputError(
                f"{about['stream']} comes twice with different settings; expected a name for each"
            )
        seen.add(shown)


def _check_count(cells: int) -> None:
    if not 0 < cells <= MAX_CELLS:
        raise InputError(f"expected lists that make 1 to {MAX_CELLS:,} cells, found {cells:,}")


def _explained(fault: Any) -> str:
    place = ".".join(map(str, fault["loc"]))
    if fault["type"] != "extra_forbidden":
        wanted = fault["msg"].replace("Input should be", "expected")
        return f"{place}: {wanted}, got {fault['input']!r}"
    owner = Stream if "streams" in fault["loc"] else Part if "part" in fault["loc"] else GridFile
    keys = (about.alias or name for name, about in owner.model_fields.items())
    return f"unknown key '{place}'; expected one of {listed(sorted(keys))}"
