"""Studies. Each is a grid, and a module that adds what it found to the grid's report."""

import os
from pathlib import Path

import pandas as pd

from moadrift.bench.grid import Grid
from moadrift.bench.grid_file import GridFile, expand, read_grid_file
from moadrift.errors import InputError, listed, note
from moadrift.report.section import Section
from moadrift.streams.opening import is_moa_stream, locate
from moadrift.studies import quon2023, werner2023
from moadrift.studies.survey import plan as survey_plan
from moadrift.studies.survey import report as survey_report

STUDIES = {
    "werner2023": werner2023.sections,
    "quon2023": quon2023.sections,
    "survey": survey_report.sections,
}


def study_sections(name: str, done: pd.DataFrame) -> list[Section]:
    """What a study adds to its report. Other grids add nothing."""
    return STUDIES[name](done) if name in STUDIES else []


def study_grid(
    name: str,
    data: Path | None,
    only: list[str] | None,
    seeds: int | None,
    detectors: list[str] | None = None,
) -> Grid:
    """The study's grid, on the streams that can be had. `seeds` replaces each part's number."""
    if name not in STUDIES:
        raise InputError(f"unknown study '{name}'; expected one of {listed(STUDIES)}")
    path = Path(__file__).with_name(f"{name}.toml")
    if name == "survey":
        folder = Path(data or os.environ.get("MOADRIFT_DATA", "")).absolute()
        file = survey_plan.grid_file(detectors, seeds, folder, only)
    elif detectors:
        raise InputError(f"{name} has its paper's detectors; expected --detector with survey only")
    else:
        file = _with_seeds(read_grid_file(path), seeds)
    streams = {
        x.name or x.path: x.path for part in file.part for x in part.streams or file.streams or []
    }
    if unknown := set(only or []) - set(streams):
        raise InputError(f"{name} has no stream {listed(unknown)}; it has {listed(streams)}")
    wanted = [stream for stream in streams if not only or stream in only]
    missing = {x: why for x in wanted if (why := _why_missing(streams[x], data))}
    for part in file.part:
        part.streams = [
            stream
            for stream in part.streams or file.streams or []
            if (stream.name or stream.path) in set(wanted) - set(missing)
        ]
    file.part = [part for part in file.part if part.streams]
    if name == "quon2023":
        file.part = [each for part in file.part for each in quon2023.with_drifts(part)]
    if not file.part:
        raise InputError(f"none of the study's streams could be had: {listed(missing)}")
    grid = expand(file, path, data)
    grid.study, grid.missing = name, missing
    return grid


def _with_seeds(file: GridFile, seeds: int | None) -> GridFile:
    for part in file.part:
        if seeds and not part.block:
            first = (part.seeds or file.seeds or [0])[0]
            part.seeds = list(range(first, first + seeds))
    return file


def _why_missing(stream: str, data: Path | None) -> str | None:
    try:
        if not is_moa_stream(stream):
            locate(stream.replace("{seed}", "0"), data)
    except InputError as why:
        note(stream, f"left out: {why}")
        return str(why)
    return None
