"""The base class of methods that bring their own model and handling. See `Pipeline.java`."""

from typing import Literal, Protocol

from moadrift.core.contract import Alarm, Block, Floats, Ints
from moadrift.core.detector import Detector

Role = Literal["predict", "detect", "handle"]


class EventSink(Protocol):
    """Where a pipeline leaves its messages. Rows count from the stream's first."""

    def alarm(self, alarm: Alarm) -> None: ...
    def request(self, rows: Ints) -> None: ...
    def refitted(self) -> None: ...
    def switch_to(self, role: Role) -> None:
        """Says what the time from now on is spent on."""


class Pipeline(Detector):
    own_model = True

    def train(self, training: Block) -> None:
        """Fits on the stream's first rows, some of whose labels may be missing."""
        raise NotImplementedError

    def advance(self, rows: Floats, events: EventSink) -> Floats:
        """Predicts and watches the first rows, and stops where it needs labels to go on."""
        raise NotImplementedError

    def receive(self, rows: Ints, labels: Floats, events: EventSink) -> None:
        """Takes the answer to a request."""

    def peek(self, rows: Floats) -> Floats:
        """What the current model says of the rows, leaving the pipeline as it was."""
        raise NotImplementedError

    def reach(self) -> int:
        """How far behind the rows being predicted a request can reach."""
        return 0
