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
from moadrift.bridge.jars import user_classes
from moadrift.bridge.learners import make_learner
from moadrift.bridge.loop import refusals
from moadrift.bridge.options import from_cli
from moadrift.bridge.supervised import Supervised
from moadrift.core.config import ReadOptions, RunConfig, given, values_of
from moadrift.core.detector import Detector, is_ours
from moadrift.core.estimators import FORESTS
from moadrift.core.model_spec import is_simulated, moa_model, simulation
from moadrift.detectors import REGISTRY
from moadrift.errors import InputError
from moadrift.registry import detector_and_lang
from moadrift.streams.catalogue import CATALOGUE
from moadrift.streams.opening import MOA_PREFIX, Spooled, files_of, is_moa_stream, is_pipe, locate

# These tell cells of one group apart. Every other option of the loop makes a group of its own.
OF_THE_METHOD = ("handling", "without", "cooldown", "query", "seed")


@dataclass(frozen=True)
class Cell:
    """One run of a grid.

    Attributes:
        config: What runs. It lacks the options that cannot apply to its detector.
        asked: The configuration with those options.
        refusals: Why each of them cannot apply.
        handling: The one in force.
        stream: The stream's name in reports.
    """

    config: RunConfig
    asked: RunConfig
    refusals: dict[str, str]
    handling: str
    stream: str
    key: str

    @property
    def group(self) -> str:
        """Names the conditions. Cells of one group, and only they, can be compared."""
        apart = (*OF_THE_METHOD, "budget") if self.is_asked_to_learn else OF_THE_METHOD
        options = {name: x for name, x in given(self.asked).items() if name not in apart}
        named = (f"{name.replace('_', ' ')} {value}" for name, value in options.items())
        return ", ".join([self.stream, self.config.model, *named])

    @property
    def is_asked_to_learn(self) -> bool:
        """Says whether the handling incremental was asked for. Its budget is part of the method."""
        return str(self.asked.handling).lower() == "incremental"

    @property
    def method(self) -> str:
        """Names the detector, with any handling that is not its own."""
        handling, without = self.config.handling, self.config.without
        name = self.config.detector + (f" + {handling}" if handling else "")
        if self.is_asked_to_learn and self.config.budget is not None:
            name += f" at {100 * self.config.budget:g}%"
        name += " by uncertainty" * (self.config.query == "uncertainty")
        return name + (f" without {without}" if without else "")

    def describe(self) -> dict[str, Any]:
        """Returns the cell's entry in a folder's plan."""
        own = {name: getattr(self, name) for name in ("key", "group", "method", "stream")}
        return own | {x: getattr(self.config, x) for x in ("detector", "lang", "model", "seed")}


def make_cell(asked: RunConfig, stream_name: str) -> Cell:
    """Makes a cell, and checks all that can be checked without running."""
    detector, lang = detector_and_lang(asked.detector, asked.lang)
    _check_model(asked.model)
    # The defaults always apply, and need no Java to say so.
    refused = refusals(asked, detector) if given(asked).keys() - {"seed"} else {}
    config = replace(asked, lang=lang, **{name: getattr(RunConfig, name) for name in refused})
    handling = (config.handling or "default").lower()
    config.handling = None if handling in ("default", detector.handling) else handling
    if config.detector.lower() in REGISTRY:
        config.detector = config.detector.lower()
    if config.change_points is None and (known := CATALOGUE.get(str(config.stream))):
        config.change_points = known.change_points
    if is_moa_stream(config.stream):
        content = _moa_stream_identity(config.stream)
    else:
        config.stream, config.data = _located(config.stream, config.data), None
        content = " ".join(map(_file_hash, files_of(config.stream)))
        _check_columns(content, config.stream, json.dumps(values_of(config, ReadOptions)))
    inputs = vars(config) | {"stream": content, "detector": _identity(config, detector)}
    text = json.dumps([inputs, __version__], sort_keys=True, default=str)
    key = hashlib.sha256(text.encode()).hexdigest()[:24]
    return Cell(config, asked, refused, config.handling or detector.handling, stream_name, key)


def _located(stream: Any, data: Path | None) -> str | Spooled:
    """Returns a path as text, since a `WindowsPath` cannot be unpickled on a Linux worker."""
    if isinstance(stream, Spooled):
        return stream
    if is_pipe(stream):
        raise InputError(f"{stream}: a grid reads each stream many times; expected a file")
    return str(locate(stream, data))


def _file_hash(path: str | os.PathLike[str]) -> str:
    status = Path(path).stat()
    return _hash_once(os.fspath(path), status.st_size, status.st_ctime_ns)


@cache
def _hash_once(path: str, *state: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _identity(config: RunConfig, detector: Detector) -> Any:
    """Returns what identifies a detector. A user's own changes with its source file or jar."""
    if is_ours(detector):
        return detector.name, detector.get_params()
    if isinstance(detector, Supervised):
        return detector.spec
    if config.lang == "java":
        return config.detector, _file_hash(user_classes()[type(detector).__name__])
    source = inspect.getsourcefile(type(getattr(detector, "original", detector)))
    return config.detector, source and _file_hash(source)


def _moa_stream_identity(stream: str) -> Any:
    from moadrift.bridge.readers import moa_stream

    moa_stream(stream.removeprefix(MOA_PREFIX))
    named = (word.strip("()'\"") for word in re.findall(r"-f (\([^()]*\)|\S+)", stream))
    return stream, [_file_hash(name) for name in named if Path(name).is_file()]


@cache
def _check_columns(content: str, stream: Any, reading: str) -> None:
    """Refuses a mistyped column name. Any other fault of a file is for its cells to record."""
    options = ReadOptions(**json.loads(reading))
    if options != ReadOptions(rows=options.rows):
        from moadrift.streams.labelled import open_labelled

        open_labelled(stream, options)


@cache
def _check_model(model: str) -> None:
    if is_simulated(model):
        simulation(model)
    elif (options := moa_model(model)) is None:
        if model not in FORESTS:  # which spares the import of scikit-learn
            make_learner(model)
    elif model.startswith(MOA_PREFIX):
        _check_moa(options, "moa.classifiers.Classifier")


@cache
def _check_moa(options: str, required_type: str) -> None:
    from_cli(options, required_type)
