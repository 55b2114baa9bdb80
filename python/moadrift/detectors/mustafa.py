"""The nonparametric change point test of Mustafa et al. (IEEE Big Data 2017)."""

import math

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.errors import InputError
from moadrift.families.confidence import ConfidenceDetector
from moadrift.families.window import rule_param, stride_param
from moadrift.stats.series.histogram_change import LONGEST, HistogramChange, critical_ratio
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, WindowStatistic
from moadrift.stats.windows.scale import Scale


class Splits(WindowStatistic):
    """The score of the best split of the values since the last change."""

    scale = Scale(power=2)

    def __init__(self, reference: Floats, window: int, longest: int, published: float = 0) -> None:
        self.window = window
        self.change = HistogramChange(len(reference), window, longest, published)
        self.change.follow(reference[:, 0], len(reference), 1)

    def follow(self, rows: Floats, start: int, ends: range) -> Floats:
        return self.change.follow(rows[start:, 0], ends.start - start, ends.step)

    def rows_since_change(self) -> int | None:
        """A large change is found before its split can be tried, so the default keeps no rows."""
        return None if self.change.limit else 0


class Mustafa(ConfidenceDetector):
    """Alarms when the histogram of the model's confidence differs on the two sides of some row.

    It is the paper's change test alone, without its autoencoder and ensemble. The calibrated score
    is a log-likelihood ratio, since the authors' grows with the stream on stable rows too. It
    cannot see a change that leaves the model as sure as before.

    Examples:
        >>> import numpy as np
        >>> random = np.random.default_rng(0)
        >>> confidences = np.r_[random.beta(9, 1, 2000), random.beta(3, 2, 500)]
        >>> Mustafa().update_many(np.zeros(2500), confidences=confidences)
        [2019]

    References:
        Mustafa, Ayoade, Al-Naami, Khan, Hamlen, Thuraisingham and Araujo. Unsupervised deep
        embedding for novel class detection over data stream. IEEE Big Data 2017.
    """

    reference_size: Param[int] = Param(100, 20, 1e5, "The fewest rows before a split.")
    window: Param[int] = Param(100, 10, 1e5, "The fewest rows after it.")
    stride: Param[int] = stride_param(20, paper=1, published=False)
    longest: Param[int] = Param(1000, 30, LONGEST, "The most rows kept.", LONGEST, published=False)
    alpha: Param[float] = rule_param("the authors' score must pass -ln alpha", 0.5, 0.001)
    rule_params = ("alpha",)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.longest < (both := self.reference_size + self.window):
            raise InputError(f"expected longest to be at least {both}, got {self.longest}")

    def calibrated(self, reference: Floats) -> Comparison:
        # The best split can stay the same for as long as its rows are kept.
        level = self.level(self.longest / 2)
        limit = critical_ratio(self.longest, self.reference_size, self.window, level)
        return Comparison(Splits(reference, self.window, self.longest), FixedThreshold(limit))

    def published(self, reference: Floats) -> Comparison:
        limit = -math.log(self.alpha)
        return Comparison(
            Splits(reference, self.window, self.longest, limit), FixedThreshold(limit)
        )
