"""Our own detector, made to tell the budget handling when labels are worth asking for."""

import math

from moadrift import stats
from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, interval_param


class Frugal(Detector):
    """Spends a small budget of labels when the features move, and saves it when they do not.

    It tests whether a batch has more of any feature's values below, between or above the quartiles
    than the batches since the last alarm had. Rows that come in runs set it off on purpose: there
    a fresh label tells most. It cannot see a change in how features relate.
    """

    needs = "features"
    handling = "budget"
    warms_up = True
    growth = Growth(time="features", memory="features batch")

    batch = Param(50, 20, 1e6, "Rows between tests.")
    false_alarm_interval = interval_param()

    def start(self, setting: Setting) -> None:
        check_kept(self.batch, setting.width)
        self._batcher = Batcher(self.batch)
        self._zones: stats.features.zones.Zones | None = None
        self._statistic = math.nan
        tests = stats.features.zones.PER_FEATURE * setting.width
        self._threshold = _critical(self.batch / self.false_alarm_interval / tests)

    def learn(self, reference: Block) -> None:
        """The training rows may hold changes of their own, after which the reference is new."""
        while alarm := self.scan(reference):
            reference = reference[alarm.row + 1 :]

    def scan(self, block: Block) -> Alarm | None:
        return self._batcher.scan(block, self._test)

    def current_statistic(self) -> float:
        return self._statistic

    def _test(self, batch: Block) -> Alarm | None:
        if self._zones is None:
            self._zones = stats.features.zones.Zones(batch.rows)
            return None
        scores = self._zones.test(batch.rows)
        self._statistic = float(scores.max())
        if self._statistic <= self._threshold:
            return None
        self._zones = stats.features.zones.Zones(batch.rows)
        moved = stats.order.strongest_first(scores, scores > self._threshold)
        return Alarm(0, self._statistic, self._threshold, tuple(moved.tolist()))


def _critical(level: float) -> float:
    """G's root is normal, so it gains more than g with a chance of about exp(-g/2) / √(2π(g+2))."""
    g = 0.0
    for _ in range(5):
        g = max(0, -2 * math.log(level * math.sqrt(2 * math.pi * (g + 2))))
    return g
