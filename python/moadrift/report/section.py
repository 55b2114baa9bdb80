"""A heading with text, a table and figures: what the page is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from moadrift.bench.metrics import METRICS, SHARE
from moadrift.report.figures import Figure

SHARES = [metric.heading for metric in METRICS.values() if metric.form == SHARE]


@dataclass
class Section:
    title: str
    text: str = ""
    table: pd.DataFrame | None = None
    """A column `NAME_sd` is shown as the spread of the column `NAME`."""
    figures: Sequence[Figure] = ()

    def headings(self) -> list[str]:
        assert self.table is not None
        return [name for name in self.table if not name.endswith("_sd")]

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
    share = any(word in name for word in SHARES)
    text = _number(value, share) + (
        "" if pd.isna(spread) or not spread else f" ± {_number(spread, share, 2)}"
    )
    return text, float(value)


def _number(value: float, share: bool, digits: int = 4) -> str:
    if share:
        return f"{value:.1%}"
    return f"{value:,.0f}" if abs(value) >= 10**digits else f"{value:.{digits}g}"
