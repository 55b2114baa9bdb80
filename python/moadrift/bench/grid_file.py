"""A grid file, checked and expanded into cells."""

import itertools
import math
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import Field as Option
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from moadrift.bench.cell import Cell
from moadrift.bench.grid import (
    Grid,
    baselines_beside,
    check_metric,
    check_options_apply,
    stream_cells,
)
from moadrift.bench.scores import TOLERANCE, UPDATE_COST
from moadrift.bench.worker import Limits
from moadrift.core.config import LoopOptions, ReadOptions, RunConfig
from moadrift.core.spec import format_spec, parse_spec
from moadrift.detectors import BASELINES
from moadrift.errors import InputError, listed
from moadrift.streams.opening import is_moa_stream

MAX_CELLS = 1_000_000
Row = Annotated[int, Field(ge=0, le=10**9)]


def _key(option: Option[Any]) -> Any:
    low = option.metadata["low"] if option.type in (int, int | None) else None
    return option.type, Field(option.default, alias=option.metadata["key"], ge=low)


KEYS: dict[str, Any] = {
    option.name: _key(option)
    for option in (*fields(LoopOptions), *fields(ReadOptions))
    if option.name not in ("seed", "data")
}
Settings: Any = create_model("Settings", __config__=ConfigDict(extra="forbid", strict=True), **KEYS)
"""What the grid, a part of it or one stream may set. The most specific wins."""


def _chosen(table: BaseModel) -> dict[str, Any]:
    return table.model_dump(include=set(KEYS), exclude_unset=True)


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
    memory: bool = True


class GridFile(Part):
    title: str | None = None
    metric: str | None = None
    time_limit: float = Field(math.inf, gt=0)
    memory_limit_mb: float = Field(math.inf, gt=0)
    tolerance: Row = TOLERANCE
    update_cost: float = Field(UPDATE_COST, ge=0)
    part: list[Part] = Field(default_factory=list)


def read_grid_file(path: Path) -> GridFile:
    try:
        return GridFile.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as fault:
        raise InputError(f"{path}: expected TOML in UTF-8: {fault}") from None
    except ValidationError as faults:
        raise InputError(f"{path}: {_explained(faults.errors()[0])}") from None


def load_grid(path: Path, data: Path | None = None) -> Grid:
    """Reads a grid file and checks all of it, so that a typo stops nothing halfway."""
    file = read_grid_file(path)
    try:
        return expand(file, path, data)
    except InputError as fault:
        raise InputError(f"{path}: {fault}") from None


def expand(file: GridFile, path: Path, data: Path | None) -> Grid:
    """Makes the cells of a grid file that lies at `path`."""
    named: list[Cell] = []
    cells: dict[tuple[str, str], Cell] = {}
    for part in file.part or [Part()]:
        specs = _specs_of(file, part)
        langs: list[Any] = part.langs or file.langs or []
        methods = len(specs) * max(1, len(langs))
        for shared, name in _streams(file, part, path.parent, data, methods):
            own = stream_cells(shared, name, specs, langs or [None])
            baselines = baselines_beside(shared, name, own, "java")
            named += own
            cells |= {(cell.key, cell.group): cell for cell in own + baselines}
    check_options_apply(named)
    check_metric(file.metric, [*cells.values()])
    _check_distinct(cells.values())
    limits = Limits(file.time_limit, file.memory_limit_mb)
    scoring = file.tolerance, file.update_cost, file.metric
    return Grid(file.title or path.stem, [*cells.values()], limits, *scoring)


def _streams(
    file: GridFile, part: Part, home: Path, data: Path | None, methods: int
) -> Iterator[tuple[RunConfig, str]]:
    """Yields what the detectors share on each stream, model and seed, with the stream's name."""
    streams = part.streams or file.streams or []
    models, seeds = part.models or file.models or [RunConfig.model], part.seeds or file.seeds or [0]
    _check_count(len(streams) * len(models) * len(seeds) * (methods + len(BASELINES)))
    memory = (part if "memory" in part.model_fields_set else file).memory
    for stream, model, seed in itertools.product(streams, models, seeds):
        source = stream.path.replace("{seed}", str(seed))
        if not is_moa_stream(source) and (home / source).exists():
            source = str(home / source)
        options = _chosen(file) | _chosen(part) | _chosen(stream)
        options |= {"change_points": stream.change_points, "change_width": stream.change_width}
        shared = RunConfig(source, model=model, seed=seed, data=data, memory=memory, **options)
        yield shared, stream.name or stream.path


def _specs_of(file: GridFile, part: Part) -> list[str]:
    detectors = part.detectors or file.detectors
    if not (part.streams or file.streams) or detectors is None:
        raise InputError("expected the keys streams and detectors")
    return [spec for entry in detectors for spec in _specs(entry)]


def _specs(entry: dict[str, Any]) -> Iterator[str]:
    """Yields every combination of a table's lists of values."""
    if not isinstance(entry.get("name"), str):
        raise InputError(f'expected a detector such as {{name = "iks", window = [100]}}: {entry}')
    name, given = parse_spec(entry["name"])
    lists = {k: v if isinstance(v, list) else [v] for k, v in entry.items() if k != "name"}
    _check_count(math.prod(map(len, lists.values())))
    for values in itertools.product(*lists.values()):
        yield format_spec(name, given | dict(zip(lists, values)))


def _check_distinct(cells: Iterable[Cell]) -> None:
    """Refuses two cells that the report would take for one."""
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
