"""What the adapters share: how a foreign detector is fed."""

import copy
import inspect
import math
import re
from typing import Any, Literal, Self

import numpy as np

from moadrift.core.contract import Alarm, Block, Floats, Setting
from moadrift.core.detector import Detector
from moadrift.errors import InputError

Takes = Literal["errors", "numbers", "rows", "batches"]
# The methods that are defined on a sequence of 0 and 1, by the names that all the libraries use.
ON_ERRORS = re.compile("DDM|STEPD|ECDD|EWMAChart|SEED")
BATCH_ROWS = 500


class Peer(Detector):
    """A copy of another library's detector runs on the rows, on each feature, or on the errors.

    Args:
        original: It is never changed.
        on: `errors` or `features`, for a detector that takes any number.
        batch: The rows of a batch, for one that takes batches.
    """

    def __init__(self, original: Any, on: str | None = None, batch: int | None = None) -> None:
        super().__init__()
        self.original, self.name = original, type(original).__name__
        if not self.is_detector(type(original)):
            raise InputError(f"{self.name}: expected a drift detector")
        self.takes = self.input_of(original)
        allowed = {"errors": ["errors"], "numbers": ["features", "errors"]}.get(
            self.takes, ["features"]
        )
        if on not in (None, *allowed):
            raise InputError(f"{self.name}: on must be {' or '.join(allowed)}, got '{on}'")
        if batch is not None and not (self.takes == "batches" and type(batch) is int and batch > 3):
            raise InputError(
                f"{self.name}: batch is for detectors of batches, from 4; got '{batch}'"
            )
        self.needs = "labels" if (on or allowed[0]) == "errors" else "features"
        self.batch = batch or BATCH_ROWS
        self.running: list[Any] = []

    # What an adapter says of its library.

    @staticmethod
    def is_detector(kind: type) -> bool:
        return hasattr(kind, "update") and not inspect.isabstract(kind)

    @staticmethod
    def make(kind: Any, params: dict[str, Any]) -> Any:
        return kind(**params)

    def input_of(self, original: Any) -> Takes:
        """Says what it takes, or raises if we cannot read it."""
        return "errors" if ON_ERRORS.search(type(original).__name__) else "numbers"

    def alarms_at(self, running: Any, given: Any) -> bool:
        """Gives it a number, a row or a batch."""
        raise NotImplementedError

    def alarms_at_outcome(self, running: Any, label: float, prediction: float) -> bool:
        return self.alarms_at(running, int(label != prediction))

    def warns(self, running: Any) -> bool:
        raise NotImplementedError

    def copied(self, anything: Any) -> Any:
        return copy.deepcopy(anything)

    # Our interface.

    def start(self, setting: Setting) -> None:
        by_feature = self.takes == "numbers" and self.needs == "features"
        self.running = [
            self.copied(self.original) for _ in range(setting.width if by_feature else 1)
        ]
        self.gathered: list[Floats] = []
        self.warned_rows = 0

    def learn(self, reference: Block) -> None:
        if self.needs == "labels":
            self.running, self.warned_rows = [self.copied(self.original)], 0
        else:
            for row in reference.rows:
                self._moved(row)

    def scan(self, block: Block) -> Alarm | None:
        if self.needs == "labels":
            return self._scan_errors(block)
        for index, row in enumerate(block.rows):
            if (features := self._moved(row)) is not None:
                return Alarm(index, math.nan, math.nan, features)
        return None

    def closeness(self) -> float:
        """A peer tells only whether it warns."""
        return 1.0 if any(map(self.warns, self.running)) else math.nan

    def copy(self) -> Self:
        return self.copied(self)

    def _scan_errors(self, block: Block) -> Alarm | None:
        if block.labels is None or block.predictions is None:
            raise InputError(f"{self.name} watches errors, so it needs labels and predictions")
        for index, (label, prediction) in enumerate(zip(block.labels, block.predictions)):
            if not math.isnan(label) and self.alarms_at_outcome(self.running[0], label, prediction):
                start, self.warned_rows = index - self.warned_rows, 0
                return Alarm(index, math.nan, math.nan, start=start)
            self.warned_rows = self.warned_rows + 1 if self.warns(self.running[0]) else 0
        return None

    def _moved(self, row: Floats) -> tuple[int, ...] | None:
        """Takes a row. On an alarm, returns the features that raised it, if that is known."""
        if self.takes == "numbers":
            values = enumerate(zip(self.running, row.tolist()))
            moved = [i for i, (each, x) in values if math.isfinite(x) and self.alarms_at(each, x)]
            return tuple(moved) or None
        if not np.isfinite(row).all():  # they would go on without ever alarming
            raise InputError(
                f"{self.name} cannot take missing or infinite values; found one in feature"
                f" {np.argmin(np.isfinite(row))}"
            )
        if self.takes == "batches":
            self.gathered.append(row)
            if len(self.gathered) < self.batch:
                return None
            row, self.gathered = np.array(self.gathered), []
        return () if self.alarms_at(self.running[0], row) else None
