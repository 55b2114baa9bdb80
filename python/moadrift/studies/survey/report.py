"""The survey's sections of its report, from which docs/choosing.md is written too."""

import pandas as pd

from moadrift.core.config import DEFAULT_DETECTOR
from moadrift.report.section import Section
from moadrift.studies.survey import answer
from moadrift.studies.survey.plan import CHANGES, COST, GENERATED, ROWS, TOLERANCE
from moadrift.studies.survey.tables import IN_FEATURES, Tables, tables

LOSSES = f"Where {DEFAULT_DETECTOR} loses"
SEEN, FALSE_ALARMS, ON_REAL, COSTS = (
    "What each one sees", "False alarms", "On real streams", "What each one costs"
)  # fmt: skip
COST_HEADINGS = {"dd_us_per_row": "µs/row", "rro": "RRO", "m_peak_mb": "peak MB"}


def sections(cells: pd.DataFrame) -> list[Section]:
    results = tables(cells)
    said, lost = (
        [sentence.replace("`", "") for sentence in part(results)]
        for part in (answer.recommendation, answer.losses)
    )
    found = [Section(LOSSES, " ".join(lost) or "No loss was measured in this run.", answer=said)]
    texts = {
        SEEN: f"The changes found within {TOLERANCE:,} rows, over all seeds, and their mean delay"
        " in rows. False alarms are in 100,000 independent rows: a method with many finds changes"
        " by chance.",
        FALSE_ALARMS: "In 100,000 rows of signals that never change.",
        ON_REAL: f"Accuracy in percent on the first {ROWS:,} rows, and in brackets the percentage"
        " of the labels that were requested.",
        COSTS: f"On {ROWS:,} stable rows of {GENERATED[COST].features} features, each run in a"
        " process of its own. Peak memory is that whole process's.",
    }
    for title, table in shown(results).items():
        found.append(Section(title, texts[title], table.rename_axis("method").reset_index()))
    return found


def shown(results: Tables) -> dict[str, pd.DataFrame]:
    """Gives the tables that have any line, by their titles, the best method first."""
    quietest = results.false_alarms.sum(axis=1).sort_values(kind="stable").index
    found = {
        SEEN: _seen(results),
        FALSE_ALARMS: results.false_alarms.loc[quietest].round(1),
        ON_REAL: _on_real(results),
        COSTS: _costs(results),
    }
    return {title: table for title, table in found.items() if not table.empty}


def _seen(results: Tables) -> pd.DataFrame:
    def cell(method: str, stream: str) -> str | None:
        found, changes = results.found.loc[method, stream], results.changes.loc[method, stream]
        if pd.isna(found):
            return None
        return (
            f"{found:.0f}/{changes:.0f}"
            + f" in {results.delay.loc[method, stream]:,.0f}" * bool(found)
        )

    order = pd.DataFrame({
        "noisy": results.elsewhere > answer.QUIET,
        "missed": -(results.found / results.changes).filter(IN_FEATURES).mean(axis=1),
        "delay": results.delay.filter(IN_FEATURES).mean(axis=1),
    }).loc[results.found.index]  # fmt: skip
    methods = order.sort_values(list(order.columns)).index
    streams = [name for name in CHANGES if name in results.found]
    table = pd.DataFrame([[cell(x, name) for name in streams] for x in methods], methods, streams)
    return table.assign(**{"false alarms": results.elsewhere.reindex(methods).round(1)})


def _on_real(results: Tables) -> pd.DataFrame:
    accuracy, labels = (
        100 * each.assign(mean=each.mean(axis=1, skipna=False))
        for each in (results.accuracy, results.labels)
    )
    texts = accuracy.map("{:.0f}".format) + labels.map(" ({:.0f})".format)
    return texts.where(accuracy.notna()).loc[accuracy["mean"].sort_values(ascending=False).index]


def _costs(results: Tables) -> pd.DataFrame:
    table = results.cost.astype(float)
    table.columns = [f"{lang.title()} {COST_HEADINGS[metric]}" for metric, lang in table.columns]
    return table.sort_values(list(table.columns[:1]))
