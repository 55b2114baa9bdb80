"""Makes scikit-learn estimators, and prepares one to be fitted on a short window of a stream."""

import math
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any, Literal

import numpy as np

from moadrift.errors import InputError

FORESTS: dict[str, tuple[str, dict[str, int]]] = {
    "forest": ("ensemble.RandomForestClassifier", {}),
    "fast-forest": ("ensemble.ExtraTreesClassifier", {"n_estimators": 30}),
}
MODEL_NAMES = (
    "forest, fast-forest, hoeffding-tree, 'moa:OPTIONS', sklearn:dotted.path, river:dotted.path"
    " or simulated"
)
LIBRARIES = ("sklearn", "xgboost", "lightgbm")
# These see to categories themselves, or know the columns by their positions.
TAKE_CODES = (
    "ColumnTransformer", "_BaseEncoder", "FunctionTransformer", "FrozenEstimator", "CategoricalNB",
)  # fmt: skip
# Trees can split ranks apart. An indicator that is constant in a class would rule a Gaussian model.
TAKE_RANKS = (
    "BaseDecisionTree", "BaseForest", "BaseGradientBoosting", "BaseHistGradientBoosting",
    "GaussianNB", "QuadraticDiscriminantAnalysis",
)  # fmt: skip
DEFAULT_FOLDS = 5
LEAST_TREES = 10
EARLY_STOPPING = ("early_stopping_rounds", "early_stopping_round", "early_stopping")


def make_estimator(model: Any) -> Any:
    """An unfitted estimator from a forest's name, `sklearn:dotted.path`, a class or an instance."""
    if isinstance(model, str):
        if model not in FORESTS and not model.startswith("sklearn:"):
            raise InputError(f"unknown model '{model}'; expected {MODEL_NAMES}")
        path, settings = FORESTS.get(model, (model.removeprefix("sklearn:"), {}))
        model = _imported(path)(**settings) if settings else _imported(path)
    from sklearn.base import clone

    estimator = model() if isinstance(model, type) else model
    can_learn = hasattr(estimator, "fit") and hasattr(estimator, "predict")
    if not can_learn or _kind(estimator) not in (None, "classifier", "regressor"):
        raise InputError(f"expected a classifier or a regressor as the model, got {estimator!r}")
    fresh = clone(estimator, safe=False)
    for fitted, part in zip(parts(estimator), parts(fresh)):
        if _library(part) in ("xgboost", "lightgbm"):
            _boost_without_validation(part, fitted)
    return fresh


def parts(estimator: Any) -> Iterator[Any]:
    """The estimator and those inside it, at any depth, but for any that a frozen one holds."""
    params: dict[str, Any] = getattr(estimator, "get_params", dict)()
    yield estimator
    for path, value in params.items():
        owner = params.get(path.rpartition("__")[0], estimator)
        if hasattr(value, "fit") and not _is(owner, "FrozenEstimator"):
            yield value


def is_regressor(estimator: Any) -> bool:
    return _kind(estimator) == "regressor"


def unwrapped(estimator: Any) -> Any:
    """The fitted estimator whose predictions a pipeline, a search or a frozen one passes on."""
    owner = predict_owner(estimator)
    if owner == "Pipeline":
        return unwrapped(estimator[-1])
    if owner == "BaseSearchCV":
        return unwrapped(estimator.best_estimator_)
    return unwrapped(estimator.estimator) if _is(estimator, "FrozenEstimator") else estimator


def predict_owner(estimator: Any) -> str:
    """The library's class whose `predict` it has. Empty for a user's own."""
    owner = next((kind for kind in type(estimator).__mro__ if "predict" in vars(kind)), object)
    library = owner.__module__.partition(".")[0]
    return owner.__name__ if library in LIBRARIES else ""


def has_threshold(estimator: Any) -> bool:
    return _is(unwrapped(estimator), "BaseThresholdClassifier")


def class_weights(estimator: Any) -> dict[Any, float] | str | None:
    """Those that a fitted classifier learnt with: by class, or "balanced"."""
    final = unwrapped(estimator)
    if has_threshold(final):
        return class_weights(getattr(final, "estimator_", final.estimator))
    params = final.get_params(deep=False) if hasattr(final, "get_params") else {}
    if params.get("scale_pos_weight") not in (None, 1):
        return {final.classes_[-1]: params["scale_pos_weight"]}
    weights = params.get("class_weight") or params.get("is_unbalance")
    return weights if isinstance(weights, dict) else "balanced" if weights else None


def is_frozen(estimator: Any) -> bool:
    """Whether fitting leaves what it predicts with as it was."""
    if _is(estimator, "Pipeline"):
        return is_frozen(estimator[-1])
    if _is(estimator, "FixedThresholdClassifier"):
        return is_frozen(estimator.estimator)
    if _is(estimator, "VotingClassifier"):
        return all(voter == "drop" or is_frozen(voter) for _, voter in estimator.estimators)
    return _is(estimator, "FrozenEstimator")


def takes_only_indices(estimator: Any) -> bool:
    """Whether its classes must be numbered from 0, with no gap."""
    return any(_library(part) == "xgboost" for part in parts(estimator))


def category_form(estimator: Any) -> Literal["codes", "ranks", "indicators"]:
    """How it should be shown categories, so that their order does not matter."""
    foreign = any(type(x).__module__.partition(".")[0] not in LIBRARIES for x in parts(estimator))
    if foreign or _holds(estimator, *TAKE_CODES):
        return "codes"
    is_booster = any(map(_library, parts(estimator)))
    return "ranks" if is_booster or _holds(estimator, *TAKE_RANKS) else "indicators"


def least_rows_of_a_class(estimator: Any) -> int:
    """What its stratified splits need: a row for each fold, or two to hold one out."""
    least = 1
    for part in parts(estimator):
        if hasattr(part, "cv"):
            folds = getattr(part.cv, "n_splits", part.cv or DEFAULT_FOLDS)
            least = max(least, folds if isinstance(folds, int) else 1)
        elif getattr(part, "early_stopping", None) is True:
            least = max(least, 2)
    return least


def configure(estimator: Any, seed: int, size: float, targets: dict[Any, Any]) -> None:
    """Sets it up for one fit. `targets` maps each class of the rows to what it is fitted as.

    The seed is added to the user's own, so that seed 0 leaves it as it was.
    """

    def present(weights: Any) -> Any:
        if not isinstance(weights, dict):
            return weights
        return {target: weights.get(label, 1) for label, target in targets.items()}

    params: dict[str, Any] = getattr(estimator, "get_params", dict)()
    for path, value in params.items():
        name = path.rpartition("__")[2]
        if name == "random_state":
            own = value if isinstance(value, int | np.integer) else 0
            estimator.set_params(**{path: (int(own) + seed) % 2**32})
        elif name == "n_estimators" and value and f"{path[: -len(name)]}bootstrap" in params:
            # A forest of fewer trees is only noisier, where a booster would be cut short.
            estimator.set_params(**{path: max(min(value, LEAST_TREES), math.ceil(size * value))})
        elif name == "class_weight":
            estimator.set_params(**{path: present(value)})
        elif name in ("param_grid", "param_distributions"):
            for grid in value if isinstance(value, list) else [value]:
                for key in (key for key in grid if key.endswith("class_weight")):
                    grid[key] = list(map(present, grid[key]))


def tolerate_new_categories(estimator: Any) -> None:
    """Has its encoders pass over categories that the few rows of a refit did not hold."""
    for part in parts(estimator):
        if _is(part, "OneHotEncoder") and part.handle_unknown == "error":
            part.set_params(handle_unknown="ignore")
        elif _is(part, "OrdinalEncoder") and part.handle_unknown == "error":
            part.set_params(handle_unknown="use_encoded_value", unknown_value=-1)


def with_imputer(estimator: Any, rows: Any) -> Any:
    """Puts an imputer before it, unless it takes missing values or sees to the rows itself."""
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline

    tagged = hasattr(estimator, "__sklearn_tags__")
    if not tagged or estimator.__sklearn_tags__().input_tags.allow_nan:
        return estimator
    if _is(estimator, "Pipeline") or _holds(estimator, "_BaseImputer", "FrozenEstimator"):
        return estimator
    # A pipeline inside it may want the columns' names, and words, which an imputer would lose.
    if _holds(estimator, "Pipeline") and not (type(rows) is np.ndarray and rows.dtype == float):
        return estimator
    return make_pipeline(SimpleImputer(keep_empty_features=True), estimator)


def _boost_without_validation(booster: Any, fitted: Any) -> None:
    """A refit has no validation set to stop on, and may see only two of many classes."""
    params = booster.get_params()
    booster.set_params(**{name: None for name in EARLY_STOPPING if params.get(name)})
    if callbacks := params.get("callbacks"):
        booster.set_params(callbacks=[x for x in callbacks if not _is(x, "EarlyStopping")])
    if rounds := getattr(fitted, "best_iteration", -1) + 1 or getattr(fitted, "best_iteration_", 0):
        booster.set_params(n_estimators=rounds)
    if params.get("objective") in ("multi:softprob", "multi:softmax", "multiclass", "softmax"):
        # With these, each library chooses its objective by the number of classes.
        objective = "binary:logistic" if _library(booster) == "xgboost" else None
        booster.set_params(objective=objective, num_class=None)


def _kind(estimator: Any) -> str | None:
    tagged = hasattr(estimator, "__sklearn_tags__")
    return estimator.__sklearn_tags__().estimator_type if tagged else None


def _is(estimator: Any, class_name: str) -> bool:
    """By name, since importing all these classes would take longer than most fits."""
    return any(kind.__name__ == class_name for kind in type(estimator).__mro__)


def _holds(estimator: Any, *class_names: str) -> bool:
    return any(_is(part, name) for part in parts(estimator) for name in class_names)


def _library(estimator: Any) -> str:
    libraries = {kind.__module__.partition(".")[0] for kind in type(estimator).__mro__}
    return next(iter(libraries & {"xgboost", "lightgbm"}), "")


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
