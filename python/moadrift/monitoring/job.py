"""`monitor`: reads the reference and production, for the function and the command alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from moadrift.core.config import ReadOptions
from moadrift.core.schema import ColumnName, Columns, Role
from moadrift.monitoring import periods
from moadrift.monitoring.model_log import ModelLog, Score
from moadrift.monitoring.monitor import Monitor
from moadrift.monitoring.report import Report
from moadrift.monitoring.watch import Watch
from moadrift.streams.reading import Reader, _joined


def monitor(
    production: Any,
    *,
    reference: Any,
    time: ColumnName | None = None,
    every: str | int | None = None,
    by: ColumnName | None = None,
    prediction: ColumnName | None = None,
    score: Score = None,
    target: ColumnName | None = "auto",
    metric: str | Sequence[str] = (),
    positive: Any = None,
    tolerance: float | None = None,
    roles: Mapping[ColumnName, Role] | None = None,
    **reading: Any,
) -> Report:
    """Tells whether production differs from the reference, since when, and whether that hurts.

    Examples:
        >>> import numpy as np, pandas as pd
        >>> rows = pd.DataFrame({"amount": np.random.default_rng(0).normal(100, 10, 6000)})
        >>> rows.loc[5000:, "amount"] *= 10
        >>> report = monitor(rows[3000:], reference=rows[:3000], every=1000)
        >>> report.alarms[["start", "column", "kind"]].to_numpy().tolist()
        [[2000, 'amount', 'level']]
        >>> report.columns.drifted.tolist()
        [False, False, True]
    """
    metrics = [metric] if isinstance(metric, str) else list(metric or ())
    options = ReadOptions(class_column=target or "none", **reading)
    known = Reader(reference, options)
    table = Columns(
        known.table.column_names, [_joined(x) for x in zip(*(b.cells for b in known.batches()))]
    )
    schema = known.schema()
    log = None
    if prediction is not None or score is not None:
        log = ModelLog(
            table, prediction, score, None if target == "auto" else target, metrics, positive
        )
        given = dict.fromkeys(log.columns, "number")
        if not log.regresses and log.prediction is not None:
            given[log.prediction] = "category"
        schema.choices = schema.choices._replace(roles={**schema.choices.roles, **given})
    watching = Monitor(Watch(schema, table, time, by), table, periods.checked(every), log)
    reader = Reader(production, options)
    for batch in reader.batches():
        watching.push(batch, watching.watch.prepare(batch))
    return Report(watching.findings(reader.name, tolerance))
