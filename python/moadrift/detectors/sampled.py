"""What can be had from a share of the labels with no detection at all."""

from moadrift.core.contract import Block, Setting
from moadrift.core.params import Param
from moadrift.detectors.periodic import Periodic

REFITS_PER_TRAINING_SET = 10
WITHOUT_TRAINING_ROWS = 50


class Sampled(Periodic):
    """Baseline: labels every tenth row, and refits often on the latest labelled ones.

    This is its timer. The loop chooses the rows, and `--budget` changes their share.

    Examples:
        >>> Sampled().update_many([0.0] * 120)
        [49, 99]
    """

    handling = "sample"

    every: Param[int] = Param(
        0, 0, 1e9, "Rows between refits; 0 means a tenth of the training rows, or 50 without any."
    )

    def start(self, setting: Setting) -> None:
        super().start(setting)
        self._period = self.every or WITHOUT_TRAINING_ROWS

    def learn(self, reference: Block) -> None:
        self._period = self.every or max(1, len(reference) // REFITS_PER_TRAINING_SET)
