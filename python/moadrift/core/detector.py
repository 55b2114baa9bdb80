"""The base class of Python detectors."""

import copy
import json
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from os import PathLike
from typing import Any, Self, dataclass_transform

import numpy as np

from moadrift.core import saving
from moadrift.core.contract import Alarm, Block, Floats, Setting
from moadrift.core.learners import as_learner
from moadrift.core.method import Growth, Method, is_ours
from moadrift.core.params import show_params
from moadrift.core.schema import Schema
from moadrift.core.schema.tables import as_columns, in_pieces
from moadrift.core.state import capture, saved
from moadrift.core.threads import THREADS
from moadrift.errors import InputError, listed, note

__all__ = ["Detector", "Growth", "is_ours"]

# Bounds the work that is done again after an alarm, such as predicting ahead.
MAX_BLOCK_ROWS = 4096
MAX_BLOCK_VALUES = 1 << 20
LEAST_BLOCK_ROWS = 64
# As in DDM, which warns at two deviations and alarms at three.
WARNING_LEVEL = 2 / 3
READS_OUTPUTS = ("model", "labels")

Outputs = tuple[Floats | None, Floats | None, Floats | None]
"""Labels, predictions and confidences."""


@dataclass(kw_only=True, eq=False, repr=False)
class _CommonKeywords:
    """Tells type checkers of the keywords that every detector takes beside its parameters."""

    model: Any = "forest"
    threads: int = 1


@saved(
    "rows_seen",
    "_stream_width",
    derived=("_room",),
    # What users' calls keep, beside the method's own state.
    **{
        f"python_{name.lstrip('_')}": name
        for name in (
            "model",
            "threads",
            "alarm",
            "_given",
            "_ruled_out",
            "_started",
            "_held",
            "_held_outputs",
        )
    },
)
@dataclass_transform(kw_only_default=True, eq_default=False)
class Detector(_CommonKeywords, Method):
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

    alarm: Alarm | None = None
    """The latest row's alarm, if it had one."""
    rows_seen = 0
    _schema: Schema | None = None
    _early: tuple[Block, ...] = ()
    """The model's outputs for the rows seen before the schema has settled."""
    _nominal: tuple[bool, ...] = ()
    _started = False
    _stream_width = 0
    _late_noted = 0
    _room = 0
    """How many more rows `update` may hold back, since none of them can raise an alarm."""

    def __init__(self, *, model: Any = "forest", threads: int = 1, **params: Any) -> None:
        self.model, self.threads = model, THREADS.checked("threads", threads)
        if "capymoa" in sys.modules:  # its pipelines take only detectors of its own class
            import_module("capymoa.drift.base_detector").BaseDriftDetector.register(Detector)
        self._take_params(params)

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__.lower())
        if cls.__init__ is Detector.__init__:
            show_params(cls)
        else:
            cls.__signature__ = None  # type: ignore[attr-defined]

    # What users call.

    def fit(
        self, rows: Any, predictions: Any = None, *, confidences: Any = None, labels: Any = None
    ) -> Self:
        """Gives the reference rows, which are not counted. Without this, the first rows serve."""
        self._scan_held()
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
        schema = self._schema or self.schema
        if not schema.settled:
            said = self._outputs(1, label, prediction, confidence)
            return self._scan_next(self._observed(*schema.observe_row(row), said)) is not None
        if self.needs in READS_OUTPUTS:
            self._check_outputs(label, prediction, confidence)
            code = schema.encode_class
            outputs = code(label), code(prediction), code(confidence)
            self._held.append(schema.pack_row(row))
            self._held_outputs.append(outputs)
        else:
            self._held.append(schema.pack_row(row))
        self.rows_seen += 1
        if self._room:
            self.alarm, self._room = None, self._room - 1
            return False
        self._scan_held()
        if self._may_hold:
            self._room = self.rows_to_next_test() - 1
        return self.alarm is not None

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
        self._scan_held()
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
        self._scan_held()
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
        self._held, self._held_outputs, self._room = [], [], 0
        self.schema, self._stream_width = Schema(*self.schema.choices), 0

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
        self._scan_held()
        header = {"spec": self.spec, "lang": self.lang, "schema": self._described_columns()}
        saving.write(path, "detector", header, self._saved_state())

    def _saved_state(self) -> Any:
        return capture(self)

    def _described_columns(self) -> str:
        data = self.schema.to_data()
        return json.dumps({key: data[key] for key in ("columns", "watched", "clock")}, default=str)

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
        self._scan_held()
        return self._started and not self.alarm and bool(self.closeness() >= WARNING_LEVEL)

    def add_element(self, row: Any, prediction: Any = None) -> None:
        self.update(row.x if type(row).__module__.startswith("capymoa.") else row, prediction)

    def detected_change(self) -> bool:
        return self.drift_detected

    def detected_warning(self) -> bool:
        return self.warning_detected

    # From users' rows to `scan`.

    def _outputs(self, count: int, labels: Any, predictions: Any, confidences: Any) -> Outputs:
        """Codes what a model said of the rows, if the method reads it."""
        if self.needs not in READS_OUTPUTS:
            return None, None, None
        self._check_outputs(labels, predictions, confidences)
        code = self.schema.encode_classes
        return code(labels, count), code(predictions, count), code(confidences, count)

    def _check_outputs(self, labels: Any, predictions: Any, confidences: Any) -> None:
        if self.own_model:
            raise InputError(f"{self.name} trains a model of its own: use moadrift.evaluate")
        if self.needs == "labels":
            name, wanted = "label", labels
        elif self.reads_confidence:
            name, wanted = "confidence", confidences
        else:
            name, wanted = "prediction", predictions
        if wanted is None:
            raise InputError(
                f"{self.name} needs each row's {name} as well as its features:"
                " pass it too, or use moadrift.evaluate, which runs a model"
            )

    def _observed(self, rows: Floats, earlier: Floats | None, outputs: Outputs) -> Block:
        """Makes a block. If its rows changed a role, the detector first sees the earlier anew."""
        if earlier is not None and len(earlier) == self.rows_seen:  # or it began in a JVM
            said = Block.join(self._early) if self._early else Block(earlier)
            self.rows_seen, self._started = 0, False
            self._scan_all(replace(said, rows=earlier))
        if self.schema.settled:
            self._early = ()
        elif self.needs in READS_OUTPUTS and len(rows):
            self._early += (Block(np.empty((len(rows), 0)), *outputs),)
        return Block(rows, *outputs)

    def _start(self) -> None:
        schema, learner = self.schema, as_learner(self.model)
        late = schema.late_categories()
        nominal = self._nominal or tuple(x and i not in late for i, x in enumerate(schema.nominal))
        clock = self.reads_clock and schema.gives_clock
        self.start(Setting(nominal, learner, threads=self.threads, clock=clock))
        self._started, self._stream_width = True, schema.width + clock

    @cached_property
    def _held(self) -> list[bytes]:
        """The rows that `update` has counted and not yet scanned."""
        return []

    @cached_property
    def _held_outputs(self) -> list[tuple[float | None, ...]]:
        return []

    @cached_property
    def _may_hold(self) -> bool:
        """A user's subclass may raise alarms that its parent's `rows_to_next_test` cannot know."""
        return is_ours(self)

    def _scan_held(self) -> None:
        count, end, self._room = len(self._held), self.rows_seen, 0
        if not count:
            return
        values, self._held, self.rows_seen = bytearray().join(self._held), [], end - count
        block = Block(np.ndarray((count, len(values) // (8 * count)), None, values))
        if self.needs in READS_OUTPUTS:
            columns, self._held_outputs = zip(*self._held_outputs), []
            block.labels, block.predictions, block.confidences = map(_as_column, columns)
        self._scan_next(block)
        assert self.rows_seen == end, "an alarm came sooner than `rows_to_next_test` said"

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
        schema = self._schema or self.schema
        if late := schema.late_categories():
            block = self._by_presence(block, late)
        found = self.scan(block)
        self.alarm = found and schema.describe(found.after(self.rows_seen))
        self.rows_seen += found.row + 1 if found else len(block.rows)
        return self.alarm


def _as_column(values: Sequence[float | None]) -> Floats | None:
    return None if values.count(None) == len(values) else np.array(values, float)
