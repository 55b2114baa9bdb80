"""Stationary signals with a mean of 0 and a deviation of 1, drawn block after block."""

import numpy as np

from moadrift.core.contract import Floats

SIGNALS = ("independent", "autoregressive", "cycle", "bursts")
AUTOCORRELATION = 0.95
PERIOD = 288  # a day of readings, five minutes apart
BURST_ROWS = 20
NOISE_SHARE = 0.2  # of the variance, in a cycle and in bursts


class Signal:
    """Independent features, each of which follows one kind of signal."""

    def __init__(self, kind: str, features: int, random: np.random.Generator) -> None:
        self.kind, self.features, self.random = kind, features, random
        self.rows = 0
        if kind != "independent":
            self.phases = random.uniform(0, 2 * np.pi, features)
            self.level = random.standard_normal(features)

    def take(self, rows: int) -> Floats:
        noise = self.random.standard_normal((rows, self.features))
        self.rows += rows
        if self.kind == "independent":
            return noise
        if self.kind == "autoregressive":
            return self._autoregressive(noise)
        level = self._cycle(rows) if self.kind == "cycle" else self._bursts(rows)
        return (1 - NOISE_SHARE) ** 0.5 * level + NOISE_SHARE**0.5 * noise

    def _autoregressive(self, noise: Floats) -> Floats:
        for row, step in enumerate((1 - AUTOCORRELATION**2) ** 0.5 * noise):
            noise[row] = self.level = AUTOCORRELATION * self.level + step
        return noise

    def _cycle(self, rows: int) -> Floats:
        turns = np.arange(self.rows - rows, self.rows)[:, None] / PERIOD
        return 2**0.5 * np.sin(2 * np.pi * turns + self.phases)

    def _bursts(self, rows: int) -> Floats:
        """All features jump to a new level together, at any row with the same probability."""
        jumps = np.cumsum(self.random.random(rows) < 1 / BURST_ROWS)
        levels = np.vstack([self.level, self.random.standard_normal((jumps[-1], self.features))])
        self.level = levels[-1]
        return levels[jumps]
