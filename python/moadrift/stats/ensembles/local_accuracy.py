"""DCS-LA: a row's pseudo-label is the vote of the members most often right on its neighbours.

Two exact shortcuts: a row on which all members agree needs no neighbours, and whether a member is
right on a validation row is worked out on demand and kept until the member learns.
"""

from collections.abc import Sequence

import numpy as np

from moadrift.core.contract import Block, Floats, Model
from moadrift.stats.ensembles.ballot import winners
from moadrift.stats.space.min_max import MinMax
from moadrift.stats.space.points import by_feature, nearest

UNKNOWN = -1


class LocalAccuracy:
    def __init__(
        self, validation: Block, nominal: tuple[bool, ...], neighbours: int, members: int
    ) -> None:
        self.validation, self.nominal = validation, np.array(nominal)
        self.scaler = MinMax(validation.rows, nominal)
        self.points = by_feature(self.scaler.apply(validation.rows))
        self.neighbours = min(neighbours, len(validation))
        self.right = np.full((members, len(validation)), UNKNOWN, np.int8)

    def forget(self, member: int) -> None:
        self.right[member] = UNKNOWN

    def pseudo_labels(self, rows: Floats, votes: Floats, members: Sequence[Model]) -> Floats:
        """`votes` holds each member's predictions for the rows."""
        labels = votes[0].copy()
        disputed = (votes != labels).any(axis=0)
        if not disputed.any():
            return labels
        near = nearest(
            self.points, self.nominal, self.scaler.apply(rows[disputed]), self.neighbours
        )
        needed = np.unique(near)
        for right, model in zip(self.right, members):
            if len(unknown := needed[right[needed] == UNKNOWN]):
                asked = self.validation[unknown]
                right[unknown] = model.predict(Block(asked.rows)).predictions == asked.labels
        competence = self.right[:, near].sum(axis=2)
        labels[disputed] = winners(votes[:, disputed], 1.0 * (competence == competence.max(axis=0)))
        return labels
