"""MOA's generators as a series of concepts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from moadrift.core.contract import Floats


class Generator(NamedTuple):
    options: str
    concepts: tuple[int, ...]
    """The values that take the place of {} in turn."""
    visible_to_features: bool


GENERATORS = {
    "sea": Generator("SEAGenerator -f {}", (1, 3, 4, 2), False),
    "agrawal": Generator("AgrawalGenerator -f {}", (1, 3, 5, 7, 2, 4, 6), False),
    "random-tree": Generator("RandomTreeGenerator -r {}", tuple(range(1, 101)), False),
    "stagger": Generator("STAGGERGenerator -f {}", (1, 2, 3), False),
    "sine": Generator("SineGenerator -f {}", (1, 2, 3, 4), False),
    "led": Generator("LEDGeneratorDrift -d {}", (0, 3, 7), True),
    "rbf": Generator("RandomRBFGenerator -r {}", tuple(range(1, 101)), True),
}


@dataclass
class MoaConcepts:
    generator: Generator
    random: np.random.Generator

    def attributes(self) -> list[tuple[str, str | list[str]]]:
        from moadrift.bridge.readers import read_moa_stream

        attributes, _ = read_moa_stream(self._concept(0))
        return [(each.name, each.labels or "NUMERIC") for each in attributes]

    def span(self, old: int, new: int, rows: int) -> Iterator[Floats]:
        """Mixing happens only inside the span, so the recorded span is exact."""
        from moadrift.bridge.readers import read_moa_stream

        options = self._concept(old)
        if new != old:
            # Half the span as the width takes the new concept's share from 2% to 98%.
            options = (
                f"ConceptDriftStream -s ({options}) -d ({self._concept(new)})"
                f" -p {rows // 2 + 1} -w {max(1, rows // 2)} -r {self._seed()}"
            )
        for batch in read_moa_stream(options)[1]:
            yield batch.columns.T[:rows]
            rows -= batch.columns.shape[1]
            if rows <= 0:
                return

    def _concept(self, number: int) -> str:
        """With one seed for all, a new concept would replay the old one's rows."""
        value = self.generator.concepts[number % len(self.generator.concepts)]
        return f"generators.{self.generator.options.format(value)} -i {self._seed()}"

    def _seed(self) -> int:
        return int(self.random.integers(2**31 - 1))
