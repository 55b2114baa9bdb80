"""The image-based drift detector (Souza, Chowdhury and Mueen, IEEE BigData 2020)."""

import numpy as np

from moadrift import stats
from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.errors import InputError
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes

SHUFFLES = 20


class IBDD(TallyTest):
    """The mean squared difference between the reference and the window, as two images.

    By default a row meets the same line of the reference for as long as it is in the window, so it
    is compared once. It cannot see how features relate, and a small shift only by its square.
    """

    reference_size, window, stride = sizes((500, 200, 50), paper=(300, 300, 1))
    threshold = rule_param("the deviations from its recent mean at which it alarms", 100, 2.0)
    run = Param(2, 1, 50, "With threshold: tests in a row that must pass it.", tuned=False)

    def is_published(self) -> bool:
        return self.threshold > 0

    def check_parameters(self) -> None:
        if self.is_published() and self.reference_size != self.window:
            raise InputError(
                "the published rule compares images of one size: expected reference_size to equal"
                f" window ({self.window}), got {self.reference_size}"
            )

    def fit_codes(self, rows: Floats) -> int:
        self._image, self._values, self._line = rows, rows.ravel(), 0
        mean = stats.space.exact.on_grid(rows.sum(axis=0) / len(rows))
        self._own_squares = stats.space.exact.squares(rows - mean)
        if self.is_published():
            orders = stats.rng.subsets(self._rng, SHUFFLES, len(rows), len(rows))
            shuffled = [self._difference(rows[order].ravel()) for order in orders]
            self._band = stats.series.moving_band.MovingBand(shuffled, self.threshold, self.run)
        return 0

    def encode(self, rows: Floats) -> Floats:
        """Less the line's own part, which would look like noise to the calibration."""
        lines = (self._line + np.arange(len(rows))) % len(self._image)
        self._line += len(rows)
        differences = (
            stats.space.exact.squares(rows - self._image[lines]) - self._own_squares[lines]
        )
        return stats.space.exact.on_grid(differences[:, None] / rows.shape[1])

    def judge(self, rows: Floats, start: int, ends: range) -> Verdicts:
        if not self.is_published():
            return super().judge(rows, start, ends)
        values = self._scaler.apply(rows[ends[0] - self.window :]).ravel()
        size, step = self._image.size, self.stride * self._image.shape[1]
        firsts = range(0, len(ends) * step, step)
        return (self._band.judge(self._difference(values[at : at + size])) for at in firsts)

    def rows_to_first_test(self) -> int:
        return self.stride if self.is_published() else self.window

    def rows_kept(self) -> int | None:
        return None if self.is_published() else self.window

    def _difference(self, values: Floats) -> float:
        return stats.space.exact.squared_distance(values, self._values) / len(values)
