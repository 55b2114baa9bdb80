"""Lets each language use the other's learners."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jpype
import numpy as np

from moadrift.bridge.crossing import (
    HoldsJava,
    call,
    doubles,
    floats,
    probabilities_from_java,
    to_java,
)
from moadrift.bridge.jvm import java, translated_errors
from moadrift.bridge.options import from_cli
from moadrift.core.contract import Block, Floats, Forecast, Learner, Model
from moadrift.core.estimators import category_form, make_estimator
from moadrift.core.learners import SklearnLearner
from moadrift.core.model_spec import moa_model
from moadrift.core.online import RiverLearner, river_model
from moadrift.stats.categories import category_coding


class JavaModel(HoldsJava):
    def __init__(self, model: Any) -> None:
        self.java = model

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        return call(self._predict, block, with_confidence)

    def learn(self, block: Block, weights: Floats) -> None:
        if len(block):
            learn = java("moadrift.bridge.ForPython").learn
            call(lambda: learn(self.java, to_java(block), doubles(weights)))

    def forecast(self, block: Block) -> Forecast:
        answer = self.java.forecast(to_java(block))
        return Forecast(
            np.array(answer.predictions()), probabilities_from_java(answer.probabilities())
        )

    def _predict(self, block: Block, with_confidence: bool) -> Block:
        predict = java("moadrift.bridge.ForPython").predict
        answer = predict(self.java, to_java(block), with_confidence)
        return Block(block.rows, None, floats(answer.predictions()), floats(answer.confidences()))


class JavaLearner(HoldsJava):
    def __init__(self, learner: Any) -> None:
        self.java = learner

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> Model:
        fit = java("moadrift.bridge.ForPython").fit
        return JavaModel(call(lambda: fit(self.java, to_java(rows), seed, float(size))))

    @property
    def regresses(self) -> bool:
        return bool(self.java.regresses())

    def untrained(self, block: Block, seed: int) -> JavaModel:
        return JavaModel(self.java.untrained(to_java(block), seed))


def make_learner(
    model: Any,
    nominal: Sequence[bool] = (),
    class_names: Callable[[Floats], Sequence[Any]] | None = None,
) -> Learner:
    """The learner for anything that `--model` or `evaluate` takes."""
    if isinstance(model, Learner):
        return model
    if (river := river_model(model)) is not None:
        return RiverLearner(river, nominal)
    if (options := moa_model(model)) is None:
        estimator = make_estimator(model)
        form = category_form(estimator) if any(nominal) else "codes"
        coding = None if form == "codes" else partial(category_coding, form, nominal)
        return SklearnLearner(estimator, class_names, coding=coding)
    classifier = from_cli(options, "moa.classifiers.Classifier")
    flags = jpype.JArray(jpype.JBoolean)(list(nominal))
    with translated_errors():
        return JavaLearner(java("moadrift.plugin.MoaLearner")(classifier, flags))
