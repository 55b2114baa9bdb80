"""The one-class drift detector (Gözüaçık and Can, Artificial Intelligence Review 2021)."""

from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import Param
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.space.one_class_svm import OneClassSvm
from moadrift.stats.windows.additive import MeanScore, means
from moadrift.stats.windows.comparison import Comparison, FixedThreshold


class OutlierShift(MeanScore):
    """How far the window's share of outliers is from that of the past rows."""

    def __init__(self, rows: Floats, nu: float) -> None:
        self.svm = OneClassSvm(rows, nu, gamma=1 / rows.shape[1])

    def encode(self, rows: Floats) -> Floats:
        return self.svm.outliers(rows)[:, None].astype(float)


class OutlierShare(OutlierShift):
    """The paper's statistic: the window's share of outliers itself."""

    def distances(self, past: Floats, recent: Floats) -> Floats:
        return means(recent)


class OCDD(AdditiveDetector):
    """Watches the share of rows that a one-class SVM of the reference takes for outliers.

    It cannot see rows moving about inside the reference's outline.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] *= 2
        >>> OCDD().update_many(rows)
        [2099]
    """

    reference_size: Param[int] = reference_param(500, paper=100)
    window: Param[int] = window_param(200, paper=100)
    stride: Param[int] = stride_param(50, paper=1)
    nu: Param[float] = Param(
        0.2,
        0.001,
        0.999,
        "The share of the reference that lies outside.",
        paper=0.1,
        published=False,
    )
    threshold: Param[float] = rule_param("the share of outliers above which it alarms", 1, 0.3)
    rule_params = ("threshold",)

    def start(self, setting: Setting) -> None:
        check_kept(self.reference_size, self.reference_size)
        super().start(setting)

    def fit_statistic(self, rows: Floats) -> OutlierShift:
        return OutlierShift(rows, self.nu)

    def published(self, reference: Floats) -> Comparison:
        share = self.in_sample(reference, lambda rows: OutlierShare(rows, self.nu))
        return Comparison(share, FixedThreshold(self.threshold))
