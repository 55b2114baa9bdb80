"""A heading with text, a table and figures: what the page is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from moadrift.bench.metrics import METRICS, SHARE
from moadrift.report.figures import Figure

BY_HEADING = {metric.heading: metric for metric in METRICS.values()}


@dataclass
class Section:
    title: str
    text: str = ""
    table: pd.DataFrame | None = None
    """A column `NAME_sd` is shown as the spread of the column `NAME`."""
    figures: Sequence[Figure] = ()
    explained: dict[str, str] = field(default_factory=dict)
    """The meanings of the columns that are not metrics."""
    answer: Sequence[str] = ()
    """A study's conclusions, which open the report in place of those from the ranks."""

    def headings(self) -> list[str]:
        assert self.table is not None
        return [name for name in self.table if not name.endswith("_sd")]

    def meanings(self) -> dict[str, str]:
        known = {
            heading: metric.meaning + f" ({metric.better} is better)" * bool(metric.better)
            for heading, metric in BY_HEADING.items()
        } | self.explained
        return {name: known[name] for name in self.headings() if name in known}

    def holds_numbers(self, heading: str) -> bool:
        assert self.table is not None
        return bool(pd.api.types.is_numeric_dtype(self.table[heading]))

    def lines(self) -> list[list[tuple[str, float | None]]]:
        """Each cell's text, and its number for sorting if it has one."""
        assert self.table is not None
        headings = self.headings()
        return [
            [_cell(name, line[name], line.get(f"{name}_sd")) for name in headings]
            for line in self.table.to_dict("records")
        ]


def _cell(name: str, value: Any, spread: Any) -> tuple[str, float | None]:
    if isinstance(value, str):
        return value, None
    if pd.isna(value):
        return "–", None
    metric = BY_HEADING.get(name.removeprefix("published "))
    form = metric.form if metric else "{:,.0f}" if abs(value) >= 1000 else "{:.3g}"
    if form == "{:.0f}" and value % 1:  # a mean of counts
        form = "{:.1f}"
    text = form.format(value)
    if pd.notna(spread) and (deviation := form.format(spread)).strip("0.%"):
        text = (
            f"{text.removesuffix('%')} ± {deviation}" if form == SHARE else f"{text} ± {deviation}"
        )
    return text, float(value)
