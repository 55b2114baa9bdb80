"""The learner of live use: first the user's own model, and then fresh ones like it."""

from contextvars import ContextVar
from typing import Any

from moadrift.core.contract import Block, Floats, Model, Probabilities
from moadrift.core.estimators import make_estimator, tolerate_new_categories
from moadrift.core.learners import SklearnLearner
from moadrift.live.deployed import Deployed

RESUMING: ContextVar[Deployed] = ContextVar("resuming")
"""Java saves each Python object apart, so they find the one `Deployed` again through this."""


class Refitter:
    """Also stands for the user's model, so that no saved object holds a copy of its own."""

    def __init__(self, deployed: Deployed, started: bool = False) -> None:
        self.deployed, self.started = deployed, started
        estimator = make_estimator(deployed.model)
        tolerate_new_categories(estimator)
        self.learner = SklearnLearner(estimator, deployed.class_names, self.decode_rows)

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        if not self.started:
            self.started = True
            return self
        return self.refit_model(rows, seed, size) or self

    def refit_model(self, rows: Block, seed: int, size: float = 1) -> Model | None:
        return self.learner.refit_model(rows, seed, size)

    def probabilities(self, block: Block) -> Probabilities | None:
        return self.deployed.first_model.probabilities(block)

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        return self.deployed.first_model.predict(block, with_confidence)

    def decode_rows(self, rows: Floats) -> Any:
        return self.deployed.decode_rows(rows)

    def __reduce__(self) -> Any:
        return _resumed, ()


def _resumed() -> Refitter:
    return Refitter(RESUMING.get(), started=True)
