"""Estimates the served and the original model's scores from the labels that have come."""

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats
from moadrift.live import journal
from moadrift.live.journal import DOUBTFUL, LABEL, PROBABILITIES, SERVED, TYPICAL_BEFORE
from moadrift.live.scorer import Scorer

MOST_RECORDS = 20_000
# So many labels in a row are taken to have been drawn at one rate.
STRATUM = 20
RESAMPLES = 200


class Scores:
    """The records of the latest labelled rows."""

    def __init__(self, metric: Scorer) -> None:
        self.metric = metric
        self.parts: list[Floats] = []
        self.labels = 0
        """All that have been taken."""
        self.typical_forgotten = 0.0

    def add(self, records: Floats) -> None:
        self.labels += len(records)
        self.parts += [records] if len(records) else []
        if len(self.parts) > 100 or len(records) > 1000:
            self._records()

    def table(self) -> pd.DataFrame:
        """Gives each side's estimate, and a 95% bootstrap interval."""
        records = self._records()
        weights = self._weights(records)
        random = np.random.default_rng(0)
        draws = [
            weights,
            *(weights * random.exponential(size=len(weights)) for _ in range(RESAMPLES)),
        ]
        scores = np.array([[self._score(records, side, x) for x in draws] for side in (0, 1)])
        scores = np.vstack([scores, scores[0] - scores[1]])
        low, high = np.quantile(scores[:, 1:], [0.025, 0.975], axis=1)
        columns = {"estimate": scores[:, 0], "low": low, "high": high, "labelled": len(records)}
        index = pd.Index(["served", "original", "gain"], name=self.metric.name)
        return pd.DataFrame(columns, index)

    def _records(self) -> Floats:
        """Joins the parts in the stream's order, and forgets all but the latest."""
        width = max((part.shape[1] for part in self.parts), default=PROBABILITIES)
        records = np.vstack(
            [np.empty((0, width)), *(journal.widened(x, width) for x in self.parts)]
        )
        records = records[np.argsort(records[:, TYPICAL_BEFORE], kind="stable")]
        if len(records) > MOST_RECORDS:
            self.typical_forgotten = records[-MOST_RECORDS - 1, TYPICAL_BEFORE]
        self.parts = [records[-MOST_RECORDS:]]
        return self.parts[0]

    def _weights(self, records: Floats) -> Floats:
        """A doubtful row stands for itself, and any other for its unlabelled neighbours too."""
        typical = records[:, DOUBTFUL] == 0
        gaps = np.diff(records[typical, TYPICAL_BEFORE], prepend=self.typical_forgotten).clip(0)
        stratum = np.arange(len(gaps)) // STRATUM
        weights = np.full(len(records), float(typical.any()))
        weights[typical] = (np.bincount(stratum, gaps) / np.bincount(stratum))[stratum]
        return weights

    def _score(self, records: Floats, side: int, weights: Floats) -> float:
        if not weights.any():
            return np.nan
        probabilities = records[:, PROBABILITIES + side :: 2]
        return self.metric(records[:, LABEL], records[:, SERVED + side], probabilities, weights)
