"""What to generate, and the ARFF file that records it."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TextIO

import numpy as np

import arff as liac_arff
from moadrift.core.contract import Floats
from moadrift.errors import InputError, listed
from moadrift.files import replacing
from moadrift.streams.arff import TRUTH_PREFIX
from moadrift.streams.generate.moa_concepts import GENERATORS, MoaConcepts
from moadrift.streams.generate.shifts import SHIFTS, Shift
from moadrift.streams.generate.signals import SIGNALS, Signal

KINDS = (*SHIFTS, *GENERATORS)


@dataclass
class Recipe:
    kind: str
    rows: int
    changes: list[int]
    """The first row of each change, counted from 0."""
    width: int = 0
    """The rows that a change takes; 0 is abrupt."""
    recurring: bool = False
    """Two concepts take turns, instead of a new one at each change."""
    features: int = 10
    moved: int = 5
    size: float = 1.0
    seed: int = 0
    signal: str = "independent"
    """How each row depends on those before it."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"unknown kind '{self.kind}'; expected one of {listed(KINDS)}")
        if self.signal not in SIGNALS:
            raise InputError(f"unknown signal '{self.signal}'; expected one of {listed(SIGNALS)}")
        if self.signal != "independent" and self.kind in ("category", *GENERATORS):
            raise InputError(
                f"signal cannot apply to {self.kind}; expected mean, spread or correlation"
            )
        edges = self._edges()
        inside = all(0 < at < self.rows for at in self.changes)
        if not inside or edges != sorted(edges) or len(set(self.changes)) < len(self.changes):
            raise InputError(
                f"expected rising change points, at least {self.width} rows apart and ending within"
                f" the {self.rows} rows, got {listed(self.changes)}"
            )
        least = 2 if self.kind == "correlation" else 1
        if self.kind in SHIFTS and not least <= self.moved <= self.features:
            raise InputError(f"moved must be from {least} to {self.features}, got {self.moved}")
        if not 0 < self.size <= 1000:
            raise InputError(f"size must be above 0 and at most 1000, got {self.size}")

    def command(self) -> str:
        words = f"moadrift generate {self.kind} --rows {self.rows}"
        words += f" --changes {','.join(map(str, self.changes)) or 'none'} --width {self.width}"
        if self.kind in SHIFTS:
            words += f" --features {self.features} --moved {self.moved} --size {self.size}"
        words += f" --signal {self.signal}" * (self.signal != "independent")
        return f"{words}{' --recurring' * self.recurring} --seed {self.seed}"

    def truth(self) -> dict[str, Any]:
        visible = self.kind in SHIFTS or GENERATORS[self.kind].visible_to_features
        truth = {"change_points": self.changes, "width": self.width, "visible_to_features": visible}
        if self.kind in SHIFTS:
            truth["moved_features"] = [f"f{i}" for i in range(self.moved)]
        return truth

    def summary(self) -> str:
        if not self.changes:
            return "The stream is stable."
        if not self.truth()["visible_to_features"]:
            seen = "Only the labels change, so features alone cannot reveal the drift."
        elif self.kind == "correlation":
            seen = "Features alone can reveal the drift, but no single feature can."
        else:
            seen = "Features alone can reveal the drift."
        return f"Changes start at rows {listed(self.changes)}. {seen}"

    def save(self, path: Path) -> None:
        opened = gzip.open if path.suffix == ".gz" else open
        with replacing(path) as draft, opened(draft, "wt", encoding="utf-8", newline="\n") as file:
            self.write(file)

    def write(self, file: TextIO) -> None:
        random = np.random.default_rng(self.seed)
        signal = Signal(self.signal, self.features, random)
        concepts = (
            Shift(self.kind, self.features, self.moved, self.size, random, signal)
            if self.kind in SHIFTS
            else MoaConcepts(GENERATORS[self.kind], random)
        )
        blocks = (block for span in self._spans() for block in concepts.span(*span))
        comment = f"{self.command()}\n{self.summary()}\n{TRUTH_PREFIX}{json.dumps(self.truth())}"
        write_arff(file, self.kind, comment, concepts.attributes(), blocks)

    def _edges(self) -> list[int]:
        return [0, *(edge for at in self.changes for edge in (at, at + self.width)), self.rows]

    def _spans(self) -> Iterator[tuple[int, int, int]]:
        """The old concept, the new one and the rows, for each stable stretch and each change."""
        for number, (start, end) in enumerate(pairwise(self._edges())):
            old, new = number // 2, (number + 1) // 2
            if end > start:
                yield (old % 2, new % 2, end - start) if self.recurring else (old, new, end - start)


def write_arff(
    file: TextIO, name: str, comment: str, attributes: list[Any], blocks: Iterable[Floats]
) -> None:
    """A nominal attribute's type is the list of its labels, and its values are their indices."""
    nominal = [(i, labels) for i, (_, labels) in enumerate(attributes) if isinstance(labels, list)]

    def rows() -> Iterator[list[Any]]:
        for block in blocks:
            for row in block.tolist():
                for position, labels in nominal:
                    row[position] = labels[int(row[position])]
                yield row

    file.write(
        liac_arff.dumps({"description": comment, "relation": name, "attributes": attributes})
    )
    file.writelines(f"{line}\n" for line in liac_arff.Data().encode_data(rows(), attributes))
