"""Accuracy over the stretches of a stream."""

import numpy as np

from moadrift.core.contract import Floats

MOST_STRETCHES = 100


class AccuracyCurve:
    """Counts hits in stretches of equal length, which doubles whenever they become too many."""

    def __init__(self) -> None:
        self.length, self.first, self.end = 100, 0, 0
        self.hits, self.scored = np.zeros((2, MOST_STRETCHES))

    def add(self, rows: range, predictions: Floats, labels: Floats) -> None:
        self.first, self.end = self.first or rows.start, rows.stop
        while self.end > self.length * MOST_STRETCHES:
            self.length *= 2
            merged = np.arange(MOST_STRETCHES) // 2
            self.hits, self.scored = _sums(merged, self.hits), _sums(merged, self.scored)
        stretches = np.arange(rows.start, rows.stop) // self.length
        self.hits += _sums(stretches, predictions == labels)
        self.scored += _sums(stretches, ~np.isnan(labels))

    def points(self) -> list[tuple[int, float | None]]:
        """Returns each stretch's end and its accuracy, or None if it has no label."""
        starts = range(0, self.end, self.length)
        return [
            (min(start + self.length, self.end), round(hits / scored, 4) if scored else None)
            for start, hits, scored in zip(starts, self.hits.tolist(), self.scored.tolist())
            if start + self.length > self.first
        ]


def _sums(stretches: np.ndarray, amounts: np.ndarray) -> Floats:
    return np.bincount(stretches, amounts, MOST_STRETCHES).astype(float)
