"""The values that pass between the loop, detectors and models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from moadrift.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Needs = Literal["nothing", "features", "model", "labels"]

MAX_KEPT_VALUES = 100_000_000


@dataclass(slots=True)
class Block:
    """Consecutive rows of features, with optional columns of one value per row.

    A missing value or label is NaN, and a nominal one is its index.
    """

    rows: Floats
    labels: Floats | None = None
    predictions: Floats | None = None
    confidences: Floats | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: slice | NDArray[np.bool_]) -> "Block":
        columns = (None if column is None else column[chosen] for column in self.columns)
        return Block(self.rows[chosen], *columns)

    @property
    def columns(self) -> tuple[Floats | None, ...]:
        return self.labels, self.predictions, self.confidences

    @classmethod
    def join(cls, parts: Sequence["Block"]) -> Self:
        """Copies the parts into one block."""
        by_column = zip(*(part.columns for part in parts))
        columns = (None if pieces[0] is None else np.concatenate(pieces) for pieces in by_column)
        return cls(np.concatenate([part.rows for part in parts]), *columns)

    def copy(self) -> "Block":
        return Block.join([self])


class Alarm(NamedTuple):
    """A detection and its evidence. `features` are those that moved, strongest first."""

    row: int
    statistic: float
    threshold: float
    features: tuple[int, ...] = ()


class Model(Protocol):
    def predict(self, rows: Floats, with_confidence: bool = False) -> Block:
        """The rows with their predictions and, if asked, the confidence in each."""


@runtime_checkable
class Learner(Protocol):
    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        """A new model. `size` is the share of an ensemble's members to fit."""


class Setting(NamedTuple):
    """What a detector knows before its first row. `nominal` has one flag per feature."""

    nominal: tuple[bool, ...]
    learner: Learner
    seed: int = 0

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
