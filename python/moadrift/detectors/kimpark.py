"""A control chart of a classifier's uncertainty (Kim and Park, IEICE Transactions 2017)."""

import math

import numpy as np

from moadrift.core.contract import Floats
from moadrift.core.params import Param, choice
from moadrift.families.confidence import ConfidenceDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.calibration import MARGIN, z_quantile
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.windows.comparison import Comparison, FixedThreshold, WindowStatistic


@helper
def _sums(confidences: Floats) -> tuple[float, float]:
    """Sums the squared distances from certainty, and their squares."""
    total = squares = 0.0
    for confidence in confidences:
        doubt = 1 - min(confidence, 1.0) if confidence > 0 else 1.0
        score = 2 * doubt * doubt
        total, squares = total + score, squares + score * score
    return total, squares


@kernel("f8[::1](f8[::1], f8[::1], i8, i8, i8, b1, b1)")
def _rises(
    values: Floats, reference: Floats, window: int, first: int, stride: int,
    moving: bool, pooled: bool,
) -> Floats:  # fmt: skip
    rises, size = np.empty((len(values) - first) // stride + 1), len(reference)
    for test in range(len(rises)):
        start = first + test * stride - window
        before, squares = _sums(values[start - size : start] if moving else reference)
        after, later_squares = _sums(values[start : start + window])
        total, count = before, size
        if pooled:
            total, squares, count = before + after, squares + later_squares, size + window
        variance = max(MARGIN, (squares - total * total / count) / (count - 1))
        error = math.sqrt(variance * count / (size * window))
        rises[test] = (after / window - before / size) / error
    return rises


class MeanRise(WindowStatistic):
    """The rise of the window's mean score, in standard errors of one mean or, `pooled`, of both."""

    def __init__(self, reference: Floats, window: int, moving: bool, pooled: bool) -> None:
        self.reference, self.window = reference.flatten(), window
        self.moving, self.pooled = moving, pooled

    def follow(self, rows: Floats, start: int, ends: range) -> Floats:
        tests = self.window, ends.start, ends.step
        return _rises(rows.ravel(), self.reference, *tests, self.moving, self.pooled)

    def rows_since_change(self) -> int:
        return 0


class KimPark(ConfidenceDetector):
    """Alarms when the model's probabilities move away from certainty, by a z-test of their mean.

    A row's score is the squared distance from its probabilities to its predicted class. All other
    classes count as one, which is the paper's score only for two classes. It cannot see a change
    that leaves the model as sure as before, or makes it surer.

    Examples:
        >>> random = np.random.default_rng(0)
        >>> confidences = np.r_[random.beta(9, 1, 2000), random.beta(3, 2, 500)]
        >>> KimPark().update_many(np.zeros(2500), confidences=confidences)
        [2059]

    References:
        Kim and Park. An efficient concept drift detection method for streaming data under limited
        labeling. IEICE Transactions on Information and Systems, 2017.
    """

    reference_size: Param[int] = reference_param(250, paper=100, published=False)
    window: Param[int] = window_param(250, paper=100, published=False)
    stride: Param[int] = stride_param(20, paper=1)
    reference: Param[str] = choice(
        ("fixed", "previous"), "Compare with the first rows, or with those just before the window."
    )
    threshold: Param[float] = rule_param(
        "the rise in standard errors of the window's mean", 100, 1.0, published=False
    )
    rule_params = ("threshold",)

    def calibrated(self, reference: Floats) -> Comparison:
        moving, share = self.reference == "previous", self.window / self.reference_size
        # A row that leaves the window moves a moving reference too, so tests differ sooner.
        span = self.window * (1 + share) / (1 + (share + share * share) * moving)
        rise = MeanRise(reference, self.window, moving, pooled=True)
        return Comparison(rise, FixedThreshold(z_quantile(self.level(span))))

    def published(self, reference: Floats) -> Comparison:
        rise = MeanRise(reference, self.window, self.reference == "previous", pooled=False)
        return Comparison(rise, FixedThreshold(self.threshold))
