"""Accuracy, or a regressor's mean absolute error, over the stretches of a stream."""

import numpy as np

from moadrift.core.contract import Floats

MOST_STRETCHES = 100


class Curve:
    """Sums over stretches of equal length, which doubles whenever they become too many."""

    def __init__(self, regresses: bool = False) -> None:
        self.regresses = regresses
        self.length, self.first, self.end = 100, 0, 0
        self.sums, self.scored = np.zeros((2, MOST_STRETCHES))

    def add(self, rows: range, predictions: Floats, labels: Floats) -> None:
        self.first, self.end = self.first or rows.start, rows.stop
        while self.end > self.length * MOST_STRETCHES:
            self.length *= 2
            merged = np.arange(MOST_STRETCHES) // 2
            self.sums, self.scored = _sums(merged, self.sums), _sums(merged, self.scored)
        stretches = np.arange(rows.start, rows.stop) // self.length
        known = ~np.isnan(labels)
        amounts = np.abs(predictions - labels) if self.regresses else predictions == labels
        self.sums += _sums(stretches[known], amounts[known])
        self.scored += _sums(stretches, known)

    def points(self) -> list[tuple[int, float | None]]:
        """Returns each stretch's end and its mean, or None if it has no label."""
        starts = range(0, self.end, self.length)
        return [
            (min(start + self.length, self.end), float(f"{total / scored:.5g}") if scored else None)
            for start, total, scored in zip(starts, self.sums.tolist(), self.scored.tolist())
            if start + self.length > self.first
        ]


def _sums(stretches: np.ndarray, amounts: np.ndarray) -> Floats:
    return np.bincount(stretches, amounts, MOST_STRETCHES).astype(float)
