"""The user's fitted model, as the loop's first model and as the learner of later ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from moadrift.core import estimators
from moadrift.core.contract import Block, Floats, Forecast, Goal, Model, Probabilities
from moadrift.core.learners import EstimatorModel, SklearnLearner, finite
from moadrift.core.state import saved
from moadrift.errors import InputError, described, note
from moadrift.live.inputs import Inputs
from moadrift.live.metric import UserMetric
from moadrift.live.targets import Targets


@saved(derived=("latest",))
class Original(EstimatorModel):
    """A copy of the user's model. Its first fit gives itself, and later ones fit clones."""

    latest: tuple[Block, Forecast] | None = None
    """The rows that are being pushed, with their forecast."""

    def __init__(self, fitted: Any, inputs: Inputs, targets: Targets) -> None:
        self.estimator, self.targets, self.regresses = fitted, targets, targets.regresses
        self.as_input = self.inputs = inputs
        self.metric: UserMetric
        self.started = False

    def class_codes(self, labels: np.ndarray) -> Floats:
        return np.asarray(labels, float) if self.regresses else self.targets.encode(labels.tolist())

    def choose_metric(self, name: str | None, training: Block) -> None:
        """Sets the metric, once it has scored the model on some training rows."""
        if len(training) == 0:
            raise InputError("expected training rows with labels, got none")
        predictions, known = self.try_rows(None, training)
        if name is None and known and not hasattr(self.estimator, "decision_function"):
            # A model of the user's own may keep its threshold anywhere.
            chosen = (known.rows * (known.classes == predictions[:, None])).sum(axis=1)
            name = "balanced_accuracy" if (chosen < known.rows.max(axis=1) - 1e-5).any() else None
        self.metric = UserMetric(name or self.default_metric, self.targets)
        assert training.labels is not None
        self.metric.check(training.labels, predictions, known and self.targets.by_code(known))

    def try_rows(self, given: Any, block: Block) -> Forecast:
        """Predicts before the loop does, which a failure would leave halfway through the rows."""
        if len(block) == 0:
            return Forecast(np.empty(0), Probabilities(np.empty(0), np.empty((0, 0))))
        try:
            shown = given if self.inputs.is_ready(given) else self.inputs(finite(block.rows))
            forecast = self.forecast_of(shown)
        except Exception as failure:  # each library has its own kind
            raise InputError(f"the model cannot predict these rows: {described(failure)}") from None
        if len(forecast.predictions) != len(block):
            raise InputError("expected a model that predicts one value for each row")
        return forecast

    def forecast(self, block: Block) -> Forecast:
        """Rows that have just been tried are not predicted again."""
        if self.latest:
            tried, (predictions, known) = self.latest
            part = slice(block.first - tried.first, block.first - tried.first + len(block))
            if part.start >= 0 and tried.rows[part].tobytes() == block.rows.tobytes():
                return Forecast(predictions[part], known and known._replace(rows=known.rows[part]))
        return super().forecast(block)

    def goal(self, classes: Floats) -> Goal:
        return super().goal(classes)._replace(metric=self.metric.name)

    def score(self, labels: Floats, forecast: Forecast) -> float:
        predictions, known = forecast
        return self.metric(labels, predictions, known and self.targets.by_code(known))

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        if not self.started:
            self.started = True
            return self
        return self.refit_model(rows, seed, size) or self

    def refit_model(self, rows: Block, seed: int, size: float = 1) -> Model | None:
        model: Any = self._learner.refit_model(rows, seed, size)
        return model and Refitted(model, self)

    @cached_property
    def _learner(self) -> SklearnLearner:
        estimator = estimators.make_estimator(self.estimator)
        estimators.tolerate_new_categories(estimator)
        return SklearnLearner(estimator, self.targets, self.inputs)


@dataclass
class Refitted:
    """A refitted model. The original answers for it on rows that it refuses."""

    model: Any
    original: Original
    has_failed: bool = False

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        return self._answer("predict", block, with_confidence)

    def forecast(self, block: Block) -> Forecast:
        return self._answer("forecast", block)

    def _answer(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self.model, method)(*arguments)
        except Exception as failure:  # each library has its own kind
            if not self.has_failed:
                note(
                    "model", f"a refitted model refused rows; yours answered: {described(failure)}"
                )
            self.has_failed = True
            return getattr(self.original, method)(*arguments)
