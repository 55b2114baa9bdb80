"""All that a watch has found so far, as the page and the sentences need it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.schema import Field
from moadrift.monitoring.harm import Standard
from moadrift.monitoring.sample import Sampled
from moadrift.performance.metrics import METRICS


def located(fields: Sequence[Field], name: Hashable) -> tuple[int, Sequence[Any] | None]:
    """Gives a column's place in a coded row, and its categories if it has some."""
    place, (stem, _, index) = 0, str(name).rpartition("[")
    for each in fields:
        if each.name == name:
            return place, each.labels if each.role == "category" else None
        if each.role == "embedding" and stem == str(each.name):
            return place + int(index[:-1]), None
        place += each.size
    raise KeyError(name)


@dataclass(kw_only=True)
class Findings:
    """`detect --plot` gives only the fields that have no default."""

    name: str
    rows: int
    enough: bool
    follows_drifts: bool
    """Whether the detector can say which columns differ now."""
    fields: Sequence[Field]
    keys: Sequence[Hashable]
    """Empty where the rows have none."""
    zone: Any
    alarms: pd.DataFrame
    drifted: dict[Hashable, list[Hashable]]
    sample: Sampled
    reference: Sampled | None
    """A sample of it."""

    every: str | int | None = None
    metrics: Sequence[str] = ()
    standard: Standard | None = None
    positive: Any = None
    new_classes: Sequence[Any] = ()
    calibrated: bool = True
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    performance: pd.DataFrame = field(default_factory=pd.DataFrame)
    overall_columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Of all keys together, like the next."""
    overall_performance: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def period_name(self) -> str:
        return self.every if isinstance(self.every, str) else "period"

    def heading(self, name: str) -> str:
        metric = METRICS[name]
        of_class = metric.over == "positive" and self.positive is not None and name != "roc_auc"
        return metric.heading + (f" for '{self.positive}'" if of_class else "")

    def largest_first(self, drifts: pd.DataFrame, most: int) -> list[pd.DataFrame]:
        """Gives the lines of the alarms that matter most: lasting ones, and then the largest.

        A harmful one counts double. Each begins with another column, as far as there are any.
        """
        size: Any = 0.0
        if not self.columns.empty:
            lines = self.columns[self.columns.drifted]
            lines = lines.assign(size=np.fmax(lines.distance, lines.missing))
            means = lines.groupby(["key", "column"], sort=False, dropna=False)["size"].mean()
            pairs = drifts[["key", "column"]].astype(str)
            means = means.reset_index().astype({"key": str, "column": str})
            size = pairs.merge(means, how="left")["size"].to_numpy()
        weights = {"lasts": drifts.end.isna(), "size": size * (1 + (drifts.effect == "harmful"))}
        ranked = drifts.assign(**weights).sort_values([*weights, "row"], ascending=False)
        ranked = ranked.drop_duplicates("row")
        ranked = ranked.assign(first=~ranked.duplicated(["key", "column"]))
        ranked = ranked.sort_values("first", ascending=False, kind="stable")
        return [drifts[drifts.row == row] for row in ranked.row[:most]]
