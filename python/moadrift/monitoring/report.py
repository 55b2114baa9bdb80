"""What `monitor` returns."""

from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from moadrift.files import replacing
from moadrift.monitoring.findings import Findings
from moadrift.monitoring.page.answer import answer
from moadrift.monitoring.page.page import page
from moadrift.monitoring.tables import PERFORMANCE
from moadrift.report.tables import write_csv


class Report:
    """The answer in sentences, and the tables behind it. A notebook shows it as a page.

    Attributes:
        summary: The sentences, of which the first is the verdict.
        drifted: The columns that differ from the reference now, by key; None stands for no key.
        alarmed: Whether anything is drifted or fallen now, or raised an alarm in this run.
        alarms: A line for each alarm and column or metric.
        columns: A line for each key, period and column.
        performance: A line for each key, period and metric.
        overall_performance: The same for all keys together.
    """

    def __init__(self, findings: Findings, rows_before: int = 0) -> None:
        self.findings, self.summary, self.drifted = findings, answer(findings), findings.drifted
        self.alarms, self.columns = findings.alarms, findings.columns
        falls = (self.alarms.kind == PERFORMANCE) & self.alarms.end.isna()
        self.alarmed = bool(self.drifted or (falls | (self.alarms.row >= rows_before)).any())
        self.performance = findings.performance
        self.overall_performance = findings.overall_performance

    def save(self, folder: str | PathLike[str]) -> Path:
        """Writes report.html and the three tables as CSV, and gives the page's path."""
        for name in ("alarms", "columns", "performance"):
            write_csv(getattr(self, name), Path(folder, f"{name}.csv"))
        return write_page(self.findings, Path(folder, "report.html"))

    def __repr__(self) -> str:
        return "\n".join(self.summary)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 850px; border: 0"'
        return (
            f'<iframe title="Drift report" {frame} srcdoc="{escape(page(self.findings))}"></iframe>'
        )


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """Gives a table's lines as JSON's types."""
    dates = table.select_dtypes(["datetime", "datetimetz"])
    texts = {name: dates[name].map(pd.Timestamp.isoformat, "ignore") for name in dates}
    table = table.assign(**texts).replace([np.inf, -np.inf], np.nan)
    return table.astype(object).where(table.notna(), None).to_dict("records")


def write_page(findings: Findings, path: Path) -> Path:
    with replacing(path) as draft:
        draft.write_text(page(findings), "utf-8")
    return path
