"""Makes the example for `moadrift monitor`: invented orders, and a model that predicts returns.

In late January, more orders come by app for three weeks, which the model handles well. From
2 March, a fault logs amounts ten times too large. One order in twenty gets its label, a week late.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

random = np.random.default_rng(0)


def orders(count: int, first: str, last: str) -> pd.DataFrame:
    seconds = np.sort(random.integers(*(pd.Timestamp(x).timestamp() for x in (first, last)), count))
    at = pd.to_datetime(seconds, unit="s").floor("min")
    by_app = np.where((at >= "2026-01-19") & (at < "2026-02-09"), 0.6, 0.3)
    table = pd.DataFrame(
        {
            "at": at,
            "amount": random.lognormal(4.55, 0.45, count).round(2),
            "items": 1 + random.poisson(1.5, count),
            "discount": random.choice([0, 10, 20, 30], count, p=[0.5, 0.25, 0.15, 0.1]),
            "channel": np.where(random.random(count) < by_app, "app", "web"),
        }
    )
    odds = inputs(table) @ [2.4, 0.9, -0.05, 0.2] - 13.8
    return table.assign(returned=np.where(random.random(count) < expit(odds), "yes", "no"))


def inputs(table: pd.DataFrame) -> np.ndarray:
    return np.c_[np.log(table.amount), table["items"], table.discount, table.channel == "app"]


training = orders(4000, "2025-11-10", "2025-12-08")
reference = orders(4000, "2025-12-08", "2026-01-05")
production = orders(12_000, "2026-01-05", "2026-03-30")
model = LogisticRegression(max_iter=1000).fit(inputs(training), training.returned)

production.loc[production["at"] >= "2026-03-02 08:55", "amount"] *= 10
labelled = (random.random(len(production)) < 0.05) & (production["at"] < "2026-03-23")
production["returned"] = production.returned.where(labelled)
for name, table in {"reference": reference, "production": production}.items():
    table.insert(5, "score", model.predict_proba(inputs(table))[:, 1])
    table.round({"amount": 2, "score": 3}).to_csv(
        Path(__file__).with_name(f"{name}.csv"), index=False, date_format="%Y-%m-%d %H:%M"
    )
