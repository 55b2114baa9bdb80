"""The survey's conclusions in sentences: what to use, and where the default loses.

A method's spec stands between backticks.
"""

from collections.abc import Iterable, Iterator

import pandas as pd

from moadrift.core.config import DEFAULT_DETECTOR
from moadrift.errors import listed
from moadrift.report.answer import AS_GOOD
from moadrift.report.comparing import NO_CHANGE, is_baseline
from moadrift.studies.survey.plan import BUDGET, CHANGES, PUBLISHED
from moadrift.studies.survey.tables import IN_FEATURES, Tables

QUIET = 10
"""The most false alarms in 100,000 rows of a signal. A noisier method finds changes by chance."""
OFFLINE = ("c2d2" + PUBLISHED,)
DEFAULT = f"`{DEFAULT_DETECTOR}`"


def recommendation(tables: Tables) -> list[str]:
    return [*_to_notice(tables), *_to_keep_accurate(tables)]


def losses(tables: Tables) -> list[str]:
    """Says wherever another method did better than the default."""
    parts = _changes_lost, _false_alarms_lost, _accuracy_lost, _cost_lost
    return [sentence for part in parts for sentence in part(tables)]


def _to_notice(tables: Tables) -> Iterator[str]:
    found = tables.found.loc[_quiet(tables)].filter(IN_FEATURES).dropna()
    for stream in found:  # what is found amid false alarms is found by chance
        found[stream] *= found.index.isin(_quiet(tables, CHANGES[stream].signal))
    if found.empty or not found.any(axis=None):
        return
    totals = found.sum(axis=1)
    delays = (found * tables.delay).sum(axis=1)[totals.index] / totals
    changes = tables.changes.loc[found.index, found.columns].sum(axis=1)
    ranked = pd.DataFrame({"missed": 1 - totals / changes, "delay": delays})

    def record(method: str) -> str:
        return (
            f"found {totals[method]:.0f} of {changes[method]:.0f} changes in the features, after"
            f" {delays[method]:,.0f} rows on average, with {tables.elsewhere[method]:.1f} false"
            " alarms in 100,000 independent rows"
        )

    best, *others = ranked.dropna().sort_values(["missed", "delay"]).index
    yield f"To learn that your data has changed, use `{best}`. It {record(best)}."
    if others:
        yield (
            f"Of the other methods with at most {QUIET} such false alarms, the best is"
            f" `{others[0]}`, which {record(others[0])}."
        )


def _to_keep_accurate(tables: Tables) -> Iterator[str]:
    means, labels = _on_real_streams(tables)
    usable = means.index.drop([NO_CHANGE, *OFFLINE], errors="ignore")
    if usable.empty:
        return
    scores = {x: f"{means[x]:.1%} on {labels[x]:.0%} of the labels" for x in usable}
    best, thrifty = usable[0], usable[labels[usable].round(2) <= BUDGET]
    said = (
        f"To keep a model accurate, the best on the real streams is `{best}`, with a mean accuracy"
        f" of {scores[best]}."
    )
    if len(thrifty) and thrifty[0] != best:
        said += f" On at most {BUDGET:.0%} of them it is `{thrifty[0]}`: {scores[thrifty[0]]}."
    rivals = [x for x in ("never", "periodic", "never + incremental", NO_CHANGE) if x in means]
    yield f"{said} With no detector: {listed(f'`{x}` {means[x]:.1%}' for x in rivals)}."


def _changes_lost(tables: Tables) -> Iterator[str]:
    if DEFAULT_DETECTOR not in tables.found.index:
        return

    def record(method: str, stream: str) -> str:
        found, changes = tables.found.loc[method, stream], tables.changes.loc[method, stream]
        after = f", after {tables.delay.loc[method, stream]:,.0f} rows" * bool(found)
        return f"`{method}` found {found:.0f} of {changes:.0f}{after}"

    for stream in tables.found.loc[DEFAULT_DETECTOR].dropna().index:
        share, delay = (tables.found / tables.changes)[stream], tables.delay[stream].round()
        sooner = (share == share[DEFAULT_DETECTOR]) & (delay < delay[DEFAULT_DETECTOR])
        lines = pd.DataFrame({"missed": 1 - share, "delay": delay})
        quiet = share.index.isin(_quiet(tables, CHANGES[stream].signal))
        lines = lines[((share > share[DEFAULT_DETECTOR]) | sooner) & quiet]
        if len(better := lines.sort_values(["missed", "delay"]).index):
            yield (
                f"On the change {stream}, {record(DEFAULT_DETECTOR, stream)}."
                f" {record(better[0], stream)}"
                + (f"; {_names(better[1:])} also did better." if len(better) > 1 else ".")
            )


def _false_alarms_lost(tables: Tables) -> Iterator[str]:
    rates = _detectors(tables.false_alarms)
    if DEFAULT_DETECTOR not in rates.index:
        return
    for signal, own in rates.loc[DEFAULT_DETECTOR].items():
        if fewer := (rates[signal] < own).sum():
            yield (
                f"On the stationary signal {signal}, {DEFAULT} raised {own:.1f} false alarms in"
                f" 100,000 rows. {fewer} of the {len(rates) - 1} other detectors raised fewer."
            )


def _accuracy_lost(tables: Tables) -> Iterator[str]:
    means, labels = _on_real_streams(tables)
    if not {DEFAULT_DETECTOR, "never"} <= set(means.index):
        return
    ahead = means.index[means > means[DEFAULT_DETECTOR]]
    cheaper = ahead[labels[ahead] <= labels[DEFAULT_DETECTOR]]
    gains = tables.accuracy.loc[DEFAULT_DETECTOR] - tables.accuracy.loc["never"]
    harmed = gains.index[gains < -AS_GOOD]
    if len(ahead) or len(harmed):
        yield (
            f"On the real streams, refitting at {DEFAULT}'s alarms gave a mean accuracy of"
            f" {means[DEFAULT_DETECTOR]:.1%} on {labels[DEFAULT_DETECTOR]:.0%} of the labels, which"
            f" ranks {len(ahead) + 1} of {len(means)}."
            + f" {_names(cheaper)} did better on no more labels." * bool(len(cheaper))
            + f" Never refitting did better on {listed(harmed)}." * bool(len(harmed))
        )


def _cost_lost(tables: Tables) -> Iterator[str]:
    if DEFAULT_DETECTOR not in tables.cost.index:
        return
    for lang, times in _detectors(tables.cost).dd_us_per_row.items():
        if faster := (times < times[DEFAULT_DETECTOR]).sum():
            yield (
                f"In {str(lang).title()}, {DEFAULT} took {times[DEFAULT_DETECTOR]:.1f} µs a row."
                f" {faster} of the {times.count() - 1} other detectors were faster, and the median"
                f" took {times.median():.1f} µs."
            )


def _on_real_streams(tables: Tables) -> tuple[pd.Series, pd.Series]:
    """Gives the mean accuracy, the best first, and labels of the methods that ran on them all."""
    labels = tables.labels.dropna().mean(axis=1).sort_values(kind="stable")
    means = tables.accuracy.mean(axis=1)[labels.index].round(3)
    return means.sort_values(ascending=False, kind="stable"), labels


def _quiet(tables: Tables, signal: str = "independent") -> list[str]:
    """Lists the online detectors that raise few false alarms, on that signal too."""
    rates = pd.concat([tables.elsewhere, tables.false_alarms.filter([signal])], axis=1).max(axis=1)
    quiet = rates.index[rates <= QUIET].difference(OFFLINE)
    return [x for x in tables.found.index if x in quiet and not is_baseline(x)]


def _detectors(table: pd.DataFrame) -> pd.DataFrame:
    """Keeps the detectors at their defaults."""
    return table.loc[[x for x in table.index if ":" not in x and not is_baseline(x)]]


def _names(methods: Iterable[str]) -> str:
    return listed((f"`{method}`" for method in methods), 4)
