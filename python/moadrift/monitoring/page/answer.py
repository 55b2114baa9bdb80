"""Says in sentences what changed, since when, by how much, and the effect on the model."""

from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.alarm_text import changes_text
from moadrift.core.contract import Change
from moadrift.errors import listed
from moadrift.monitoring.findings import Findings
from moadrift.monitoring.harm import COVERED, gravest
from moadrift.monitoring.periods import DAYS
from moadrift.monitoring.tables import PERFORMANCE
from moadrift.performance.metrics import METRICS

MOST_TOLD, MOST_NAMED = 3, 3
BLIND = (
    "These estimates rest on the model's outputs alone, since no labels have come. They cannot see"
    " a change in how the inputs relate to the truth, which is what usually causes a large loss."
    " Labels for 1% to 2% of the rows would show it."
)
VERDICTS = {
    "harmful": ". The model was worse for a time, but is not shown to be now",
    "harmless": ", but the model is within its tolerance",
    "unverified": ". The model seems unharmed, but no labels confirm that",
    "unclear": ", and the effect on the model is not yet clear",
}
ASIDES: dict[str | None, str] = {
    "harmful": ". The model got worse in that time",
    "harmless": ". That did no harm",
}


def state(found: Findings) -> str:
    """Gives the answer in a word, for its colour."""
    if len(_open(found.alarms, performance=True)):
        return "harmed"
    return "drifted" if found.drifted else "steady" if found.enough else "unknown"


def answer(found: Findings) -> list[str]:
    """The first sentence is the verdict."""
    said = [_verdict(found), *_changes(found)]
    if found.metrics:
        said += _performance(found)
    return said


def when(time: Any, row: Any) -> str:
    if pd.isna(time):
        return f"row {int(row):,}"
    return f"{time:%Y-%m-%d %H:%M}".removesuffix(" 00:00")


def sentence(lines: pd.DataFrame) -> str:
    """Words the lines of one alarm."""
    first, last = lines.iloc[0], lines.iloc[lines.end.fillna(0).argmax()]
    text = _changes_in(lines[:MOST_NAMED])
    if len(lines) > MOST_NAMED:
        text += f"; and {counted(len(lines) - MOST_NAMED, 'more column')}"
    text += "" if pd.isna(first.key) else f", for '{first.key}'"
    if pd.isna(first.start):
        return text
    start = when(first.start_time, first.start)
    if lines.end.isna().any():
        return f"Since {start}, {text}"
    return f"From {start} to {when(last.end_time, last.end)}, {text}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _changes_in(lines: pd.DataFrame) -> str:
    first = lines.iloc[0]
    if first.kind == PERFORMANCE:
        before, after = (_value(first.column, x) for x in (first.before, first.after))
        return f"{METRICS[first.column].heading} {before} → {after}"
    if lines[["before", "after"]].isna().any(axis=None):
        return "a change" if pd.isna(first.column) else f"{listed(lines.column)} moved"
    return changes_text([_change(line) for line in lines.itertuples()])


def _change(line: Any) -> Change:
    category = None if pd.isna(line.category) else line.category
    values = np.array([line.before, line.after])
    if 0 < np.ptp(values) < np.inf:  # digits far below the change say nothing
        values = values.round(2 - int(np.floor(np.log10(np.ptp(values))))) + 0.0
    return Change(0, line.kind, values[0], values[1], category, line.column)


def _value(metric: str, value: float) -> str:
    if not METRICS[metric].is_error:
        return f"{value:.1%}"
    return f"{value:,.0f}" if value >= 999 else f"{value:.3g}"


def _open(alarms: pd.DataFrame, performance: bool) -> pd.DataFrame:
    return alarms[alarms.end.isna() & ((alarms.kind == PERFORMANCE) == performance)]


def _verdict(found: Findings) -> str:
    falls, drifts = (_open(found.alarms, each) for each in (True, False))
    base = "the reference" if found.reference else "its first rows"
    whose = "" if falls.key.isna().any() else f" for {counted(falls.key.nunique(), 'key')}"
    if not found.drifted:
        if len(falls):
            return f"The model is worse{whose}, although no column differs from the reference now."
        if not found.enough:
            return "There are too few rows to tell whether the data has drifted."
        if not found.follows_drifts:
            return (
                f"{counted(found.alarms.row.nunique(), 'alarm')} in {counted(found.rows, 'row')}."
            )
        return f"The data does not differ from {base} now."
    columns = {name for names in found.drifted.values() for name in names}
    text = f"The data has drifted in {len(columns):,} of {counted(len(found.fields), 'column')}"
    if found.keys:
        text += f", for {len(found.drifted):,} of {counted(len(found.keys), 'key')}"
    if len(falls):
        return f"{text}, and the model is worse{whose}."
    if not found.metrics:
        return f"{text}."
    return f"{text}{VERDICTS[gravest([*drifts.effect.dropna()]) or 'unclear']}."


def _changes(found: Findings) -> list[str]:
    """Tells the largest of the drifts that last, and then of those that ended."""
    drifts = found.alarms[found.alarms.kind != PERFORMANCE]
    alarms = found.largest_first(drifts, MOST_TOLD)
    said = [f"{sentence(x)}{ASIDES.get(gravest([*x.effect.dropna()]), '')}." for x in alarms]
    named = {name for lines in alarms for name in lines.column[:MOST_NAMED]}
    now = dict.fromkeys(name for own in found.drifted.values() for name in own if name not in named)
    if now:
        said.append(f"{'Also drifted' if alarms else 'Drifted'} now: {listed(now, 5)}.")
    if others := drifts.row.nunique() - len(alarms):
        said.append(f"There {'was' if others == 1 else 'were'} {counted(others, 'more alarm')}.")
    return said


def _performance(found: Findings) -> list[str]:
    whole, alarms = found.overall_performance, found.alarms
    falls = alarms[alarms.kind == PERFORMANCE]
    said = []
    for name in found.metrics:
        lines, heading = whole[whole.metric == name].dropna(subset="estimate"), found.heading(name)
        if lines.empty:
            said.append(f"The {heading} is undefined in every period.")
            continue
        last = lines.iloc[-1]
        estimate, low, high = (_value(name, x) for x in (last.estimate, last.low, last.high))
        value = estimate if low == high else f"about {estimate} ({low} to {high})"
        text = f"In the latest {found.period_name}, the {heading} is {value}"
        text += (
            "."
            if pd.isna(last.reference)
            else f", against {_value(name, last.reference)} in the reference."
        )
        own = falls[(falls.column == name) & falls.key.isna()]
        if last.worse:
            fall = own.iloc[-1]
            start = (
                fall.start_time.tz_localize(None).normalize()
                if found.every in DAYS
                else fall.start_time
            )
            since = when(start, fall.start)
            if (last.estimate > last.reference) == METRICS[name].is_error:
                text += f" It has been worse since {since}."
            else:
                text += f" It was worse from {since}, and is not yet shown to have recovered."
        elif len(own):
            times = counted(lines.worse.sum(), found.period_name)
            text += f" It was beyond the tolerance in {times} before."
        said.append(text)
    if len(keys := _open(falls, performance=True).key.dropna().unique()):
        said.append(f"The model is worse now for {counted(len(keys), 'key')}: {listed(keys, 5)}.")
    return said + _labels(found, whole[whole.metric == found.metrics[0]])


def _labels(found: Findings, lines: pd.DataFrame) -> list[str]:
    said = (
        []
        if found.calibrated
        else ["The reference has no labels, so scores are believed as they are."]
    )
    if found.new_classes:
        new = listed(map(repr, found.new_classes), 5)
        said.append(f"Production has classes that the reference lacks: {new}.")
    if not lines.rows.any():
        return [*said, "No row has a prediction."]
    if not (labels := lines.labelled.sum()):
        return [*said, BLIND]
    text = f"This rests on {counted(labels, 'label')}, {labels / lines.rows.sum():.1%} of the rows."
    filled = lines[lines.rows > 0]
    if waiting := int((filled.labelled[::-1].cumsum() == 0).sum()):
        latest = counted(waiting, found.period_name).removeprefix("1 ")
        text += f" None have come for the latest {latest}."
    covered = (lines.covered * lines.rows).sum() / lines.rows.sum()
    if covered < COVERED:
        text += (
            f" They were chosen by the model's outputs, and say nothing of {1 - covered:.0%} of the"
            " rows. Labels for a few random rows would narrow the interval."
        )
    return [*said, text]
