"""The values that pass between the loop, detectors and models."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from moadrift.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Needs = Literal["nothing", "features", "model", "labels"]

MAX_KEPT_VALUES = 100_000_000


@dataclass(slots=True)
class Block:
    """Consecutive rows of features, with optional columns of one value per row.

    A missing value or label is NaN, and a nominal one is its index.

    Examples:
        >>> block = Block(np.zeros((3, 2)), labels=np.array([1, np.nan, 0]))
        >>> len(block[1:]), len(block.labelled())
        (2, 2)
    """

    rows: Floats
    labels: Floats | None = None
    predictions: Floats | None = None
    confidences: Floats | None = None
    first: int = 0
    """Inside an evaluation, the first row's number in the stream."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: slice | Flags | Ints) -> "Block":
        skipped = chosen.indices(len(self.rows))[0] if type(chosen) is slice else 0
        if self.labels is self.predictions is self.confidences is None:
            return Block(self.rows[chosen], None, None, None, self.first + skipped)
        labels, predictions, confidences = (x if x is None else x[chosen] for x in self.columns)
        return Block(self.rows[chosen], labels, predictions, confidences, self.first + skipped)

    @property
    def columns(self) -> tuple[Floats | None, ...]:
        return self.labels, self.predictions, self.confidences

    @classmethod
    def join(cls, parts: Sequence["Block"]) -> Self:
        """Copies the parts into one block."""
        by_column = zip(*(part.columns for part in parts))
        labels, predictions, confidences = (
            None if pieces[0] is None else np.concatenate(pieces) for pieces in by_column
        )
        rows = np.concatenate([part.rows for part in parts])
        return cls(rows, labels, predictions, confidences, parts[0].first)

    def copy(self) -> "Block":
        if self.labels is self.predictions is self.confidences is None:
            return Block(self.rows.copy(), first=self.first)
        return Block.join([self])

    def labelled(self) -> "Block":
        """The rows whose label is known."""
        assert self.labels is not None
        return self[~np.isnan(self.labels)]

    def class_indices(self) -> tuple[Floats, Ints]:
        """The distinct labels in order, and each row's place among them; -1 if it has none."""
        assert self.labels is not None
        known = ~np.isnan(self.labels)
        classes = np.unique(self.labels[known])
        return classes, np.where(known, np.searchsorted(classes, self.labels), -1)


class Change(NamedTuple):
    """How one feature moved.

    Attributes:
        feature: The feature's position.
        kind: Such as `level`, `spread` or `category`.
        before: The value before the change, in the feature's own units.
        after: The value since then.
        category: The category whose share moved. A detector gives its code, and users get its name.
        name: The feature's name.
    """

    feature: int
    kind: str
    before: float
    after: float
    category: Hashable = None
    name: Hashable = None


class Alarm(NamedTuple):
    """A detection and its evidence.

    Attributes:
        row: Where it was raised, counted from 0.
        statistic: The value of the detector's test statistic.
        threshold: The value that it passed.
        features: The positions of the features that moved, strongest first.
        start: The estimated first row of the change; None where the method cannot tell.
        changes: How each of those features moved; empty where the method cannot tell.
        names: The names of `features`.

    Examples:
        >>> alarm = Alarm(row=7, statistic=4.2, threshold=3.0, start=2).after(100)
        >>> alarm.row, alarm.start
        (107, 102)
    """

    row: int
    statistic: float
    threshold: float
    features: tuple[int, ...] = ()
    start: int | None = None
    changes: tuple[Change, ...] = ()
    names: tuple[Hashable, ...] = ()

    def after(self, rows: int) -> "Alarm":
        """The same alarm, counted from an origin that lies `rows` earlier."""
        start = None if self.start is None else self.start + rows
        return self._replace(row=self.row + rows, start=start)


class Probabilities(NamedTuple):
    """Class probabilities: a line for each row, and a column for each of the sorted `classes`."""

    classes: Floats
    rows: Floats


class Forecast(NamedTuple):
    """A model's predictions, with its class probabilities where it can tell."""

    predictions: Floats
    probabilities: Probabilities | None

    def onto(self, block: Block, with_confidence: bool) -> Block:
        """The confidence is the highest probability, or NaN if the model cannot tell."""
        known, confidences = self.probabilities, None
        if with_confidence:
            confidences = np.full(len(block), np.nan) if known is None else known.rows.max(axis=1)
        return Block(block.rows, None, self.predictions, confidences)


class Goal(NamedTuple):
    """What a model is meant to be good at, which whatever takes its place must respect."""

    metric: str
    """The name of a scikit-learn scorer."""
    balanced: bool
    """Whether it weighs each class by the inverse of its share of the rows."""
    weights: Floats
    """A further weight for each of the classes that were asked about."""


class Model(Protocol):
    """A fitted classifier or regressor. It may also have `forecast`, `goal` and `score`."""

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        """The rows with their predictions and, if asked, the confidence in each."""


class OnlineModel(Model, Protocol):
    def learn(self, block: Block, weights: Floats) -> None: ...


class OnlineLearner(Protocol):
    def untrained(self, block: Block, seed: int) -> OnlineModel:
        """A model that has learnt nothing, for the classes and categories that the rows show."""


@runtime_checkable
class Learner(Protocol):
    """Fits models. They are classifiers unless it has a true attribute `regresses`."""

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        """A new model. `size` is the share of an ensemble's members to fit."""


class Traits(NamedTuple):
    """What the loop must know about a method, which declares each as a class attribute.

    It crosses the bridge whole, as Java's `Traits`.
    """

    needs: Needs
    reads_confidence: bool
    handling: str
    own_model: bool
    offline: bool
    warms_up: bool

    @classmethod
    def of(cls, method: object) -> Self:
        return cls(*(getattr(method, name) for name in cls._fields))


class Setting(NamedTuple):
    """What a detector knows before its first row. `nominal` has one flag per feature.

    Examples:
        >>> from moadrift.core.learners import as_learner
        >>> Setting((False, True), as_learner("forest")).width
        2
    """

    nominal: tuple[bool, ...]
    learner: Learner
    seed: int = 0
    trees: OnlineLearner | None = None
    """In an evaluation, makes MOA's Hoeffding trees."""
    threads: int = 1
    """The most that the detector may use. Its alarms must not depend on that."""
    clock: bool = False
    """Whether rows end in one more value: their local time, in seconds since 1970."""

    @property
    def width(self) -> int:
        return len(self.nominal)


def check_kept(rows: int, features: int) -> None:
    """Bounds what a parameter can make us hold in memory."""
    if rows * features > MAX_KEPT_VALUES:
        raise InputError(
            f"a window, block or training set can hold at most {MAX_KEPT_VALUES:,} values,"
            f" got {rows:,} rows of {features:,}"
        )
