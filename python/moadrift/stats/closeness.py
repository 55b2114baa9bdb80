"""How near a test is to an alarm, which decides when a detector warns.

Distances, and the largest of many tests, are far above 0 on stable rows too. So nearness is
counted from a statistic's usual level.
"""

import math

from moadrift.core.contract import Floats

# A single test is usually one deviation out, of the three that alarm.
SINGLE = 1 / 3
# Tests between false alarms, roughly, at the default interval.
TESTS_APART = 500


def closeness(ratio: float, usual: float) -> float:
    """Lowers the ratio of a statistic to its threshold, so that a `usual` one is a single test's.

    A detector then warns halfway between its usual level and its threshold.

    >>> round(closeness(0.9, usual=0.8), 2), round(closeness(0.9, usual=0.1), 2)
    (0.67, 0.9)
    """
    return 1 - (1 - ratio) * (1 - SINGLE) / (1 - max(SINGLE, usual)) if usual < 1 else math.nan


def usual_ratio(tests: int) -> float:
    """Gives the median ratio of the largest of some tests, whose tails fall as exp(-x²)."""
    return math.sqrt(math.log(tests / math.log(2)) / math.log(tests * TESTS_APART))


class Closeness:
    """Takes the mean ratio of the tests so far for the usual one."""

    def __init__(self) -> None:
        self.latest, self._total, self._count = math.nan, 0.0, 0

    def add(self, ratio: float) -> None:
        self._total, self._count = self._total + ratio, self._count + 1
        self.latest = closeness(ratio, self._total / self._count)

    def add_earlier(self, ratios: Floats) -> None:
        """Takes tests of which none is the latest."""
        self._total, self._count = self._total + float(ratios.sum()), self._count + len(ratios)
