"""Kolmogorov-Smirnov windowing (Raab, Heusinger and Schleif, Neurocomputing 2020)."""

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.core.params import dependence_param
from moadrift.errors import InputError
from moadrift.families.window_test import Verdicts, WindowTest, rule_param, sizes

LEAST_PUBLISHED_DISTANCE = 0.1
VALUES_AT_ONCE = 100_000


class KSWIN(WindowTest):
    """A Kolmogorov-Smirnov test of each feature's latest values against a sample of earlier ones.

    Its reference slides too, so it sees neither slow drift nor how features relate.
    """

    reference_size, window, stride = sizes((300, 200, 100), paper=(70, 30, 1))
    dependence = dependence_param()
    alpha = rule_param("the level of each test, shared among the features", 0.5, 0.005)

    def is_published(self) -> bool:
        return self.alpha > 0

    def check_parameters(self) -> None:
        if self.reference_size < self.window:
            raise InputError(
                "a sample as large as the window is drawn from the reference: expected"
                f" reference_size to be at least {self.window}, got {self.reference_size}"
            )

    def take_reference(self, rows: Floats) -> None:
        width = rows.shape[1]
        level = self.alpha / width or self.level(self.window / 2, width)
        gap = stats.features.equal_samples_ks.largest_usual_gap(self.window, level)
        if self.is_published():
            gap = max(gap, int(LEAST_PUBLISHED_DISTANCE * self.window))
        memory = stats.features.dependence.of_indicators(self.inflations(rows))
        # However long the memory, two samples that do not overlap exceed the limit.
        self._limits = np.minimum((gap + 0.5) * np.sqrt(memory), max(gap + 0.5, self.window - 0.5))
        # Samples are drawn ahead, so those past an alarm must not affect later ones.
        self._samples = stats.rng.seeded(stats.rng.below(self._rng, 2**31 - 1))

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        size, older = self.window, self.reference_size
        at_once = 1 + VALUES_AT_ONCE // (size * rows.shape[1])
        for first in range(0, len(ends), at_once):
            part = np.array(ends[first : first + at_once])
            picks = stats.rng.subsets(self._samples, len(part), older, size)
            gaps = stats.features.equal_samples_ks.gaps(rows, part - size, older, picks)
            worst = (gaps / self._limits).argmax(axis=1)
            distances = gaps[np.arange(len(part)), worst] / size
            limits = self._limits[worst] / size
            self._gaps = gaps[(distances > limits).argmax()]
            yield from zip(distances.tolist(), limits.tolist())

    def moved(self, rows: Floats, limit: float) -> tuple[int, ...]:
        excess = self._gaps / self._limits
        return tuple(stats.order.strongest_first(excess, excess > 1).tolist())
