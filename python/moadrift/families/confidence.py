"""The window tests that watch one series: how sure the model is of each row."""

from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Growth
from moadrift.families.window import WindowDetector


class ConfidenceDetector(WindowDetector):
    """Gives a window test each row's confidence as its only feature."""

    needs = "model"
    reads_confidence = True
    reads_features = False
    growth = Growth(time="window", memory="window")

    def start(self, setting: Setting) -> None:
        super().start(setting._replace(nominal=(False,)))

    def learn(self, reference: Block) -> None:
        """A model is too sure of its own training rows, so the next rows are the reference."""
        self.restart()

    def scan(self, block: Block) -> Alarm | None:
        assert block.confidences is not None
        return super().scan(Block(block.confidences[:, None]))
