"""scikit-learn classifiers behind the `Learner` interface."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np

from moadrift.core.contract import Block, Floats, Learner, Model
from moadrift.errors import InputError

FORESTS: dict[str, tuple[str, dict[str, int]]] = {
    "forest": ("ensemble.RandomForestClassifier", {}),
    "fast-forest": ("ensemble.ExtraTreesClassifier", {"n_estimators": 30}),
}
MODEL_NAMES = "forest, fast-forest, hoeffding-tree, 'moa:OPTIONS', sklearn:dotted.path or simulated"

# scikit-learn's trees work in single precision.
LARGEST_VALUE = float(np.finfo(np.float32).max)


def as_learner(model: Any) -> Learner:
    return model if isinstance(model, Learner) else SklearnLearner(model)


def make_estimator(model: Any) -> Any:
    """An unfitted estimator from a forest's name, `sklearn:dotted.path`, a class or an instance."""
    if isinstance(model, str):
        if model not in FORESTS and not model.startswith("sklearn:"):
            raise InputError(f"unknown model '{model}'; expected {MODEL_NAMES}")
        path, settings = FORESTS.get(model, (model.removeprefix("sklearn:"), {}))
        model = _imported(path)(**settings) if settings else _imported(path)
    from sklearn.base import clone, is_classifier

    estimator = model() if isinstance(model, type) else model
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")) or (
        hasattr(estimator, "__sklearn_tags__")
        and not is_classifier(estimator)
        and _typed(estimator)
    ):
        raise InputError(f"expected a classifier as the model, got {estimator!r}")
    return clone(estimator, safe=False)


def _typed(estimator: Any) -> bool:
    return estimator.__sklearn_tags__().estimator_type is not None


def _imported(path: str) -> Any:
    for candidate in (f"sklearn.{path}", path):
        try:
            return resolve_name(candidate)
        except (ImportError, AttributeError, ValueError):
            continue
    raise InputError(
        f"cannot import the model '{path}'; expected a path such as"
        " sklearn:sklearn.naive_bayes.GaussianNB"
    )


@dataclass
class SklearnLearner:
    """`class_names` maps label codes to the user's own labels, which `class_weight` refers to.

    `as_input` gives rows the form that the estimator expects, such as a DataFrame.
    """

    model: Any
    class_names: Callable[[Floats], Sequence[Any]] | None = None
    as_input: Callable[[Floats], Any] = np.asarray

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        codes, class_of_row = rows.class_indices()
        if len(codes) == 1:
            return OneClassModel(codes[0])
        names = np.array(self.class_names(codes) if self.class_names else codes)
        estimator = _tolerating_missing(_configured(make_estimator(self.model), seed, size))
        estimator.fit(self.as_input(finite(rows.rows)), names[class_of_row])
        order = np.argsort(names)
        return SklearnModel(estimator, names[order], codes[order], self.as_input)


@dataclass
class SklearnModel:
    estimator: Any
    names: np.ndarray
    codes: Floats
    as_input: Callable[[Floats], Any] = np.asarray

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        """The confidence is NaN if the estimator cannot tell."""
        rows, shown = block.rows, self.as_input(finite(block.rows))
        if with_confidence and hasattr(self.estimator, "predict_proba"):
            chances = np.asarray(self.estimator.predict_proba(shown), dtype=float)
            return Block(rows, None, self.codes[chances.argmax(axis=1)], chances.max(axis=1))
        chosen = np.searchsorted(self.names, np.ravel(self.estimator.predict(shown)))
        unknown = np.full(len(rows), np.nan) if with_confidence else None
        return Block(rows, None, self.codes[chosen], unknown)


@dataclass
class OneClassModel:
    """Many estimators refuse to fit a single class, which a stream's window may well hold."""

    code: float

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        ones = np.ones(len(block))
        return Block(block.rows, None, self.code * ones, ones if with_confidence else None)


def _configured(estimator: Any, seed: int, size: float) -> Any:
    """The seed is added to the user's own, so that seed 0 leaves it as it was."""
    for path, value in getattr(estimator, "get_params", dict)().items():
        name = path.rpartition("__")[2]
        if name == "random_state":
            own = value if isinstance(value, int | np.integer) else 0
            estimator.set_params(**{path: (int(own) + seed) % 2**32})
        elif name == "n_estimators" and value and size < 1:
            estimator.set_params(**{path: math.ceil(size * value)})
    return estimator


def _tolerating_missing(estimator: Any) -> Any:
    """A user's own pipeline is left to treat missing values as it likes."""
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import Pipeline, make_pipeline

    if isinstance(estimator, Pipeline) or not hasattr(estimator, "__sklearn_tags__"):
        return estimator
    if estimator.__sklearn_tags__().input_tags.allow_nan:
        return estimator
    return make_pipeline(SimpleImputer(keep_empty_features=True), estimator)


def finite(rows: Floats) -> Floats:
    """A copy, which the estimator may keep or change, with infinite values as missing."""
    return np.where(np.abs(rows) <= LARGEST_VALUE, rows, np.nan)
