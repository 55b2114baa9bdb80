"""An exponentially weighted mean, watched for straying from where it began."""

from moadrift.core.contract import Floats
from moadrift.stats.compiling import kernel


class FadingMean:
    def __init__(self, usual: float, weight: float, limit: float) -> None:
        self.usual, self.mean, self.weight, self.limit = usual, usual, weight, limit

    def add(self, values: Floats) -> int:
        """Adds values until the distance passes the limit; returns that one's index, or -1."""
        index, self.mean = _add(values, self.mean, self.usual, self.weight, self.limit)
        return index

    @property
    def distance(self) -> float:
        return abs(self.mean - self.usual)


@kernel("Tuple((i8, f8))(f8[::1], f8, f8, f8, f8)")
def _add(
    values: Floats, mean: float, usual: float, weight: float, limit: float
) -> tuple[int, float]:
    for index, value in enumerate(values):
        mean += weight * (value - mean)
        if abs(mean - usual) > limit:
            return index, mean
    return -1, mean
