"""Baseline1 of Werner et al. (2023)."""

from moadrift.core.contract import Alarm, Block
from moadrift.core.detector import Detector


class Never(Detector):
    """Baseline: keeps the first model for ever."""

    needs = "nothing"
    warms_up = True

    def scan(self, block: Block) -> Alarm | None:
        return None
