"""NannyML's and Evidently's side of monitoring.py. Each runs in its own environment.

    python monitoring_peers.py FUNCTION FOLDER PERIOD

The folder holds reference.parquet and production.parquet. The last line printed is the result.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

# Both report their use over the network, unless told not to before they are imported.
os.environ |= {
    "NML_DISABLE_USAGE_LOGGING": "1",
    "NML_DISABLE_USER_ANALYTICS": "1",
    "DO_NOT_TRACK": "1",
    "EVIDENTLY_DISABLE_TELEMETRY": "1",
}

import pandas as pd


def tables(folder: Path) -> list[pd.DataFrame]:
    return [pd.read_parquet(folder / f"{name}.parquet") for name in ("reference", "production")]


def score_columns(table: pd.DataFrame) -> dict[str, str]:
    return {name.removeprefix("p_"): name for name in table if name.startswith("p_")}


def fitted_cbpe(reference: pd.DataFrame, period: int, metric: str) -> tuple[Any, Any]:
    """Gives the estimator, and a function that codes a table as it needs."""
    import nannyml

    scores = score_columns(reference)
    positive, binary = list(scores)[-1], len(scores) == 2

    def coded(table: pd.DataFrame) -> pd.DataFrame:
        names = ("predicted", "actual") if binary else ()
        return table.assign(**{name: (table[name] == positive).astype(int) for name in names})

    estimator = nannyml.CBPE(
        metrics=[metric],
        y_pred_proba=scores[positive] if binary else scores,
        y_pred="predicted",
        y_true="actual",
        problem_type="classification_binary" if binary else "classification_multiclass",
        chunk_size=period,
    )
    return estimator.fit(coded(reference)), coded


def band(result: Any, metric: str) -> list[list[float]]:
    found = result.filter(period="analysis").to_df()[metric]
    names = ("value", "lower_confidence_boundary", "upper_confidence_boundary")
    return [found[name].tolist() for name in names]


def estimate(folder: Path, period: int, metric: str) -> list[list[float]]:
    """CBPE for a classifier and DLE for a regressor, with their defaults."""
    import nannyml

    reference, production = tables(folder)
    if score_columns(reference):
        estimator, coded = fitted_cbpe(reference, period, metric)
        return band(estimator.estimate(coded(production).drop(columns="actual")), metric)
    estimator = nannyml.DLE(
        feature_column_names=[name for name in reference if name not in ("predicted", "actual")],
        y_pred="predicted",
        y_true="actual",
        metrics=[metric],
        chunk_size=period,
    )
    return band(estimator.fit(reference).estimate(production.drop(columns="actual")), metric)


def nannyml_report(folder: Path, period: int) -> None:
    """One distance for each column and period, the estimated accuracy, and their plots."""
    import nannyml

    reference, production = tables(folder)
    columns = [name for name in reference if name != "actual"]
    calculator = nannyml.UnivariateDriftCalculator(columns, chunk_size=period)
    drift = calculator.fit(reference).calculate(production)
    estimator, coded = fitted_cbpe(reference, period, "accuracy")
    performance = estimator.estimate(coded(production).drop(columns="actual"))
    drift.plot().write_html(folder / "nannyml-drift.html")
    performance.plot().write_html(folder / "nannyml-performance.html")


def evidently_report(folder: Path, period: int) -> None:
    """One distance for each column and period. Only the last period's page is written."""
    from evidently import Report
    from evidently.metrics import ValueDrift

    reference, production = (table.drop(columns="actual") for table in tables(folder))
    for first in range(0, len(production), period):
        report = Report([ValueDrift(column=name) for name in reference])
        snapshot = report.run(production[first : first + period], reference)
    snapshot.save_html(str(folder / "evidently.html"))


if __name__ == "__main__":
    function, folder, period, *others = sys.argv[1:]
    print(json.dumps(globals()[function](Path(folder), int(period), *others)))
