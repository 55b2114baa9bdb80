"""Applies a scikit-learn scorer to predictions that have already been made."""

import math
import warnings
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, get_scorer_names

from moadrift.core.contract import Floats
from moadrift.errors import InputError, described
from moadrift.live.targets import Targets


class UserMetric:
    """A scorer, by its name. Higher is better, so an error is negated."""

    def __init__(self, name: str, targets: Targets) -> None:
        if name not in get_scorer_names():
            raise InputError(
                "expected as the metric a scikit-learn scorer's name, such as accuracy,"
                f" balanced_accuracy, f1, roc_auc or neg_mean_absolute_error; got {name!r}"
            )
        self.name, self.targets = name, targets
        self.reads_probabilities = False

    def check(self, labels: Floats, predictions: Floats, probabilities: Floats | None) -> None:
        """Finds out what the scorer reads, and refuses one that does not suit the model."""
        if self.targets.regresses != _is_for_regression(self.name):
            kind = "regressor" if self.targets.regresses else "classifier"
            raise InputError(f"expected a metric for a {kind}, got '{self.name}'")
        for self.reads_probabilities in (False, True):
            try:
                self._score(labels, predictions, probabilities, np.ones(len(labels)))
                return
            except AttributeError as failure:  # it asked for probabilities
                reason = described(failure)
            except ValueError as failure:
                reason = described(failure)
                break
        raise InputError(f"the metric '{self.name}' cannot score this model: {reason}")

    def __call__(
        self,
        labels: Floats,
        predictions: Floats,
        probabilities: Floats | None,
        weights: Floats | None = None,
    ) -> float:
        """Gives NaN where these labels leave it undefined. Probabilities are by code."""
        weights = np.ones(len(labels)) if weights is None else weights
        try:
            return self._score(labels, predictions, probabilities, weights)
        except ValueError:
            return math.nan

    def _score(self, labels: Floats, predictions: Floats, by_code: Any, weights: Floats) -> float:
        answers: Any = _Answers() if self.targets.regresses else _ClassAnswers()
        if not self.targets.regresses:
            codes = np.arange(len(self.targets.codes), dtype=float)
            order = np.argsort(self.targets(codes))
            answers.classes_ = self.targets(codes)[order]
            if self.reads_probabilities and by_code is not None:
                # Scorers want to see every class, so each gets a row that weighs nothing.
                labels, predictions = np.r_[labels, codes], np.r_[predictions, codes]
                weights = np.r_[weights, 0 * codes]
                by_code = np.pad(by_code, ((0, 0), (0, len(codes) - by_code.shape[1])))
                table = np.r_[by_code, np.eye(len(codes))][:, order]
                answers.predict_proba = _named("predict_proba", table)
        answers.predict = _named("predict", self.targets(predictions))
        weighted = {"sample_weight": weights} if (weights != 1).any() else {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return float(get_scorer(self.name)(answers, None, self.targets(labels), **weighted))


class _Answers(BaseEstimator):
    """Stands for the estimator that a scorer calls."""


class _ClassAnswers(ClassifierMixin, BaseEstimator):
    pass


def _named(name: str, answer: np.ndarray) -> Any:
    def method(rows: Any) -> np.ndarray:
        return answer

    method.__name__ = name
    return method


def _is_for_regression(name: str) -> bool:
    return any(word in name for word in ("error", "deviance", "r2", "variance"))
