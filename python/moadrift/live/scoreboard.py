"""Estimates the served and the original model's scores from the labels that have come."""

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats
from moadrift.live import journal
from moadrift.live.journal import DOUBTFUL, LABEL, PROBABILITIES, SERVED, TYPICAL_BEFORE
from moadrift.live.metric import UserMetric
from moadrift.performance.estimates import estimates
from moadrift.performance.metrics import METRICS
from moadrift.performance.outcomes import Classification, Regression
from moadrift.performance.tally import Outputs

MOST_RECORDS = 20_000
# So many labels in a row are taken to have been drawn at one rate.
STRATUM = 20
RESAMPLES = 200
# `recent` is the last of these periods of rows. The others' labels inform it.
PERIOD, PERIODS = 1000, 20
# The scorers that `monitor` estimates, where it names them otherwise.
ERRORS = {"neg_mean_absolute_error": "mae", "neg_root_mean_squared_error": "rmse"}


class Scoreboard:
    """The records of the latest labelled rows."""

    def __init__(self, metric: UserMetric) -> None:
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

    def table(self, latest: Floats) -> pd.DataFrame:
        """Gives `Live.scores`. `latest` are the records of the latest rows, labelled or not."""
        records, random = self._records(), np.random.default_rng(0)
        weights = self._weights(records)
        draws = [weights * random.exponential(size=len(weights)) for _ in range(RESAMPLES)]
        scores = np.array(
            [[self._score(records, side, x) for x in (weights, *draws)] for side in (0, 1)]
        )
        scores = np.vstack([scores, scores[0] - scores[1]])
        low, high = np.quantile(scores[:, 1:], [0.025, 0.975], axis=1)
        columns = {"estimate": scores[:, 0], "low": low, "high": high, "labelled": len(records)}
        served, original = (self._recent(records, latest, side) for side in (0, 1))
        recent = [served, original, [served[0] - original[0], np.nan, np.nan]]
        columns |= dict(zip(("recent", "recent_low", "recent_high"), np.transpose(recent)))
        return pd.DataFrame(
            columns, pd.Index(["served", "original", "gain"], name=self.metric.name)
        )

    def _recent(self, labelled: Floats, latest: Floats, side: int) -> list[float]:
        """Gives `monitor`'s estimate and interval for the latest period, whose labels may be late.

        The labelled rows are its reference: each was predicted before its label was known.
        """
        name, targets = self.metric.name, self.metric.targets
        metric = METRICS.get(ERRORS.get(name, name))
        if metric is None or len(labelled if targets.regresses else latest) == 0:
            return [np.nan] * 3
        rows = self._outputs(latest[-PERIOD * PERIODS :], side)
        reference = self._outputs(labelled, side) if len(labelled) else rows
        outcomes = (
            Regression(reference)
            if targets.regresses
            else Classification(reference, len(targets.codes))
        )
        ages = np.arange(len(rows.labels))[::-1] // PERIOD
        tallies = outcomes.tally(rows, ages[0] - ages, ages[0] + 1)
        [usual] = outcomes.tally(reference, np.zeros(len(reference.labels), int), 1)
        positive = targets.codes[max(targets.classes)] if len(targets.codes) == 2 else None
        found = estimates(metric, tallies, usual, positive)
        if metric.is_error:
            return [-found.estimate[-1], -found.high[-1], -found.low[-1]]
        return [found.estimate[-1], found.low[-1], found.high[-1]]

    def _outputs(self, records: Floats, side: int) -> Outputs:
        scores = None
        if records.shape[1] > PROBABILITIES:
            width = PROBABILITIES + 2 * len(self.metric.targets.codes)
            scores = journal.widened(records, width)[:, PROBABILITIES + side :: 2]
        return Outputs(records[:, SERVED + side], records[:, LABEL], scores)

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
