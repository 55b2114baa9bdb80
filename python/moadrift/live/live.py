"""What users call."""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moadrift.bridge.loop import Loop
from moadrift.core import saving
from moadrift.core.config import LoopOptions
from moadrift.core.contract import Alarm, Block, Floats, Setting
from moadrift.core.learners import finite
from moadrift.core.params import Param
from moadrift.core.state import capture
from moadrift.errors import InputError, MoaError, described, listed, note
from moadrift.live.deployed import Deployed
from moadrift.live.refitter import RESUMING, Refitter
from moadrift.loading import load
from moadrift.registry import detector_and_lang

KIND = "live model"
PATIENCE = Param(20_000, 1, 1e9, "The rows after which a request is given up.")
SEED = Param(0, 0, 1e9, "For the refitted models and the detector.")


class Step(NamedTuple):
    """What came of a push. Rows are numbered from the first training row."""

    rows: range
    """The numbers of the pushed rows."""
    predictions: np.ndarray
    alarms: list[Alarm]
    wanted: list[int]
    """The rows whose labels it now asks for. Under `replace`, some are from earlier pushes."""


class Live:
    """Predicts with a fitted scikit-learn classifier, watches for drift, and keeps it current.

    Args:
        model: It is copied, and the copy alone predicts until the first refit.
        rows: Its training rows, or the latest of them, as an array, a DataFrame or dicts.
            Their number is what `--train` is to an evaluation.
        labels: Their labels.
        detector: A spec, or a detector class or object of your own.
        patience: The rows after which a request is given up, which keeps memory flat.

    The other arguments are those of `evaluate`.
    """

    def __init__(
        self,
        model: Any,
        rows: Any,
        labels: Any,
        detector: Any = "frugal",
        *,
        lang: str | None = None,
        handling: str | None = None,
        budget: float | None = None,
        without: str | None = None,
        cooldown: int | None = None,
        patience: int = PATIENCE.default,
        seed: int = 0,
    ) -> None:
        method, lang = detector_and_lang(detector, lang)
        if method.offline:
            raise InputError(f"{method.spec} needs the whole stream first, so it cannot run live")
        if isinstance(model, str | type):
            raise InputError(f"expected a fitted classifier as the model, got {model!r}")
        self._deployed = Deployed(model, rows)
        learner = Refitter(self._deployed)
        training = Block(
            self._deployed.coder.many(rows), self._deployed.encode_labels(np.ravel(labels))
        )
        if not 0 < len(training) == np.size(labels):
            raise InputError(
                f"expected training rows with a label each, got {len(training)} rows"
                f" and {np.size(labels)} labels"
            )
        self._try_model(training.rows)
        codes = self._deployed.coder.codes
        nominal = tuple(position in codes for position in range(training.rows.shape[1]))
        self._first_new_code = np.array(
            [len(codes[i]) if flag else np.inf for i, flag in enumerate(nominal)]
        )
        options = LoopOptions(
            train=len(training),
            handling=handling,
            budget=budget,
            without=without,
            cooldown=cooldown,
        )
        setting = Setting(nominal, learner, SEED.checked("seed", seed))
        self._loop = Loop(method, lang, setting, options, PATIENCE.checked("patience", patience))
        self._loop.push(training)
        self._header = {"spec": method.spec, "lang": lang}
        self._whole = True

    def push(self, rows: Any) -> Step:
        """Takes one row or several, without labels. Rows that are refused change nothing."""
        self._check_whole()
        values = self._deployed.encode_rows(rows)
        odd = ~(finite(values) < self._first_new_code).all(axis=1)
        if odd.any():
            self._try_model(values[odd])
        with self._changing():
            step = self._loop.push(Block(values, np.full(len(values), np.nan)))
        predictions = np.array(list(self._deployed.classes))[step.predictions.astype(int)]
        return Step(step.rows, predictions, step.alarms, step.requests.tolist())

    def label(self, rows: Any, labels: Any = None) -> None:
        """Hands in labels: `label(row, label)`, `label(rows, labels)` or `label({row: label})`.

        None says that a row's label will never be known. If one label is refused, none is taken.
        """
        self._check_whole()
        if labels is None and isinstance(rows, Mapping | pd.Series):
            rows, labels = list(rows.keys()), [label for _, label in rows.items()]
        rows, labels = (np.ravel(np.array(each, object)) for each in (rows, labels))
        if len(rows) != len(labels):
            raise InputError(f"expected a label for each of {len(rows)} rows, got {len(labels)}")
        if wrong := [x for x in rows if not (isinstance(x, int | np.integer) and 0 <= x < 2**62)]:
            raise InputError(f"expected row numbers, as in a step's `wanted`, got {wrong[0]!r}")
        late = self._loop.give(rows.astype(np.int64), self._deployed.encode_labels(labels))
        with self._changing():
            self._loop.deliver()
        if late:
            note("live", f"not using the labels of rows {listed(late, 5)}: raise `patience`")

    @property
    def pending(self) -> list[int]:
        """All the rows whose labels are still wanted."""
        return self._loop.pending

    @property
    def refits(self) -> int:
        return self._loop.refits

    @property
    def req_labels(self) -> float:
        """The share of the pushed rows whose label was requested; NaN before the first."""
        return self._loop.req_labels

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the whole state, open requests included, for `moadrift.load_live`."""
        self._check_whole()
        saving.write(path, KIND, self._header, capture(self))

    def __getstate__(self) -> dict[str, Any]:
        self._check_whole()
        return vars(self) | {"_loop": pickle.dumps(self._loop)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        token = RESUMING.set(state["_deployed"])
        try:
            vars(self).update(state, _loop=pickle.loads(state["_loop"]))
        finally:
            RESUMING.reset(token)

    def _try_model(self, values: Floats) -> None:
        """A model that failed inside the loop would leave it halfway through the rows."""
        try:
            self._deployed.first_model.predict(Block(values))
        except (ValueError, TypeError) as failure:
            raise InputError(f"the model cannot predict these rows: {described(failure)}") from None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._whole = False
        yield
        self._whole = True

    def _check_whole(self) -> None:
        if not self._whole:
            raise MoaError("an earlier call was cut short; go on from the last saved state")


def load_live(path: str | PathLike[str]) -> Live:
    """Reads what `Live.save` wrote. As with any pickle, load only files that you trust."""
    return load(path, KIND)
