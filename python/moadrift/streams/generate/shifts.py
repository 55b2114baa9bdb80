"""Changes in the distribution of features, as a sensor's would be.

The class depends on hidden values that never change, so a model decays at a shift and can be
mended by refitting.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.streams.generate.signals import Signal

SHIFTS = ("mean", "spread", "correlation", "category")
CATEGORIES = ["a", "b", "c", "d"]
LABEL_NOISE = 0.5
VALUES_PER_BLOCK = 100_000


@dataclass
class Shift:
    """The first `moved` features change, by `size` at each step."""

    kind: str
    features: int
    moved: int
    size: float
    random: np.random.Generator
    signal: Signal

    def attributes(self) -> list[tuple[str, str | list[str]]]:
        of_type = CATEGORIES if self.kind == "category" else "NUMERIC"
        return [*((f"f{i}", of_type) for i in range(self.features)), ("class", ["no", "yes"])]

    def span(self, old: int, new: int, rows: int) -> Iterator[Floats]:
        """The share of the new concept rises evenly over the rows."""
        step = 1 + VALUES_PER_BLOCK // self.features
        for start in range(0, rows, step):
            share = (np.arange(start, min(rows, start + step)) + 0.5) / rows
            yield self._block(np.where(self.random.random(len(share)) < share, new, old)[:, None])

    def _block(self, concept: Ints) -> Floats:
        rows = len(concept)
        if self.kind == "category":
            seen = self._categories(concept)
            hidden = (seen - 1.5) / 1.25**0.5
        else:
            hidden = self.signal.take(rows)
            seen = hidden.copy()
            seen[:, : self.moved] = self._shifted(hidden[:, : self.moved], concept)
        weights = 0.6 ** np.arange(self.features)
        label = hidden @ weights + self.random.normal(0, LABEL_NOISE, rows) > 0
        return np.column_stack([seen.round(4), label])

    def _shifted(self, hidden: Floats, concept: Ints) -> Floats:
        if self.kind == "mean":
            return hidden + self.size * concept
        if self.kind == "spread":
            return hidden * (1 + self.size) ** concept
        # Each feature's own distribution stays the same. The sign flips from concept to concept.
        rho = np.where(concept == 0, 0, np.where(concept % 2, 1, -1)) * np.tanh(self.size)
        mixed = rho * hidden[:, :1] + np.sqrt(1 - rho**2) * hidden
        return np.column_stack([hidden[:, 0], mixed[:, 1:]])

    def _categories(self, concept: Ints) -> Floats:
        """One category becomes `1 + 2 * size` times as likely as each of the others."""
        shape = (len(concept), self.features)
        codes = self.random.integers(len(CATEGORIES), size=shape)
        extra = 2 * self.size / (len(CATEGORIES) + 2 * self.size)
        favoured = (self.random.random(shape) < extra) & (concept > 0)
        favoured[:, self.moved :] = False
        return np.where(favoured, (concept - 1) % len(CATEGORIES), codes).astype(float)
