"""SAND's models, newest first, and their vote."""

import math
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Block, Flags, Floats
from moadrift.stats.compiling import kernel
from moadrift.stats.ensembles.ballot import support, winners
from moadrift.stats.ensembles.cluster_model import (
    ASSOCIATION,
    LABEL,
    LEAST_RANGE,
    PURITY,
    ClusterModel,
)
from moadrift.stats.space.points import by_feature

# A row is an outlier if exp(association) is below this for every model.
OUTLIER_WEIGHT = 0.7


class Vote(NamedTuple):
    labels: Floats
    confidences: Floats
    watched: Floats
    """The confidence to test for change. The revised rules leave out the newest model, which has
    seen the earlier rows of the window and not the later ones."""
    outliers: Flags


class ClusterEnsemble:
    def __init__(self, capacity: int, published: bool) -> None:
        self.capacity, self.published = capacity, published
        self.models: list[ClusterModel] = []

    def add(self, model: ClusterModel, training: Block, first: bool) -> None:
        """Adds a model and makes room for it. One of the first models always gets in."""
        if not self.published:
            self.models = [model, *self.models][: self.capacity]
            return
        labelled = training.labelled()
        assert labelled.labels is not None
        points = by_feature(labelled.rows)
        model.weigh(points, labelled.labels)
        self.models = [model, *self.models] if first else self._admitted(model) or [model]
        for each in self.models:
            each.calibrate(points, labelled.labels)

    def _admitted(self, model: ClusterModel) -> list[ClusterModel]:
        if len(self.models) == self.capacity:
            lightest = min(reversed(self.models), key=lambda each: each.weight)
            return [x for x in (model, *self.models) if x is not lightest and x.weight >= 0]
        *younger, oldest = self.models
        known = {label for each in younger for label in each.classes}
        kept = self.models if known.issuperset(oldest.classes) else younger
        return [model, *kept] if model.weight > 0 else kept

    def vote(self, rows: Floats) -> Vote:
        points = by_feature(rows)
        opinions = np.array([model.opinions(points) for model in self.models])
        labels, closeness = opinions[:, LABEL], _closeness(opinions[:, ASSOCIATION])
        weights = confidences = opinions[:, PURITY] * closeness
        if self.published:
            confidences = self._published_confidences(opinions)
            weights = self._published_weights(labels, closeness, confidences)
        chosen, closest = winners(labels, weights), closeness.max(axis=0)
        backing = watched = support(labels, confidences, chosen) / len(self.models)
        if self.published:
            backing *= closest == 1
        elif len(self.models) > 1:
            older = labels[1:], confidences[1:]
            watched = support(*older, winners(*older)) / (len(self.models) - 1)
        return Vote(chosen, backing, watched, closest < OUTLIER_WEIGHT)

    def _published_confidences(self, opinions: Floats) -> Floats:
        """Scaled across the models, so the least confident one always gets 0."""
        scores = np.array([model.score(its) for model, its in zip(self.models, opinions)])
        certain = [model.is_certain(its) for model, its in zip(self.models, opinions)]
        spread = np.maximum(np.ptp(scores, axis=0), LEAST_RANGE)
        return np.where(certain, 1, (scores - scores.min(axis=0)) / spread)

    def _published_weights(self, labels: Floats, closeness: Floats, confidences: Floats) -> Floats:
        """A model for which the row lies outside votes only if near and knowing the other votes."""
        weights = np.zeros_like(labels)
        for j, model in enumerate(self.models):
            known = (labels[:j, :, None] == model.classes).any(axis=2)
            votes = (closeness[j] >= OUTLIER_WEIGHT) & (known | (weights[:j] == 0)).all(axis=0)
            weights[j] = np.where(closeness[j] == 1, confidences[j], votes * closeness[j])
        return weights


@kernel("f8[:, ::1](f8[:, :])")
def _closeness(association: Floats) -> Floats:
    """NumPy's own exp is further from Java's."""
    closeness = np.ones(association.shape)
    for index, value in np.ndenumerate(association):
        if value < 0:
            closeness[index] = math.exp(value)
    return closeness
