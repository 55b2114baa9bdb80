"""One run of a grid, with a key that changes whenever its inputs do."""

import hashlib
import inspect
import json
import os
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from moadrift import __version__
from moadrift.bench.job import BUDGETED, Job
from moadrift.bridge.jars import user_classes
from moadrift.core.detector import Detector, is_ours
from moadrift.core.estimators import make_estimator
from moadrift.core.model_spec import is_simulated, moa_model, simulation
from moadrift.errors import InputError
from moadrift.streams.catalogue import CATALOGUE
from moadrift.streams.opening import MOA_PREFIX, Spooled, is_moa_stream, is_pipe, locate


@dataclass(frozen=True)
class Cell:
    job: Job
    stream: str
    """The stream's name in reports."""
    key: str

    @property
    def group(self) -> str:
        """Cells of one group, and only they, can be compared with each other."""
        job = self.job
        shown = {"train": job.train != Job.train and job.train, "block": job.block}
        shown |= {"label delay": job.label_delay, "threads": job.threads > 1 and job.threads}
        settings = [f"{name} {value}" for name, value in shown.items() if value]
        settings += [] if job.budget is None else [f"budget {job.budget}"]
        return ", ".join([self.stream, job.model, *settings])

    def describe(self) -> dict[str, Any]:
        job = self.job
        method = job.detector + (f" + {job.handling}" if job.handling else "")
        method += f" without {job.without}" if job.without else ""
        what = {name: getattr(job, name) for name in ("detector", "lang", "model", "seed")}
        return {
            "key": self.key,
            "group": self.group,
            "method": method,
            "stream": self.stream,
        } | what


def make_cell(job: Job, stream_name: str, memory: bool) -> Cell:
    """Checks all that can be checked without running."""
    detector, lang = job.method()
    _check_model(job.model)
    job = _normalised(replace(job, lang=lang), detector)
    if job.without:
        _check_part(job.without)
    if job.change_points is None and (known := CATALOGUE.get(str(job.stream))):
        job = replace(job, change_points=known.change_points)
    if is_moa_stream(job.stream):
        content = _moa_stream_identity(job.stream)
    else:
        if is_pipe(job.stream):
            raise InputError(f"{job.stream}: a grid reads each stream many times; expected a file")
        job = replace(job, stream=_located(job.stream, job.data), data=None)
        content = _file_hash(job.stream)
        _check_columns(
            content, job.stream, *map(json.dumps, (job.class_column, job.columns, job.ignore))
        )
    inputs = _settings(job) | {"stream": content, "detector": _identity(job, detector)}
    text = json.dumps([inputs, memory, __version__], sort_keys=True, default=str)
    return Cell(job, stream_name, hashlib.sha256(text.encode()).hexdigest()[:24])


def _normalised(job: Job, detector: Detector) -> Job:
    """Leaves out the choices that change nothing for this detector."""
    handling = job.handling_in_force()
    if detector.own_model and handling != "budget":
        handling = detector.handling
    own_schedule = detector.needs == "nothing" or detector.own_model or handling == "budget"
    return replace(
        job,
        handling=None if handling == detector.handling else handling,
        cooldown=None if own_schedule else job.cooldown,
        without=job.without if handling == "budget" else None,
    )


def _settings(job: Job) -> dict[str, Any]:
    """A setting that is not in use stays out of the key, so folders older than it still resume."""
    settings = vars(job) | {"handling": job.handling_in_force()}
    used = {
        "budget": job.budget is not None and settings["handling"] in BUDGETED,
        "without": job.without,
        "label_delay": job.label_delay,
        "threads": job.threads > 1,
    }
    return {name: value for name, value in settings.items() if used.get(name, True)}


def _located(stream: Any, data: Path | None) -> Any:
    return stream if isinstance(stream, Spooled) else Path(locate(stream, data)).absolute()


def _file_hash(path: str | os.PathLike[str]) -> str:
    status = Path(path).stat()
    return _hash_once(os.fspath(path), status.st_size, status.st_ctime_ns)


@cache
def _hash_once(path: str, *state: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _identity(job: Job, detector: Detector) -> Any:
    """A user's own detector changes with its source file, or its jar."""
    if is_ours(detector):
        return detector.name, detector.get_params()
    if job.lang == "java":
        return job.detector, _file_hash(user_classes()[type(detector).__name__])
    source = inspect.getsourcefile(type(getattr(detector, "original", detector)))
    return job.detector, source and _file_hash(source)


def _moa_stream_identity(stream: str) -> Any:
    _check_moa(stream.removeprefix(MOA_PREFIX), "moa.streams.InstanceStream")
    named = (word.strip("()'\"") for word in re.findall(r"-f (\([^()]*\)|\S+)", stream))
    return stream, [_file_hash(name) for name in named if Path(name).is_file()]


@cache
def _check_columns(content: str, stream: Any, *choices: str) -> None:
    """A wrong column name is a typo. A faulty file is for its cells to record."""
    from moadrift.streams.reading import Reader
    from moadrift.streams.selection import Selection

    if choices != ('"last"', "null", "null"):
        Selection(Reader(stream), *map(json.loads, choices))


@cache
def _check_model(model: str) -> None:
    if is_simulated(model):
        simulation(model)
    elif (options := moa_model(model)) is None:
        make_estimator(model)
    elif model.startswith(MOA_PREFIX):
        _check_moa(options, "moa.classifiers.Classifier")


@cache
def _check_part(part: str) -> None:
    from moadrift.bridge.jvm import java
    from moadrift.bridge.options import set_options

    set_options(java("moadrift.task.RunOptions")(), {"without": part})


@cache
def _check_moa(options: str, required_type: str) -> None:
    from moadrift.bridge.options import from_cli

    from_cli(options, required_type)
