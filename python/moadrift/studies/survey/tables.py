"""The survey's finished cells, gathered into a line for each method."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from moadrift.studies.survey.plan import CHANGES, COST, REAL, STATIONARY

IN_FEATURES = [name for name, recipe in CHANGES.items() if recipe.truth()["visible_to_features"]]
INDEPENDENT = [name for name, x in (CHANGES | STATIONARY).items() if x.signal == "independent"]


class Tables(NamedTuple):
    """Each is indexed by method, and has a column for each stream, unless it says otherwise."""

    changes: pd.DataFrame
    """The true changes, over all seeds."""
    found: pd.DataFrame
    delay: pd.DataFrame
    """The mean over the changes that were found."""
    false_alarms: pd.DataFrame
    """In 100,000 rows of each stationary signal."""
    elsewhere: pd.Series
    """False alarms in 100,000 rows, over all streams of independent rows, or on the stationary one
    if that is more: alarms that keep step with the changes would hide in their tolerance."""
    accuracy: pd.DataFrame
    """On the real streams."""
    labels: pd.DataFrame
    cost: pd.DataFrame
    """Its columns are a metric and a language."""


def tables(cells: pd.DataFrame) -> Tables:
    known = cells[cells.stream.isin(CHANGES)]
    known = known.assign(changes=known.change_points.map(len))
    known = known.assign(found=(known.recall * known.changes).round())
    known = known.assign(waited=known.found * known.delay.fillna(0))
    found = _by_stream(known, "found", "sum", CHANGES)
    independent = cells[cells.stream.isin(INDEPENDENT)]
    rates = [
        each.groupby("method").false_alarms_per_100k.mean()
        for each in (independent, independent[independent.stream.isin(STATIONARY)])
    ]
    return Tables(
        changes=_by_stream(known, "changes", "sum", CHANGES),
        found=found,
        delay=_by_stream(known, "waited", "sum", CHANGES) / found.replace(0, np.nan),
        false_alarms=_by_stream(cells, "false_alarms_per_100k", "mean", STATIONARY),
        elsewhere=pd.concat(rates, axis=1).max(axis=1),
        accuracy=_by_stream(cells, "accuracy", "mean", REAL),
        labels=_by_stream(cells, "req_labels", "mean", REAL),
        cost=cells[cells.stream == COST].pivot(
            index="method", columns="lang", values=["dd_us_per_row", "rro", "m_peak_mb"]
        ),
    )


def _by_stream(cells: pd.DataFrame, field: str, how: str, streams: Iterable[str]) -> pd.DataFrame:
    table = cells.groupby(["method", "stream"])[field].agg(how).unstack()
    return table[[name for name in streams if name in table]].dropna(how="all").astype(float)
