"""The control for a detector's timing: as many alarms, at rows chosen by chance."""

import math

from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector
from moadrift.core.params import Param
from moadrift.stats import rng


class Random(Detector):
    """Baseline: alarms by chance, whatever the data does.

    Examples:
        >>> 900 < len(Random(every=100).update_many([0.0] * 100_000)) < 1100
        True
    """

    needs = "nothing"
    warms_up = True

    every: Param[int] = Param(
        500,
        2,
        1e9,
        "The mean number of rows between alarms: each row alarms with probability 1 / every.",
    )

    def start(self, setting: Setting) -> None:
        self._rng = rng.seeded(setting.seed)
        self._draw_quiet_rows()

    def scan(self, block: Block) -> Alarm | None:
        if len(block) <= self._quiet:
            self._quiet -= len(block)
            return None
        alarm = Alarm(self._quiet, float(self.every), float(self.every))
        self._draw_quiet_rows()
        return alarm

    def _draw_quiet_rows(self) -> None:
        self._quiet: int = int(rng.exponential(self._rng) / -math.log1p(-1 / self.every))
