"""scikit-learn classifiers behind the `Learner` and `Model` interfaces."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from moadrift.core import estimators
from moadrift.core.contract import Block, Floats, Learner, Model, Probabilities
from moadrift.errors import described, note

# scikit-learn's trees work in single precision.
LARGEST_VALUE = float(np.finfo(np.float32).max)
MOST_CLASSES = 10_000


def as_learner(model: Any) -> Learner:
    return model if isinstance(model, Learner) else SklearnLearner(model)


@dataclass
class SklearnLearner:
    """Fits fresh copies of an estimator.

    `class_names` maps label codes to the user's own labels, which `class_weight` refers to.
    `as_input` gives rows the form that the estimator expects, such as a DataFrame.
    """

    model: Any
    class_names: Callable[[Floats], Sequence[Any]] | None = None
    as_input: Callable[[Floats], Any] = np.asarray
    has_failed: bool = False

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        estimator = estimators.make_estimator(self.model)
        if estimators.is_frozen(estimator):
            return GivenModel(estimator, self._class_codes, self.as_input)
        codes, class_of_row = rows.class_indices()
        if len(codes) == 1:
            return OneClassModel(codes[0])
        names = np.array(self._names(codes))
        order = np.argsort(names)
        targets = np.argsort(order) if estimators.takes_only_indices(estimator) else names
        estimators.configure(estimator, seed, size, dict(zip(names.tolist(), targets.tolist())))
        chosen = _with_rare_classes_repeated(
            class_of_row, estimators.least_rows_of_a_class(estimator)
        )
        shown = self.as_input(finite(rows.rows[chosen]))
        estimator = estimators.with_imputer(estimator, shown)
        estimator.fit(shown, targets[class_of_row[chosen]])
        return SklearnModel(estimator, targets[order], codes[order], self.as_input)

    def refit_model(self, rows: Block, seed: int, size: float = 1) -> Model | None:
        """As `fit_model` while a model is serving: None if that fails or cannot change it."""
        if estimators.is_frozen(self.model):
            return self._no_refit("the model is frozen")
        try:
            model = self.fit_model(rows, seed, size)
            if not _is_forest(getattr(model, "estimator", None)):
                model.predict(rows[:1])  # some estimators complain only here
        except MemoryError:
            raise
        except Exception as failure:  # each library has its own kind
            return self._no_refit(described(failure))
        return model

    def _no_refit(self, reason: str) -> None:
        if not self.has_failed:
            note("model", f"a refit failed and is not counted; the present model goes on: {reason}")
        self.has_failed = True

    def _names(self, codes: Floats) -> Sequence[Any]:
        return self.class_names(codes) if self.class_names else codes.tolist()

    def _class_codes(self, names: np.ndarray) -> Floats:
        """Inverts `class_names`, since a frozen model may know classes that its rows lack."""
        distinct, places = np.unique(names, return_inverse=True)
        return np.array([self._class_code(name) for name in distinct.tolist()])[places]

    def _class_code(self, name: Any) -> float:
        for codes in ([] if isinstance(name, str) else [name], range(MOST_CLASSES)):
            with suppress(IndexError):
                for code in codes:
                    if self._names(np.array([code], float))[0] in (name, str(name)):
                        return float(code)
        return np.nan


class EstimatorModel:
    """A fitted estimator. Its own `predict` decides, which need not be the likeliest class."""

    estimator: Any
    as_input: Callable[[Floats], Any]

    def class_codes(self, labels: np.ndarray) -> Floats:
        """The codes of what the estimator predicts."""
        raise NotImplementedError

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        """The confidence is the highest probability, or NaN if the estimator cannot tell."""
        shown, estimator = self.as_input(finite(block.rows)), self.estimator
        if not (with_confidence and hasattr(estimator, "predict_proba")):
            unknown = np.full(len(block), np.nan) if with_confidence else None
            return Block(block.rows, None, self._predicted(shown), unknown)
        probabilities = np.asarray(estimator.predict_proba(shown), float)
        if _is_forest(estimator):  # which spares a second pass through the trees
            predictions = self.class_codes(estimator.classes_[probabilities.argmax(axis=1)])
        else:
            predictions = self._predicted(shown)
        return Block(block.rows, None, predictions, probabilities.max(axis=1))

    def probabilities(self, block: Block) -> Probabilities | None:
        if not (hasattr(self.estimator, "predict_proba") and hasattr(self.estimator, "classes_")):
            return None
        codes = self.class_codes(np.asarray(self.estimator.classes_))
        order = np.argsort(codes)[: np.isfinite(codes).sum()]
        rows = self.estimator.predict_proba(self.as_input(finite(block.rows)))
        return Probabilities(codes[order], np.asarray(rows, float)[:, order])

    def _predicted(self, shown: Any) -> Floats:
        return self.class_codes(np.ravel(self.estimator.predict(shown)))


@dataclass
class SklearnModel(EstimatorModel):
    """One that was fitted here, on the sorted labels `names`, which stand for `codes`."""

    estimator: Any
    names: np.ndarray
    codes: Floats
    as_input: Callable[[Floats], Any] = np.asarray

    def class_codes(self, labels: np.ndarray) -> Floats:
        return self.codes[np.searchsorted(self.names, labels)]


@dataclass
class GivenModel(EstimatorModel):
    """One that the user fitted."""

    estimator: Any
    encode: Callable[[np.ndarray], Floats]
    as_input: Callable[[Floats], Any]

    def class_codes(self, labels: np.ndarray) -> Floats:
        return self.encode(labels)


@dataclass
class OneClassModel:
    """Many estimators refuse to fit a single class, which a stream's window may well hold."""

    code: float

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        ones = np.ones(len(block))
        return Block(block.rows, None, self.code * ones, ones if with_confidence else None)

    def probabilities(self, block: Block) -> Probabilities:
        return Probabilities(np.array([self.code]), np.ones((len(block), 1)))


def finite(rows: Floats) -> Floats:
    """A copy, which the estimator may keep or change, with infinite values as missing."""
    return np.where(np.abs(rows) <= LARGEST_VALUE, rows, np.nan)


def _is_forest(estimator: Any) -> bool:
    """Whether its `predict` is that of scikit-learn's forests: the likeliest class."""
    predict = getattr(type(estimator), "predict", None)
    return getattr(predict, "__qualname__", "") == "ForestClassifier.predict"


def _with_rare_classes_repeated(class_of_row: np.ndarray, least: int) -> np.ndarray:
    """The positions of all the rows, and more, so that each class has at least so many."""
    counts = np.bincount(class_of_row)
    repeats = [
        np.resize(np.flatnonzero(class_of_row == rare), least - counts[rare])
        for rare in np.flatnonzero(counts < least)
    ]
    return np.concatenate([np.arange(len(class_of_row)), *repeats])
