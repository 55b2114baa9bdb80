"""Baseline1 of Werner et al. (2023)."""

from moadrift.core.contract import Alarm, Block
from moadrift.core.detector import Detector


class Never(Detector):
    """Baseline: keeps the first model for ever.

    Examples:
        >>> Never().update_many([0.0] * 1000 + [9.0] * 1000)
        []
    """

    needs = "nothing"
    warms_up = True

    def scan(self, block: Block) -> Alarm | None:
        return None
