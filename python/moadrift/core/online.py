"""Models that go on learning: river's, and scikit-learn's with `partial_fit`."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np

from moadrift.core import estimators
from moadrift.core.contract import Block, Floats, Forecast, Learner, Probabilities
from moadrift.core.learners import GivenModel, OneClassModel, SklearnLearner, finite
from moadrift.core.spec import literal, parse_spec
from moadrift.errors import InputError, extra, note


def fit_online(learner: Learner, rows: Block, seed: int) -> Any:
    """Returns a model of the rows that has a method `learn`."""
    if isinstance(learner, RiverLearner):
        return learner.fit_model(rows, seed)
    if type(learner) is not SklearnLearner:
        raise InputError("the handling incremental is for evaluations; expected budget or replace")
    if hasattr(learner.model, "partial_fit"):
        return PartialFitModel(learner, rows, seed)
    raise InputError(
        "the handling incremental needs a model that learns row by row; expected hoeffding-tree,"
        " 'moa:OPTIONS', river:dotted.path or an estimator with partial_fit, found"
        f" {type(learner.model).__name__}"
    )


class PartialFitModel:
    """An estimator must know its classes beforehand, so at a new one it starts from recent rows."""

    def __init__(self, learner: SklearnLearner, rows: Block, seed: int) -> None:
        self._learner, self._seed = learner.coded_for(rows.rows), seed
        shown = self._learner.as_input(finite(rows.rows))
        self._means = np.ma.masked_invalid(shown).mean(axis=0).filled(0)
        self._recent = deque((rows[i : i + 1].copy() for i in range(len(rows))), len(rows))
        self._classes: Floats = np.empty(0)
        self._start()

    def learn(self, rows: Block) -> None:
        self._recent.append(rows.copy())
        assert rows.labels is not None
        if not self._learner.regresses and not set(rows.labels) <= set(self._classes):
            note("model", "partial_fit cannot add a class, so it starts anew from the latest rows")
            self._start()
        elif isinstance(self._model, GivenModel):
            self._model.estimator.partial_fit(self._shown(finite(rows.rows)), rows.labels)

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        return self._model.predict(block, with_confidence)

    def forecast(self, block: Block) -> Forecast:
        return self._model.forecast(block)

    def _start(self) -> None:
        rows, learner = Block.join(self._recent), self._learner
        estimator, declared, targets = estimators.make_estimator(learner.model), {}, {}
        if not learner.regresses:
            codes = self._classes = np.union1d(self._classes, rows.class_indices()[0])
            if len(codes) == 1:
                self._model: GivenModel | OneClassModel = OneClassModel(codes[0])
                return
            names = learner.class_names(codes) if learner.class_names else codes
            declared, targets = {"classes": codes}, dict(zip(names, codes.tolist()))
        estimators.configure(estimator, self._seed, 1, targets)
        estimator.partial_fit(self._shown(finite(rows.rows)), rows.labels, **declared)
        self._model = GivenModel(estimator, np.asarray, self._shown)

    def _shown(self, rows: Floats) -> Any:
        shown = self._learner.as_input(rows)
        return np.where(np.isnan(shown), self._means, shown)


def river_model(model: Any) -> Any:
    """Returns river's model for `river:dotted.path:name=value` or an instance; otherwise None."""
    if not (isinstance(model, str) and model.startswith("river:")):
        return model if hasattr(model, "learn_one") and not isinstance(model, type) else None
    extra("river", "river")
    path, texts = parse_spec(model.removeprefix("river:"))
    try:
        kind = resolve_name(f"river.{path.removeprefix('river.')}")
        made = kind(**{key: literal(text) for key, text in texts.items()})
    except (ImportError, AttributeError, ValueError, TypeError) as fault:
        raise InputError(
            f"in '{model}': {fault}; expected a model such as river:tree.HoeffdingTreeClassifier"
        ) from None
    if not hasattr(made, "predict_one"):
        raise InputError(f"in '{model}': expected a classifier or a regressor")
    return made


@dataclass
class RiverLearner:
    """Fits fresh copies of river's model. It sees features by position, and classes as codes."""

    model: Any
    nominal: Sequence[bool] = ()

    @property
    def regresses(self) -> bool:
        from river import base, compose

        last = self.model
        while isinstance(last, compose.Pipeline):
            *_, last = last.steps.values()
        return isinstance(last, base.Regressor)

    def fit_model(self, rows: Block, seed: int, size: float = 1) -> "RiverModel":
        seeded = {"seed": (self.model.seed or 0) + seed} if hasattr(self.model, "seed") else {}
        model = RiverModel(
            self.model.clone(seeded), set(np.flatnonzero(self.nominal)), self.regresses
        )
        model.learn(rows)
        return model


@dataclass
class RiverModel:
    model: Any
    nominal: set[int]
    regresses: bool
    latest_label: float = np.nan

    def learn(self, rows: Block) -> None:
        assert rows.labels is not None
        for row, label in zip(self._dicts(rows), rows.labels.tolist()):
            self.model.learn_one(row, label if self.regresses else int(label))
            self.latest_label = label

    def predict(self, block: Block, with_confidence: bool = False) -> Block:
        return self.forecast(block).onto(block, with_confidence)

    def forecast(self, block: Block) -> Forecast:
        rows = self._dicts(block)
        if self.regresses:
            return Forecast(np.array([self.model.predict_one(row) for row in rows], float), None)
        try:
            # An empty answer means that it cannot tell yet.
            shares = [self.model.predict_proba_one(x) or {self.latest_label: 1.0} for x in rows]
        except NotImplementedError:
            return Forecast(np.array([self.model.predict_one(row) for row in rows], float), None)
        classes = sorted({code for each in shares for code in each})
        table = np.array([[each.get(code, 0) for code in classes] for each in shares], float)
        predictions = np.array([float(max(x, key=x.__getitem__)) for x in shares])
        return Forecast(predictions, Probabilities(np.array(classes, float), table))

    def _dicts(self, block: Block) -> list[dict[int, Any]]:
        """river takes text for a category, and an absent key for a missing value."""
        return [
            {i: str(int(x)) if i in self.nominal else x for i, x in enumerate(row) if x == x}
            for row in finite(block.rows).tolist()
        ]
