"""The base class of Python detectors."""

import copy
import json
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from os import PathLike
from typing import Any, NamedTuple, Self, dataclass_transform

import numpy as np

from moadrift.core import saving
from moadrift.core.contract import Alarm, Block, Floats, Needs, Setting
from moadrift.core.learners import as_learner
from moadrift.core.params import declared_params, resolve, show_params, shown
from moadrift.core.schema import Schema
from moadrift.core.schema.tables import as_columns, in_pieces
from moadrift.core.spec import format_spec
from moadrift.core.state import capture, saved
from moadrift.core.threads import THREADS
from moadrift.errors import InputError, listed, note

# Bounds the work that is done again after an alarm, such as predicting ahead.
MAX_BLOCK_ROWS = 4096
MAX_BLOCK_VALUES = 1 << 20
LEAST_BLOCK_ROWS = 64
# As in DDM, which warns at two deviations and alarms at three.
WARNING_LEVEL = 2 / 3

Outputs = tuple[Floats | None, Floats | None, Floats | None]
"""Labels, predictions and confidences."""


class Growth(NamedTuple):
    """What the time per row and the memory grow in proportion to, at most.

    Each names any of `features` and one parameter, with spaces between. `moadrift scaling` checks.
    """

    time: str = ""
    memory: str = ""


@dataclass(kw_only=True, eq=False, repr=False)
class _CommonKeywords:
    """Tells type checkers of the keywords that every detector takes beside its parameters."""

    model: Any = "forest"
    threads: int = 1


@saved(
    "rows_seen",
    "_stream_width",
    params="_saved_params",
    # What users' calls keep, beside the method's own state.
    **{
        f"python_{name.lstrip('_')}": name
        for name in ("model", "threads", "alarm", "_given", "_ruled_out", "_started")
    },  # type: ignore[arg-type]
)
@dataclass_transform(kw_only_default=True, eq_default=False)
class Detector(_CommonKeywords):
    """A drift detector. A method writes `start` and `scan`; users call `update` and `update_many`.

    Args:
        model: The kind of model being watched, for methods that fit one of their own.
        threads: Those that it may use. An evaluation supplies its own, and its own model.

    Examples:
        >>> class Negative(Detector):
        ...     def scan(self, block):
        ...         for row in np.flatnonzero(block.rows[:, 0] < 0)[:1]:
        ...             return Alarm(int(row), block.rows[row, 0], 0.0)
        >>> Negative().update_many([0.5, -1.5, 2.5, -3.5])
        [1, 3]
    """

    name = ""
    lang = "python"
    needs: Needs = "features"
    reads_confidence = False
    reads_features = True
    reads_clock = False
    """Whether its rows end in their time, where the table has a clock; see `Setting.clock`."""
    handling = "replace"
    """What its alarms cause in the loop, unless the user chooses otherwise."""
    fits_models = False
    """Whether one of ours uses `Setting.learner`."""
    own_model = False
    offline = False
    """Whether it finds its alarms only after the whole stream, which is then run again."""
    growth = Growth()
    warms_up = False
    """Whether an evaluation first runs a throwaway copy on made-up rows, to compile hot code."""
    portable = False
    """Whether its Java twin saves the same names and values, so that either resumes a file."""

    alarm: Alarm | None = None
    """The latest row's alarm, if it had one."""
    rows_seen = 0
    _given: tuple[str, ...] = ()
    _ruled_out: tuple[str, ...] = ()
    _schema: Schema | None = None
    _early: tuple[Block, ...] = ()
    """The model's outputs for the rows seen before the schema has settled."""
    _nominal: tuple[bool, ...] = ()
    _started = False
    _stream_width = 0
    _late_noted = 0

    def __init__(self, *, model: Any = "forest", threads: int = 1, **params: Any) -> None:
        self.model, self.threads = model, THREADS.checked("threads", threads)
        if "capymoa" in sys.modules:  # its pipelines take only detectors of its own class
            import_module("capymoa.drift.base_detector").BaseDriftDetector.register(Detector)
        self._given = tuple(name for name, value in params.items() if value is not None)
        try:
            vars(self).update(resolve(declared_params(type(self)), params))
            self.check_parameters()
        except InputError as fault:
            raise InputError(f"{self.name}: {fault}") from None

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__.lower())
        if cls.__init__ is Detector.__init__:
            show_params(cls)
        else:
            cls.__signature__ = None  # type: ignore[attr-defined]

    # What a method implements.

    def check_parameters(self) -> None:
        """Refuses combinations of parameters that cannot work."""

    def is_given(self, name: str) -> bool:
        """Says whether the user gave a parameter. Only refusals may depend on that."""
        return name in self._given

    def rule_out(self, *names: str, by: str) -> None:
        """Says that the value of the parameter `by` leaves these unused, and refuses any given."""
        self._ruled_out += names
        for name in filter(self.is_given, names):
            origin = "" if self.is_given(by) else ", which the preset has"
            raise InputError(f"{name} cannot apply with {by}={shown(getattr(self, by))}{origin}")

    def start(self, setting: Setting) -> None:
        """Forgets everything and prepares for a stream."""

    def learn(self, reference: Block) -> None:
        """Takes the training rows as the reference; again after each refit, if it needs a model."""

    def scan(self, block: Block) -> Alarm | None:
        """Consumes rows up to and including the first alarm, whose row counts within the block."""
        raise NotImplementedError

    def current_statistic(self) -> float:
        return math.nan

    def closeness(self) -> float:
        """The latest test's statistic as a share of its threshold; NaN if it cannot tell."""
        return math.nan

    def rows_to_next_test(self) -> int:
        """How many rows can be scanned with no alarm before the last. Labels come in such steps."""
        return 1

    def hindsight(self) -> list[Alarm]:
        """An offline method's alarms, counted from the first row that it saw."""
        return []

    def explanation(self) -> Floats:
        """For a heat map: lines of a row's number, then one value for each feature."""
        return np.empty((0, 0))

    # What users call.

    def fit(
        self, rows: Any, predictions: Any = None, *, confidences: Any = None, labels: Any = None
    ) -> Self:
        """Gives the reference rows, which are not counted. Without this, the first rows serve."""
        table = as_columns(rows)
        outputs = self._outputs(table.rows, labels, predictions, confidences)
        block = Block(self.schema.fit_encode(table), *outputs)
        self._start()
        self.learn(block)
        self.alarm = None
        return self

    def update(
        self, row: Any, prediction: Any = None, *, confidence: Any = None, label: Any = None
    ) -> bool:
        """Takes one row; true if it raises an alarm."""
        schema, outputs = self.schema, self._outputs(1, label, prediction, confidence)
        if schema.settled:
            block = Block(schema.encode_row(row), *outputs)
        else:
            block = self._observed(*schema.observe_row(row), outputs)
        return self._scan_next(block) is not None

    def update_many(
        self, rows: Any, predictions: Any = None, *, confidences: Any = None, labels: Any = None
    ) -> list[int]:
        """Takes rows; returns those that raise an alarm, counted from the detector's first row."""
        alarms = self.detect(rows, predictions, confidences=confidences, labels=labels)
        return [alarm.row for alarm in alarms]

    def detect(
        self, rows: Any, predictions: Any = None, *, confidences: Any = None, labels: Any = None
    ) -> list[Alarm]:
        """As `update_many`, with each alarm's evidence."""
        count, tables = in_pieces(rows)
        said = Block(np.empty((count, 0)), *self._outputs(count, labels, predictions, confidences))
        alarms = []
        for table in tables:
            own, said = said[: table.rows], said[table.rows :]
            outputs = own.labels, own.predictions, own.confidences
            alarms += self._scan_all(self._observed(*self.schema.observe(table), outputs))
        return alarms

    @property
    def statistic(self) -> float:
        """The test statistic at the latest row; NaN until there is one."""
        if self.alarm:
            return self.alarm.statistic
        return self.current_statistic() if self._started else math.nan

    @property
    def schema(self) -> Schema:
        """The columns' roles. Set one of your own, before the first row, to overrule a guess."""
        if self._schema is None:
            self._schema = Schema()
            self._schema.with_clock = self.reads_clock
        return self._schema

    @schema.setter
    def schema(self, schema: Schema) -> None:
        if self._started:
            raise InputError("expected the schema before the first row; call reset() first")
        self._schema = copy.copy(schema)
        self._schema.with_clock = self.reads_clock

    @property
    def feature_names(self) -> list[Any] | None:
        """The names of the columns as they were given, which an alarm's `features` index."""
        return self.schema.names

    def declare_nominal(self, flags: Sequence[bool]) -> None:
        """Says which features are categories, where the rows hold their indices as numbers."""
        self._nominal = tuple(flags)

    def reset(self, clean_history: bool = True) -> None:
        """Returns to the state at construction. No history is kept, so the flag has no effect."""
        self.alarm, self.rows_seen, self._early, self._started = None, 0, (), False
        self.schema, self._stream_width = Schema(*self.schema.choices), 0

    def get_params(self) -> dict[str, Any]:
        """Gives each parameter's value, or None if it does not apply under these settings."""
        return {
            name: None if name in self._ruled_out else getattr(self, name)
            for name in declared_params(type(self))
        }

    @property
    def spec(self) -> str:
        """The shortest spec of these settings."""
        values = self.get_params()
        starts = {
            name: param.start_value("default" if name == "preset" else values.get("preset", ""))
            for name, param in declared_params(type(self)).items()
        }
        changed = {name: x for name, x in values.items() if x not in (None, starts[name])}
        return format_spec(self.name, changed)

    def copy(self) -> Self:
        """An independent detector that goes on from here."""
        return copy.deepcopy(self)

    def clone(self) -> Self:
        """A fresh detector with the same settings."""
        fresh = self.copy()
        fresh.reset()
        return fresh

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the whole state, for `moadrift.load_detector`."""
        header = {"spec": self.spec, "lang": self.lang, "schema": self._described_columns()}
        saving.write(path, "detector", header, self._saved_state())

    def _saved_state(self) -> Any:
        return capture(self)

    def _described_columns(self) -> str:
        data = self.schema.to_data()
        return json.dumps({key: data[key] for key in ("columns", "watched", "clock")}, default=str)

    @property
    def _saved_params(self) -> dict[str, Any]:
        return self.get_params()

    @_saved_params.setter
    def _saved_params(self, values: dict[str, Any]) -> None:
        declared = declared_params(type(self))
        vars(self).update(resolve(declared, {k: x for k, x in values.items() if k in declared}))
        if is_ours(self):
            with suppress(InputError):  # what an earlier release accepted still opens
                self.check_parameters()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.spec}>"

    # What a caller uses who codes the rows once for many detectors.

    @contextmanager
    def coded_by(self, schema: Schema) -> Iterator[None]:
        """Lends it a schema, which is then no part of its saved state."""
        self._schema = schema
        try:
            yield
        finally:
            self._schema = None

    def fit_coded(self, rows: Floats) -> None:
        self._start()
        self.learn(Block(rows))

    def detect_coded(self, rows: Floats) -> list[Alarm]:
        return self._scan_all(Block(rows))

    # river's and CapyMOA's names.

    @property
    def drift_detected(self) -> bool:
        return self.alarm is not None

    @property
    def warning_detected(self) -> bool:
        """Whether the latest test came near to an alarm. An alarm's own row has no warning."""
        return self._started and not self.alarm and bool(self.closeness() >= WARNING_LEVEL)

    def add_element(self, row: Any, prediction: Any = None) -> None:
        self.update(row.x if type(row).__module__.startswith("capymoa.") else row, prediction)

    def detected_change(self) -> bool:
        return self.drift_detected

    def detected_warning(self) -> bool:
        return self.warning_detected

    def _outputs(self, count: int, labels: Any, predictions: Any, confidences: Any) -> Outputs:
        """Codes what a model said of the rows, if the method reads it."""
        if self.needs in ("nothing", "features"):
            return None, None, None
        if self.own_model:
            raise InputError(f"{self.name} trains a model of its own: use moadrift.evaluate")
        if self.needs == "labels":
            name, wanted = "label", labels
        else:
            name, wanted = (
                ("confidence", confidences)
                if self.reads_confidence
                else ("prediction", predictions)
            )
        if wanted is None:
            raise InputError(
                f"{self.name} needs each row's {name} as well as its features:"
                " pass it too, or use moadrift.evaluate, which runs a model"
            )
        code = self.schema.encode_classes
        return code(labels, count), code(predictions, count), code(confidences, count)

    def _observed(self, rows: Floats, earlier: Floats | None, outputs: Outputs) -> Block:
        """Makes a block. If its rows changed a role, the detector first sees the earlier anew."""
        if earlier is not None and len(earlier) == self.rows_seen:  # or it began in a JVM
            said = Block.join(self._early) if self._early else Block(earlier)
            self.rows_seen, self._started = 0, False
            self._scan_all(replace(said, rows=earlier))
        if self.schema.settled:
            self._early = ()
        elif self.needs in ("model", "labels") and len(rows):
            self._early += (Block(np.empty((len(rows), 0)), *outputs),)
        return Block(rows, *outputs)

    def _start(self) -> None:
        schema, learner = self.schema, as_learner(self.model)
        late = schema.late_categories()
        nominal = self._nominal or tuple(x and i not in late for i, x in enumerate(schema.nominal))
        clock = self.reads_clock and schema.gives_clock
        self.start(Setting(nominal, learner, threads=self.threads, clock=clock))
        self._started, self._stream_width = True, schema.width + clock

    def _scan_all(self, block: Block) -> list[Alarm]:
        first_row, alarms = self.rows_seen, []
        size = most = min(MAX_BLOCK_ROWS, MAX_BLOCK_VALUES // max(1, block.rows.shape[1]) + 1)
        while (done := self.rows_seen - first_row) < len(block):
            if alarm := self._scan_next(block[done : done + size]):
                alarms.append(alarm)
            size = min(most, 2 * (self.rows_seen - first_row - done) + LEAST_BLOCK_ROWS)
        return alarms

    def _by_presence(self, block: Block, places: list[int]) -> Block:
        """Hides the codes of categories that the method took for numbers, having seen no value."""
        if len(places) > self._late_noted:
            self._late_noted = len(places)
            names = listed(f"'{each.name}'" for each in self.schema.features if each.late)
            fact = f"{names} had no value at first, so only whether there is one is watched"
            note(self.schema.source, f"{fact}; to watch the words, give a reference that has them")
        rows = block.rows.copy()
        rows[:, places] *= 0
        return replace(block, rows=rows)

    def _scan_next(self, block: Block) -> Alarm | None:
        if not self._started:
            self._start()
        if late := self.schema.late_categories():
            block = self._by_presence(block, late)
        found = self.scan(block)
        self.alarm = found and self.schema.describe(found.after(self.rows_seen))
        self.rows_seen += found.row + 1 if found else len(block.rows)
        return self.alarm


def is_ours(detector: Detector) -> bool:
    """Says whether moadrift defines the detector's class. A user's subclass is not ours."""
    return type(detector).__module__.startswith("moadrift.detectors.")
