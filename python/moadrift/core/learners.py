"""scikit-learn estimators behind the `Learner` and `Model` interfaces."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from moadrift.core import estimators
from moadrift.core.contract import Block, Floats, Forecast, Goal, Learner, Model, Probabilities
from moadrift.errors import InputError, described, note

# scikit-learn's trees work in single precision.
LARGEST_VALUE = float(np.finfo(np.float32).max)
MOST_CLASSES = 10_000
# Their `predict` gives the likeliest class, so one pass through the model yields both. All but
# forests may break a near tie by other arithmetic, and are then asked.
PREDICT_LIKELIEST = (
    "ForestClassifier", "BaseDecisionTree", "BaggingClassifier", "GradientBoostingClassifier",
    "HistGradientBoostingClassifier", "LGBMClassifier", "XGBClassifier", "LinearClassifierMixin",
    "_BaseNB", "KNeighborsClassifier", "MLPClassifier", "CalibratedClassifierCV",
)  # fmt: skip
NEAR_TIE = 1e-5


def as_learner(model: Any) -> Learner:
    """The learner of a detector that fits classifiers of its own."""
    if not isinstance(model, str | type) and estimators.is_regressor(model):
        raise InputError(f"expected a classifier as the model, got {model!r}")
    return model if isinstance(model, Learner) else SklearnLearner(model)


@dataclass
class SklearnLearner:
    """Fits fresh copies of an estimator.

    `class_names` maps label codes to the user's own labels, which `class_weight` refers to.
    `as_input` gives rows the form that the estimator expects, such as a DataFrame. Where that
    form depends on the training rows, `coding` makes it from them.
    """

    model: Any
    class_names: Callable[[Floats], Any] | None = None
    as_input: Callable[[Floats], Any] = np.asarray
    has_failed: bool = False
    coding: Callable[[Floats], Callable[[Floats], Any]] | None = None

    @cached_property
    def regresses(self) -> bool:
        return estimators.is_regressor(estimators.make_estimator(self.model))

    def coded_for(self, training: Floats) -> "SklearnLearner":
        return replace(self, as_input=self.coding(training), coding=None) if self.coding else self

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        if self.coding:
            return self.coded_for(rows.rows).fit_model(rows, seed, size)
        estimator = estimators.make_estimator(self.model)
        if self.regresses:
            estimators.configure(estimator, seed, size, {})
            fitted = self._fitted(estimator, rows.rows, rows.labels)
            return RegressionModel(fitted, self.as_input)
        if estimators.is_frozen(estimator):
            return GivenModel(estimator, self._class_codes, self.as_input)
        codes, class_of_row = rows.class_indices()
        if len(codes) == 1:
            return OneClassModel(codes[0])
        names = np.asarray(self._names(codes))
        order = np.argsort(names)
        targets = np.argsort(order) if estimators.takes_only_indices(estimator) else names
        estimators.configure(estimator, seed, size, dict(zip(names.tolist(), targets.tolist())))
        chosen = _with_rare_classes_repeated(
            class_of_row, estimators.least_rows_of_a_class(estimator)
        )
        estimator = self._fitted(estimator, rows.rows[chosen], targets[class_of_row[chosen]])
        return SklearnModel(estimator, targets[order], codes[order], self.as_input)

    def _fitted(self, estimator: Any, rows: Floats, targets: Any) -> Any:
        shown = self.as_input(finite(rows))
        estimator = estimators.with_imputer(estimator, shown)
        with warnings.catch_warnings():
            # A short window of many classes looks like regression to scikit-learn.
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator.fit(shown, targets)
        return estimator

    def refit_model(self, rows: Block, seed: int, size: float = 1) -> Model | None:
        """As `fit_model` while a model is serving: None if that fails or cannot change it."""
        if estimators.is_frozen(self.model):
            return self._no_refit("the model is frozen")
        try:
            model = self.fit_model(rows, seed, size)
            if getattr(model, "predictor", "") != "ForestClassifier":
                model.predict(rows[:1])  # some estimators complain only here
        except MemoryError:
            raise
        except Exception as failure:  # each library has its own kind
            return self._no_refit(described(failure))
        return model

    def _no_refit(self, reason: str) -> Model | None:
        if not self.has_failed:
            note("model", f"a refit failed and is not counted; the present model goes on: {reason}")
        self.has_failed = True
        return None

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
        if with_confidence:
            return self.forecast(block).onto(block, with_confidence)
        return Block(block.rows, None, self._predicted(self.as_input(finite(block.rows))))

    def forecast(self, block: Block) -> Forecast:
        return self.forecast_of(self.as_input(finite(block.rows)))

    def forecast_of(self, shown: Any) -> Forecast:
        """The forecast for rows that are in the estimator's own form."""
        if self.columns is None:
            return Forecast(self._predicted(shown), None)
        codes, order = self.columns
        shares = np.asarray(self.estimator.predict_proba(shown), float)
        decided = self.predictor == "ForestClassifier" or (
            self.predictor in PREDICT_LIKELIEST and not _has_near_tie(shares)
        )
        predictions = codes[shares.argmax(axis=1)] if decided else self._predicted(shown)
        return Forecast(predictions, Probabilities(codes[order], shares[:, order]))

    def goal(self, classes: Floats) -> Goal:
        weights = estimators.class_weights(self.estimator)
        by_code = {}
        if isinstance(weights, dict):
            known = [name for name in self.estimator.classes_ if name in weights]
            by_code = dict(zip(self.class_codes(np.array(known)), map(weights.get, known)))
        chosen = np.array([by_code.get(code, 1) for code in classes], float)
        return Goal(self.default_metric, weights == "balanced", chosen)

    @property
    def default_metric(self) -> str:
        if estimators.is_regressor(self.estimator):
            return "neg_mean_absolute_error"
        own = estimators.class_weights(self.estimator) or estimators.has_threshold(self.estimator)
        return "balanced_accuracy" if own else "accuracy"

    @cached_property
    def predictor(self) -> str:
        return estimators.predict_owner(estimators.unwrapped(self.estimator))

    @cached_property
    def columns(self) -> tuple[Floats, np.ndarray] | None:
        """The code of each column of `predict_proba`, and the columns in the codes' order."""
        if not (hasattr(self.estimator, "predict_proba") and hasattr(self.estimator, "classes_")):
            return None
        codes = self.class_codes(np.asarray(self.estimator.classes_))
        return codes, np.argsort(codes)[: np.isfinite(codes).sum()]

    def _predicted(self, shown: Any) -> Floats:
        return self.class_codes(np.ravel(self.estimator.predict(shown)))


@dataclass
class RegressionModel(EstimatorModel):
    estimator: Any
    as_input: Callable[[Floats], Any] = np.asarray

    def class_codes(self, labels: np.ndarray) -> Floats:
        return np.asarray(labels, float)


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
        return self.forecast(block).onto(block, with_confidence)

    def forecast(self, block: Block) -> Forecast:
        ones = np.ones((len(block), 1))
        return Forecast(self.code * ones[:, 0], Probabilities(np.array([self.code]), ones))


def finite(rows: Floats) -> Floats:
    """A copy, which the estimator may keep or change, with infinite values as missing."""
    return np.where(np.abs(rows) <= LARGEST_VALUE, rows, np.nan)


def _has_near_tie(shares: Floats) -> bool:
    leaders = shares >= shares.max(axis=1, keepdims=True) - NEAR_TIE
    return np.count_nonzero(leaders) != len(shares)


def _with_rare_classes_repeated(class_of_row: np.ndarray, least: int) -> np.ndarray:
    """The positions of all the rows, and more, so that each class has at least so many."""
    counts = np.bincount(class_of_row)
    repeats = [
        np.resize(np.flatnonzero(class_of_row == rare), least - counts[rare])
        for rare in np.flatnonzero(counts < least)
    ]
    return np.concatenate([np.arange(len(class_of_row)), *repeats])
