"""The metrics that can be estimated, each as a ratio of sums over a tally's cells."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from moadrift.core.contract import Floats

Ratio = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From the cells' rows and summed outcomes, gives their parts of the numerator and denominator."""

PREDICTED = np.array([[0.0], [1.0]])
# A ROC AUC varies about as much as a share of this many times PN / (P + N) trials.
AUC_TRIALS = 3


def _precision(rows: Floats, hits: Floats) -> tuple[Floats, Floats]:
    return hits * PREDICTED, rows * PREDICTED


def _recall(rows: Floats, hits: Floats) -> tuple[Floats, Floats]:
    return hits * PREDICTED, hits


def _jaccard(rows: Floats, hits: Floats) -> tuple[Floats, Floats]:
    return hits * PREDICTED, np.where(PREDICTED, rows, hits)


def _roc_auc(rows: Floats, hits: Floats) -> tuple[Floats, Floats]:
    misses = rows - hits
    positives, negatives, lower = (
        hits.sum(axis=(-2, -1), keepdims=True),
        misses.sum(axis=(-2, -1), keepdims=True),
        misses.sum(axis=-2, keepdims=True),
    )
    scale = AUC_TRIALS / np.maximum(positives + negatives, 1e-9)
    pairs_in_order = hits * (lower.cumsum(axis=-1) - lower / 2)
    influence = (hits * negatives**2 + misses * positives**2) * scale / AUC_TRIALS
    return pairs_in_order * scale, influence * scale


def _mean(rows: Floats, losses: Floats) -> tuple[Floats, Floats]:
    return losses, rows


class Metric(NamedTuple):
    heading: str
    ratio: Ratio
    over: Literal["rows", "classes", "positive", "absolute", "squared"]
    """All rows at once; the mean over classes; the same, or the positive one of two; a loss."""
    finish: Callable[[Floats], Floats] = np.asarray

    @property
    def is_error(self) -> bool:
        """Whether it is a regressor's, in the target's units and better when lower."""
        return self.over in ("absolute", "squared")

    def outcomes(self, positive: int | None, count: int) -> list[slice]:
        """Gives the ranges of a tally's outcomes, over whose values the metric is a mean."""
        if self.over == "rows":
            return [slice(None)]
        only = {"absolute": 0, "squared": 1, "positive": positive}.get(self.over)
        return [slice(code, code + 1) for code in (range(count) if only is None else [only])]


METRICS = {
    "accuracy": Metric("accuracy", _precision, "rows"),
    "balanced_accuracy": Metric("balanced accuracy", _recall, "classes"),
    "precision": Metric("precision", _precision, "positive"),
    "recall": Metric("recall", _recall, "positive"),
    "f1": Metric("F1", _jaccard, "positive", lambda jaccard: 2 * jaccard / (1 + jaccard)),
    "roc_auc": Metric("ROC AUC", _roc_auc, "positive"),
    "mae": Metric("mean absolute error", _mean, "absolute"),
    "rmse": Metric("root mean squared error", _mean, "squared", np.sqrt),
}
