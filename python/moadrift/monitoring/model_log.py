"""Reads a model's logged predictions, scores and labels from a table's columns."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.schema import ColumnName, Columns, Field
from moadrift.core.schema.choices import position
from moadrift.core.schema.roles import role_by_type
from moadrift.errors import InputError, listed, note
from moadrift.monitoring.watch import Rows
from moadrift.performance.metrics import METRICS
from moadrift.performance.tally import Outputs

Score = ColumnName | Mapping[Any, ColumnName] | None
# Whole-numbered predictions with more values than this are a regressor's.
MOST_GUESSED_CLASSES = 50
MOST_CLASSES = 1000


class Labels(Field):
    """Codes predictions and labels alike. A blank is a label that has not come, and no class."""

    def encode_cell(self, cell: Any) -> float:
        return np.nan if isinstance(cell, str) and not cell.strip() else super().encode_cell(cell)


class ModelLog:
    """The columns that a model logged, and what the reference shows them to mean.

    One column of scores is the positive class's, or else the confidence in each prediction.
    """

    def __init__(
        self,
        reference: Columns,
        prediction: ColumnName | None,
        score: Score,
        target: ColumnName | None,
        metrics: Sequence[str],
        positive: Any = None,
    ) -> None:
        names = reference.headers
        self.prediction, self.target, self.single = (
            None if each is None or isinstance(each, Mapping) else names[position(names, each)]
            for each in (prediction, target, score)
        )
        by_class = score if isinstance(score, Mapping) else {}
        self.scores = [names[position(names, each)] for each in by_class.values()]
        if self.target is not None and self.target in self.columns:
            raise InputError(f"'{self.target}' holds the labels, so it is no output of the model")
        if unknown := [name for name in metrics if name not in METRICS]:
            raise InputError(f"no metric '{unknown[0]}'; expected one of {listed(METRICS)}")
        self.regresses = score is None and self._is_regression(reference, metrics)
        self.metrics = list(dict.fromkeys(metrics)) or ["mae" if self.regresses else "accuracy"]
        for name in self.metrics:
            if METRICS[name].is_error != self.regresses:
                kind = "regressor" if self.regresses else "classifier"
                raise InputError(f"the metric {name} cannot apply to a {kind}")
        if "roc_auc" in metrics and score is None:
            raise InputError("roc_auc needs the model's scores: name their column with --score")
        self.field = Labels("class", "number" if self.regresses else "category", by_class)
        self.classes = 0
        self.scored: int | None = None
        """The class that a single column of scores speaks for."""
        self.positive: int | None = None
        if not self.regresses:
            self._learn_classes(reference, positive)
        elif positive is not None:
            raise InputError("a positive class cannot apply to a regressor")
        elif not metrics and _are_flags(self._coded(reference, self.target)):
            note(
                self.prediction,
                "taken as a regressor's; if it is a probability, give it as --score",
            )

    @property
    def columns(self) -> list[Hashable]:
        """The names of the model's outputs."""
        return [each for each in (self.prediction, self.single, *self.scores) if each is not None]

    def outputs(self, rows: Rows) -> Outputs:
        """A column that the table lacks is unknown."""
        table = rows.table
        assert table is not None
        predictions, labels = (self._coded(table, x) for x in (self.prediction, self.target))
        if self.regresses:
            finite = (np.where(np.isfinite(x), x, np.nan) for x in (predictions, labels))
            return Outputs(next(finite), next(finite), None, rows.values)
        scores = None
        if self.single is not None:
            own = _numbers(table, self.single)[:, None]
            chosen = predictions[:, None] if self.scored is None else self.scored
            others = (1 - own) / max(1, self.classes - 1)
            scores = np.where(np.arange(self.classes) == chosen, own, others)
        elif self.scores:
            scores = np.column_stack([_numbers(table, name) for name in self.scores])
            if len(self.scores) < self.classes:  # the last class has what the others leave
                scores = np.c_[scores, 1 - scores.sum(axis=1)]
        if self.prediction is None and scores is not None:
            predictions = np.where(np.isnan(scores).any(axis=1), np.nan, scores.argmax(axis=1))
        return Outputs(predictions, labels, scores)

    def _coded(self, table: Columns, name: Hashable) -> Floats:
        self.field.name = name  # for its messages
        return self.field.encode(table.column(name), table.where)

    def _is_regression(self, reference: Columns, metrics: Sequence[str]) -> bool:
        if role_by_type(reference.column(self.prediction)[:1000]) != "number":
            return False
        if metrics:
            return METRICS[metrics[0]].is_error
        values = _numbers(reference, self.prediction)
        values = np.unique(values[np.isfinite(values)])
        return len(values) > MOST_GUESSED_CLASSES or bool((values % 1).any())

    def _learn_classes(self, reference: Columns, positive: Any) -> None:
        predictions, labels = (self._coded(reference, x) for x in (self.prediction, self.target))
        names = self.field.labels
        self.classes = len(names)
        if self.classes > MOST_CLASSES:
            raise InputError(f"expected at most {MOST_CLASSES:,} classes, found {self.classes:,}")
        said, true = ({names[int(x)] for x in np.unique(y[y >= 0])} for y in (predictions, labels))
        if said and true and not said & true:
            raise InputError(
                f"expected the same classes in '{self.prediction}' and '{self.target}',"
                f" found {listed(sorted(map(repr, said)), 5)} against"
                f" {listed(sorted(map(repr, true)), 5)}"
            )
        if self.scores and self.classes > len(self.scores) + 1:
            raise InputError(
                f"expected a score for each class, found none for"
                f" {listed(map(repr, names[len(self.scores) :]), 5)}"
            )
        if self.single is not None:
            self.scored = self._scored_class(_numbers(reference, self.single), predictions, labels)
        if positive is not None:
            self.positive = self._code_of(positive)
        elif self.classes == 2:
            only = 0 if len(self.scores) == 1 else self.scored
            self.positive = _last_in_order(names) if only is None else only

    def _scored_class(self, scores: Floats, predictions: Floats, labels: Floats) -> int | None:
        """Gives the class that one column of scores speaks for, or None for a confidence."""
        known = np.isfinite(scores)
        outside = ((scores < 0) | (scores > 1)).any()
        if self.prediction is None and (self.classes != 2 or outside):
            raise InputError(
                f"expected '{self.single}' to be the probability of one of two classes that the"
                " reference's labels show; else give --prediction too, or a score for each class"
            )
        if self.classes != 2:
            return None
        by_prediction = [scores[known & (predictions == code)] for code in (0, 1)]
        if all(map(len, by_prediction)):
            lower, upper = sorted(by_prediction, key=np.mean)
            is_confidence = not outside and scores[known].min() >= 0.5 and lower.max() > upper.min()
            return None if is_confidence else int(upper is by_prediction[1])
        by_label = [scores[known & (labels == code)] for code in (0, 1)]
        if not all(map(len, by_label)):
            return _last_in_order(self.field.labels)
        return int(by_label[1].mean() > by_label[0].mean())

    def _code_of(self, label: Any) -> int:
        code = int(self.field.encode_cell(label))
        if code >= self.classes:
            known = listed(map(repr, self.field.labels[: self.classes]))
            raise InputError(f"expected a positive class among {known}, got {label!r}")
        return code


def _numbers(table: Columns, name: Hashable) -> Floats:
    return Field(name, "number").encode(table.column(name), table.where)


def _are_flags(labels: Floats) -> bool:
    return set(np.unique(labels[~np.isnan(labels)])) == {0, 1}


def _last_in_order(labels: list[Any]) -> int:
    """Takes 1 before 0, true before false and yes before no, as scikit-learn's ROC AUC does."""
    return max(range(len(labels)), key=lambda code: str(labels[code]))
