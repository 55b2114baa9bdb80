"""`Live`, which serves a fitted model and keeps it current."""

import copy
import re
import threading
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moadrift.bridge.loop import Loop
from moadrift.core import saving
from moadrift.core.config import DEFAULT_DETECTOR, LoopOptions
from moadrift.core.contract import Alarm, Block, Floats, Forecast, Setting
from moadrift.core.estimators import is_regressor, make_estimator
from moadrift.core.params import Param
from moadrift.core.state import capture, restore, saved
from moadrift.errors import InputError, MoaError, listed, note
from moadrift.live.export import Corrected, ExportedClassifier, ExportedRegressor
from moadrift.live.inputs import Inputs
from moadrift.live.journal import Journal, as_ids
from moadrift.live.original import Original
from moadrift.live.scoreboard import Scoreboard
from moadrift.live.targets import Targets
from moadrift.loading import load
from moadrift.registry import detector_and_lang

KIND = "live model"
PATIENCE = Param(20_000, 1, 1e9, "The rows after which a request is given up.")
SEED = Param(0, 0, 1e9, "For the refitted models and the detector.")
# The metric is tried on so many training rows.
TRIED_ROWS = 2000


class Step(NamedTuple):
    """What came of a push.

    Attributes:
        rows: The numbers of the pushed rows, counted from the first training row.
        predictions: One for each row, in your own labels.
        alarms: The detector's alarms, which name rows by those numbers.
        wanted: The ids, or else the numbers, of the rows whose labels it now asks for.
        probabilities: A column for each of `Live.classes`; None without `predict_proba`.
    """

    rows: range
    predictions: np.ndarray
    alarms: list[Alarm]
    wanted: list[Any]
    probabilities: Floats | None = None


@saved(derived=("_lock",))
class Live:
    """Serves a fitted scikit-learn model, watches for drift, and keeps it current on few labels.

    The model serves as it is until a corrected one has done better on labels that neither had
    learnt from, and again when that lead is gone. Calls from several threads take turns.

    Args:
        model: A classifier or a regressor. It is copied, and never changed.
        rows: Its training rows, as an array, a frame, a sparse matrix or dicts.
        labels: Their labels.
        detector: A spec, or a detector class or object of your own.
        metric: A scikit-learn scorer's name. By default `accuracy`; `balanced_accuracy` for a
            model with class weights or a threshold; `neg_mean_absolute_error` for a regressor.
        handling: `budget`, or `replace` or `alpha-beta`, which swap the model untested.
        patience: The rows after which a label is no longer taken, which keeps memory flat.

    The other arguments are those of `evaluate`.

    Examples:
        >>> import numpy as np
        >>> from sklearn.linear_model import LogisticRegression
        >>> x = np.random.default_rng(0).normal(size=(6000, 2))
        >>> y = (x[:, 0] > 0) != (np.arange(6000) >= 2000)  # the rule turns round
        >>> live = Live(LogisticRegression().fit(x[:500], y[:500]), x[:500], y[:500])
        >>> for start in range(500, 6000, 100):
        ...     step = live.push(x[start : start + 100], ids=range(start, start + 100))
        ...     live.label(step.wanted, y[step.wanted])
        >>> live.original_serves, bool(np.mean(step.predictions == y[-100:]) > 0.9)
        (False, True)
    """

    def __init__(
        self,
        model: Any,
        rows: Any,
        labels: Any,
        detector: Any = DEFAULT_DETECTOR,
        *,
        metric: str | None = None,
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
            raise InputError(f"expected a fitted model, got {model!r}")
        rows = list(rows) if isinstance(rows, Iterator) else rows
        targets = Targets(model, is_regressor(make_estimator(model)))
        inputs = Inputs(model, rows, method.reads_clock)
        self._original = original = Original(copy.deepcopy(model), inputs, targets)
        training = Block(inputs.encode(rows), targets.encode(np.ravel(labels)))
        if len(training) != np.size(labels):
            raise InputError(
                f"expected training rows with a label each, got {len(training)} rows"
                f" and {np.size(labels)} labels"
            )
        original.choose_metric(metric, training.labelled()[-TRIED_ROWS:])
        # Timers keep their own handling, and only one that swaps the model has a cool-down.
        if handling is None and cooldown is None and method.needs in ("features", "model"):
            handling = None if method.own_model else "budget"
        options = LoopOptions(
            train=len(training),
            handling=handling,
            budget=budget,
            without=without,
            cooldown=cooldown,
        )
        schema = inputs.schema
        seed = SEED.checked("seed", seed)
        setting = Setting(schema.nominal, original, seed, clock=schema.gives_clock)
        self._patience = PATIENCE.checked("patience", patience)
        self._loop = Loop(method, lang, setting, options, self._patience, probabilities=True)
        self._loop.push(training)
        self._journal, self._scores = Journal(len(training)), Scoreboard(original.metric)
        self._header = {"spec": method.spec, "lang": lang}
        self._whole = True
        self.restored()

    def restored(self) -> None:
        self._lock = threading.RLock()

    def push(self, rows: Any, ids: Any = None) -> Step:
        """Predicts one row or several. Rows that are refused change nothing.

        Args:
            rows: In any form that the training rows may have.
            ids: A name for each row, such as a key of your database. `wanted`, `pending` and
                `label` then use these.
        """
        with self._lock:
            self._check_whole()
            original, journal = self._original, self._journal
            values = original.inputs.encode(rows)
            count = len(values)
            ids = journal.checked_ids(ids, count)
            block = Block(values, np.full(count, np.nan), first=journal.end)
            own = original.try_rows(rows, block)
            if not journal.has_room(count):
                earliest = journal.end - self._patience - self._loop.reach
                journal.make_room(count, min([earliest, *self._loop.pending[:1]]))
            self._whole, original.latest = False, (block, own)
            step = self._loop.push(block)
            original.latest = None
            served = self._by_code(Forecast(step.predictions, step.probabilities))
            both = (served, self._by_code(own)) if served is not None else ()
            journal.add(ids, step.doubtful, step.predictions, own.predictions, *both)
            self._whole = True
            return Step(
                step.rows,
                original.targets(step.predictions),
                [original.inputs.schema.describe(alarm) for alarm in step.alarms],
                journal.names(step.requests.tolist()),
                None if served is None else original.targets.by_class(served),
            )

    def label(self, rows: Any, labels: Any = None) -> None:
        """Hands in labels: `label(row, label)`, `label(rows, labels)` or `label({row: label})`.

        They need not have been requested. None says that a row's label will never be known. If
        one label is refused, none is taken.
        """
        if labels is None and isinstance(rows, Mapping | pd.Series):
            rows, labels = list(rows.keys()), [label for _, label in rows.items()]
        names, labels = as_ids(rows), np.ravel(np.array(labels, object))
        if len(names) != len(labels):
            raise InputError(f"expected a label for each of {len(names)} rows, got {len(labels)}")
        with self._lock:
            self._check_whole()
            if not names:
                return
            found = dict(zip(names, map(self._journal.row, names)))
            known = np.array([found[name] is not None for name in names])
            numbers = np.array([found[name] for name in names if found[name] is not None], np.int64)
            with self._refusing(found):
                codes = self._original.targets.encode(labels[known])
                late = self._loop.give(numbers, codes)
            self._whole = False
            taken = ~np.isin(numbers, late) if late else slice(None)
            self._scores.add(self._journal.label(numbers[taken], codes[taken]))
            self._loop.deliver()
            self._whole = True
        unusable = {None, *late}
        if unused := [name for name, row in found.items() if row in unusable]:
            note("live", f"not using the labels of rows {listed(unused, 5)}: raise `patience`")

    def export(self) -> Any:
        """Gives a fitted scikit-learn estimator that predicts as this does now, with no Java.

        While your model serves, that is a copy of it.
        """
        with self._lock:
            self._check_whole()
            original, parts = self._original, self._loop.serving()
            if parts["models"] == [original]:
                return copy.deepcopy(original.estimator)
            model = Corrected(original, **parts) if len(parts) > 1 else parts["models"][0]
            kind = ExportedRegressor if original.regresses else ExportedClassifier
            return copy.deepcopy(kind(original, model))

    @property
    def original_serves(self) -> bool:
        """Whether the next row will be predicted by your model as it is."""
        with self._lock:
            return self._loop.serving()["models"] == [self._original]

    @property
    def scores(self) -> pd.DataFrame:
        """The metric for the `served` predictions and the `original` model's, and the `gain`.

        `estimate` is over the `labelled` rows so far, each weighted by the rows that it stands
        for, and `low` to `high` is its 95% interval. `recent`, with `recent_low` and
        `recent_high`, is `monitor`'s estimate for the latest 1,000 rows, labelled or not.
        """
        with self._lock:
            scoreboard, latest = copy.deepcopy(self._scores), self._journal.latest().copy()
        return scoreboard.table(latest)

    @property
    def classes(self) -> list[Any]:
        """The model's classes in its own order, and then any that have appeared since."""
        with self._lock:
            return self._original.targets.classes

    @property
    def pending(self) -> list[Any]:
        """All the rows whose labels are still wanted."""
        with self._lock:
            return self._journal.names(self._loop.pending)

    @property
    def refits(self) -> int:
        """The models that it has fitted, whether or not they came to serve."""
        with self._lock:
            return self._loop.refits

    @property
    def req_labels(self) -> float:
        """The share of the pushed rows whose label was requested; NaN before the first."""
        with self._lock:
            return self._loop.req_labels

    @property
    def labels_taken(self) -> int:
        """The labels that it has taken, requested or not."""
        return self._scores.labels

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the whole state, open requests included, for `moadrift.load_live`."""
        saving.write(path, KIND, self._header, self._captured())

    def __reduce__(self) -> Any:
        return restore, (self._captured(),)

    def _captured(self) -> Any:
        with self._lock:
            self._check_whole()
            return capture(self)

    def _by_code(self, forecast: Forecast) -> Any:
        if self._original.columns is None or forecast.probabilities is None:
            return None
        return self._original.targets.by_code(forecast.probabilities)

    @contextmanager
    def _refusing(self, rows: dict[Hashable, int | None]) -> Iterator[None]:
        """Keeps no class of a call that is refused, and names its row as the user did."""
        classes = len(self._original.targets.codes)
        try:
            yield
        except InputError as refusal:
            self._original.targets.forget_after(classes)
            names = {str(row): name for name, row in rows.items()}
            message = re.sub(r"^row (\d+)", lambda x: f"row {names[x[1]]!r}", str(refusal))
            raise InputError(message) from None

    def _check_whole(self) -> None:
        if not self._whole:
            raise MoaError("an earlier call was cut short; go on from the last saved state")


def load_live(path: str | PathLike[str]) -> Live:
    """Reads what `Live.save` wrote. Your model is a pickle in it, so load only files you trust.

    Examples:
        >>> import tempfile
        >>> from sklearn.naive_bayes import GaussianNB
        >>> rows, labels = [[0.0, 1], [1, 0], [5, 6], [6, 5]], ["low", "low", "high", "high"]
        >>> live = Live(GaussianNB().fit(rows, labels), rows, labels)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     live.save(f"{folder}/model.live")
        ...     load_live(f"{folder}/model.live").push([5.5, 5]).predictions.tolist()
        ['high']
    """
    return load(path, KIND)
