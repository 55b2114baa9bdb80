"""Estimators that predict as a live model did when it was exported, and need no Java."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from moadrift.core.contract import Block, Floats, Forecast, Probabilities
from moadrift.live.original import Original

# As in `Residuals` and `Classes` in Java.
LEAST_DISTANCE = 1e-12
LOCAL_CAUTION = 0.3
VOTE = 2
VALUES_AT_ONCE = 2_000_000


class Exported(BaseEstimator):
    """Is frozen, as scikit-learn's `FrozenEstimator` is: fitting and cloning change nothing."""

    def __init__(self, original: Original, model: Any) -> None:
        self.original, self.model = original, model

    def fit(self, rows: Any = None, labels: Any = None) -> Self:
        return self

    def predict(self, rows: Any) -> np.ndarray:
        return self.original.targets(self._forecast(rows).predictions)

    @property
    def n_features_in_(self) -> int:
        return len(self.original.inputs.schema.fields)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self

    def _forecast(self, rows: Any) -> Forecast:
        return self.model.forecast(Block(self.original.inputs.encode(rows)))


class ExportedRegressor(RegressorMixin, Exported):
    """What `Live.export` gives for a regressor whose original no longer serves."""


class ExportedClassifier(ClassifierMixin, Exported):
    """What `Live.export` gives for a classifier whose original no longer serves."""

    @property
    def classes_(self) -> np.ndarray:
        """Sorted, as scikit-learn expects."""
        return np.sort(self.original.targets.classes)

    @available_if(lambda self: self.original.columns is not None)
    def predict_proba(self, rows: Any) -> Floats:
        targets, known = self.original.targets, self._forecast(rows).probabilities
        assert known is not None
        return targets.by_code(known)[:, [targets.codes[name] for name in self.classes_.tolist()]]


@dataclass
class Corrected:
    """The budget handling's challenger at one moment. Java's `Challenger` explains the sum."""

    original: Original
    models: list[Any]
    """The original and the refitted ones."""
    model_weights: list[Floats]
    """The class weights that each was fitted with."""
    weights: Floats
    """Of the scores, of each refitted model and of each local correction."""
    offset: Floats
    features: Floats
    outcomes: Floats
    expected: Floats
    scales: Floats
    codes: Floats | None = None
    smoothing: Any = None
    class_weights: Any = None
    decision_weights: Any = None
    lowest: float = -np.inf

    def forecast(self, block: Block) -> Forecast:
        base, *others = (
            self._scores(model.forecast(block), weights)
            for model, weights in zip(self.models, self.model_weights)
        )
        step = max(1, VALUES_AT_ONCE // max(1, self.features.size))
        parts = [self._local(block.rows[i : i + step]) for i in range(0, len(block), step)]
        inputs = [base, *(other - base for other in others), *np.concatenate(parts, axis=1)]
        scores = base + self.offset + np.tensordot(self.weights, inputs, 1)
        if self.codes is None:
            return Forecast(np.maximum(self.lowest, scores[:, 0]), None)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        predictions = self.codes[(odds * self.decision_weights).argmax(axis=1)]
        shares = _normalised(odds * self.class_weights)
        return Forecast(predictions, Probabilities(self.codes, shares))

    def _scores(self, forecast: Forecast, weights: Floats) -> Floats:
        predictions, known = forecast
        if self.codes is None:
            return predictions[:, None]
        if known is None:
            shares = predictions[:, None] == self.codes
        else:
            shares = known.rows @ (known.classes[:, None] == self.codes)
        return np.log(_normalised(shares / weights) + self.smoothing)

    def _local(self, rows: Floats) -> Floats:
        """The corrections from the near rows, from the latest, and from the nearest."""
        own, each = rows[:, None, : len(self.scales)], np.arange(len(rows))
        with np.errstate(all="ignore"):
            squares = np.fmin(1, ((own - self.features) * self.scales) ** 2)
        both_missing = np.isnan(own) & np.isnan(self.features)
        distances = LEAST_DISTANCE + np.where(both_missing, 0, squares).sum(axis=2)
        nearest = len(self.features) - 1 - distances[:, ::-1].argmin(axis=1)
        ratios = distances[each, nearest][:, None] / distances
        kernel = ratios**3
        outcomes, expected = kernel @ self.outcomes, kernel @ self.expected
        if self.codes is None:
            near = (outcomes - expected) / (kernel.sum(axis=1, keepdims=True) + LOCAL_CAUTION)
            votes, rival = self.outcomes - self.expected, np.zeros((len(rows), 1))
        else:
            near = np.log((outcomes + LOCAL_CAUTION) / (expected + LOCAL_CAUTION))
            votes, classes = VOTE * self.outcomes, self.outcomes.argmax(axis=1)
            rival = (ratios * (classes != classes[nearest, None])).max(axis=1, keepdims=True)
        return np.array([near, np.sqrt(ratios[:, -1:]) * votes[-1], (1 - rival) * votes[nearest]])


def _normalised(shares: Floats) -> Floats:
    totals = shares.sum(axis=1, keepdims=True)
    return np.divide(shares, totals, np.full(shares.shape, 1 / shares.shape[1]), where=totals > 0)
