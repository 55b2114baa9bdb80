"""Baseline2 of Werner et al. (2023)."""

from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector
from moadrift.core.params import Param

WITHOUT_TRAINING_ROWS = 500


class Periodic(Detector):
    """Baseline: refits on a timer, whatever the data does.

    Examples:
        >>> Periodic(every=100).update_many([0.0] * 250)
        [99, 199]
    """

    needs = "nothing"
    warms_up = True

    every: Param[int] = Param(
        0, 0, 1e9, "Rows between refits; 0 means as many as the training rows, or 500 without any."
    )

    def start(self, setting: Setting) -> None:
        self._period = self.every or WITHOUT_TRAINING_ROWS
        self._elapsed = 0

    def learn(self, reference: Block) -> None:
        self._period = self.every or len(reference)

    def scan(self, block: Block) -> Alarm | None:
        remaining = self._period - self._elapsed
        if len(block) < remaining:
            self._elapsed += len(block)
            return None
        self._elapsed = 0
        return Alarm(remaining - 1, float(self._period), float(self._period))
