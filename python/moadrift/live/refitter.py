"""The learner of live use: first the user's own model, and then fresh ones like it."""

from contextvars import ContextVar
from typing import Any

from moadrift.core.contract import Block, Floats, Model
from moadrift.core.learners import SklearnLearner, make_estimator
from moadrift.errors import described, note
from moadrift.live.deployed import Deployed

RESUMING: ContextVar[Deployed] = ContextVar("resuming")
"""Java saves each Python object apart, so they find the one `Deployed` again through this."""


class Refitter:
    """Also stands for the user's model, so that no saved object holds a copy of its own."""

    def __init__(self, deployed: Deployed, started: bool = False) -> None:
        self.deployed, self.started = deployed, started
        estimator = _tolerating_new_categories(make_estimator(deployed.model))
        self.learner = SklearnLearner(estimator, deployed.class_names, self.decode_rows)

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        if not self.started:
            self.started = True
            return self
        try:
            model = self.learner.fit_model(rows, seed, size)
            model.predict(rows[:1])  # some estimators complain only here
        except ValueError as failure:
            # Such as too few rows of a class to cross-validate, which must not stop a service.
            note("live", f"the first model stands in for a failed refit. {described(failure)}")
            return self
        return model

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        return self.deployed.predict(block, with_confidence)

    def decode_rows(self, rows: Floats) -> Any:
        return self.deployed.decode_rows(rows)

    def __reduce__(self) -> Any:
        return _resumed, ()


def _resumed() -> Refitter:
    return Refitter(RESUMING.get(), started=True)


def _tolerating_new_categories(estimator: Any) -> Any:
    """The few rows of a refit do not hold every category that the first model knew."""
    from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

    for part in getattr(estimator, "get_params", dict)().values():
        if isinstance(part, OneHotEncoder) and part.handle_unknown == "error":
            part.set_params(handle_unknown="ignore")
        elif isinstance(part, OrdinalEncoder) and part.handle_unknown == "error":
            part.set_params(handle_unknown="use_encoded_value", unknown_value=-1)
    return estimator
