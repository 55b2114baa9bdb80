"""Our own detector, made to tell the budget handling when labels are worth asking for."""

import math

from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, interval_param
from moadrift.stats.features.zones import NOMINAL_ZONES, NUMERIC_ZONES, Zones
from moadrift.stats.order import strongest_first


class Frugal(Detector):
    """Spends a small budget of labels when the features move, and saves it when they do not.

    It tests whether a batch has more of any feature's values below, between or above the quartiles,
    in a category or missing, than the batches since the last alarm had. Autocorrelation sets it
    off on purpose: there a fresh label tells most. It cannot see a change in how features relate.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(1500, 3))
        >>> rows[1000:, 2] += 2
        >>> [(alarm.row, alarm.features) for alarm in Frugal().detect(rows)]
        [(1049, (2,))]
    """

    needs = "features"
    handling = "budget"
    warms_up = True
    growth = Growth(time="features", memory="features batch")

    batch: Param[int] = Param(50, 20, 1e6, "Rows between tests.")
    false_alarm_interval: Param[int] = interval_param()

    def start(self, setting: Setting) -> None:
        check_kept(self.batch, setting.width)
        self._batcher = Batcher(self.batch)
        self._zones: Zones | None = None
        self._statistic = math.nan
        self._is_nominal = setting.nominal
        tests = sum(NOMINAL_ZONES if nominal else NUMERIC_ZONES for nominal in setting.nominal)
        self._threshold = _critical(self.batch / self.false_alarm_interval / tests)

    def learn(self, reference: Block) -> None:
        """Scans the training rows, since a change among them starts a new reference."""
        while alarm := self.scan(reference):
            reference = reference[alarm.row + 1 :]

    def scan(self, block: Block) -> Alarm | None:
        return self._batcher.scan(block, self._test)

    def rows_to_next_test(self) -> int:
        return self._batcher.missing

    def closeness(self) -> float:
        """G grows as the square of a shift. Above the threshold, the alarm is out already."""
        return (
            math.sqrt(self._statistic / self._threshold)
            if 0 <= self._statistic < self._threshold
            else math.nan
        )

    def current_statistic(self) -> float:
        return self._statistic

    def _test(self, batch: Block) -> Alarm | None:
        if self._zones is None:
            self._zones = Zones(batch.rows, self._is_nominal)
            return None
        scores = self._zones.test(batch.rows)
        self._statistic = float(scores.max())
        if self._statistic <= self._threshold:
            return None
        self._zones = Zones(batch.rows, self._is_nominal)
        moved = strongest_first(scores, scores > self._threshold)
        return Alarm(0, self._statistic, self._threshold, tuple(moved.tolist()))


def _critical(level: float) -> float:
    """Inverts the one-sided p-value of G, which is about exp(-g/2) / √(2π(g+2))."""
    g = 0.0
    for _ in range(5):
        g = max(0, -2 * math.log(level * math.sqrt(2 * math.pi * (g + 2))))
    return g
