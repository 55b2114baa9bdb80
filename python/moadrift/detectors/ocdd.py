"""The one-class drift detector (Gözüaçık and Can, Artificial Intelligence Review 2021)."""

from moadrift import stats
from moadrift.core.contract import Floats, Setting, check_kept
from moadrift.core.params import Param
from moadrift.families.tally_test import TallyTest
from moadrift.families.window_test import Verdicts, rule_param, sizes


class OCDD(TallyTest):
    """The share of rows that a one-class SVM of the reference takes for outliers.

    It cannot see rows moving about inside the reference's outline.
    """

    reference_size, window, stride = sizes((500, 200, 50), paper=(100, 100, 1))
    nu = Param(0.2, 0.001, 0.999, "The share of the reference that lies outside.", paper=0.1)
    threshold = rule_param("the share of outliers above which it alarms", 1, 0.3)

    def is_published(self) -> bool:
        return self.threshold > 0

    def start(self, setting: Setting) -> None:
        check_kept(self.reference_size, self.reference_size)
        super().start(setting)

    def fit_codes(self, rows: Floats) -> int:
        self._svm = stats.space.one_class_svm.OneClassSvm(rows, self.nu, gamma=1 / rows.shape[1])
        return 0

    def encode(self, rows: Floats) -> Floats:
        return self._svm.outliers(rows)[:, None].astype(float)

    def published(self, recent: Floats) -> Verdicts:
        return (
            (share, self.threshold) for share in stats.tallies.tally.means(recent)[:, 0].tolist()
        )
