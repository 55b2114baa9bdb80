"""Says in sentences which method to use, against what, by how much and how surely."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moadrift.bench.metrics import METRICS, SHARE, rare_classes, too_few_rows
from moadrift.errors import listed
from moadrift.report.comparing import LEVEL, NO_CHANGE, Ranking, gains_over, is_baseline

AS_GOOD = 0.005
"""A method within this share of the best one's score counts as its equal."""
SAME_TIME = 1.1
PARTS = 10


class Answer(NamedTuple):
    sentences: list[str]
    choice: str | None = None
    rival: str | None = None
    gains: pd.DataFrame | None = None
    """Each other method's gain over the rival."""


def answer(best: pd.DataFrame, cells: pd.DataFrame, metric: str) -> Answer:
    """Answers for one group. `best` has a line for each method, the best first."""
    first = cells.iloc[0]
    if few := too_few_rows(first):
        return Answer([few])
    cautions = [_last_label(best, cells, metric), metric == "accuracy" and rare_classes(first)]
    closing = [text for text in (*cautions, twins(cells)) if text]
    usable = best[~best.method.isin([NO_CHANGE, *cells.method[cells.offline.eq(True)]])]
    if usable.empty:
        return Answer(["No method here keeps a model on a running stream.", *closing])
    choice = _cheapest_of_the_best(usable)
    said = [f"Use {choice.method}: {_achieves(choice, metric)}."]
    baselines = usable.method[usable.method.map(is_baseline)]
    rival = baselines.iloc[0] if len(baselines) else None
    gains = gains_over(rival, cells, metric) if rival else None
    detectors = usable.method[~usable.method.isin(baselines)]
    if rival is None or gains is None:
        said.append("No baseline ran, so nothing shows that it beats a timer or doing nothing.")
    elif len(detectors):
        method = detectors.iloc[0] if is_baseline(choice.method) else choice.method
        subject = "It" if method == choice.method else f"The best of the other methods, {method},"
        said.append(f"{subject} {_against(method, rival, gains.loc[method], cells, metric)}")
    if (leader := usable.iloc[0]).merit > choice.merit:
        said.append(
            f"{leader.method} is hardly better, and costs more: {_achieves(leader, metric)}."
        )
    thrifty = usable[usable.req_labels.between(0, choice.req_labels / 2, "right")]
    if len(thrifty := thrifty[~(thrifty.merit <= usable.merit[usable.req_labels == 0].max())]):
        line = thrifty.iloc[0]
        said.append(f"If labels are dear, use {line.method}: {_achieves(line, metric)}.")
    return Answer(said + closing, choice.method, rival, gains)


def overall(ranked: Ranking) -> list[str]:
    """Answers for all the groups together."""
    ranks = ranked.table["rank"].drop(NO_CHANGE, errors="ignore")
    leaders = ranks.index[ranks == ranks.min()]
    said = [
        f"Over {ranked.groups} streams and models, {listed(leaders, 4)}"
        f" {'ranks' if len(leaders) == 1 else 'rank'} best, with a mean rank of {ranks.min():.2f}"
        f" among {len(ranked.table)} methods."
    ]
    if ranked.rival in leaders:
        said.append("No detector ranks above the best baseline.")
    elif ranked.rival:
        line = ranked.table.loc[leaders[0]]
        said.append(
            f"{leaders[0]} beats {ranked.rival}, the best baseline, in {line.wins:.0f} of"
            f" {ranked.groups}, which {_significance(line.p)}."
        )
    if ranked.table.index[0] == NO_CHANGE:
        said.append("Repeating the last label, with no model, ranks above them all.")
    return said


def twins(cells: pd.DataFrame) -> str | None:
    """Says whether the Java and Python twins agreed, and which detected faster."""
    pairs = cells[cells.twins_agree.notna()]
    if pairs.empty:
        return None
    differing = pairs.method[pairs.twins_agree.eq(False)].unique()
    said = "The Java and Python twins gave the same alarms and accuracy."
    if len(differing):
        said = f"The Java and Python twins gave different results for {listed(differing, 6)}."
    timed = pairs[~pairs.method.map(is_baseline)].pivot_table("r_dd", "method", "lang")
    timed = timed.reindex(columns=["java", "python"])
    ratios = (timed.python / timed.java)[(timed > 0).all(axis=1)]
    for lang, times in (("Java", ratios), ("Python", 1 / ratios)):
        faster = times[times > SAME_TIME].sort_values(ascending=False)
        if len(faster):
            names = (f"{method} ({ratio:.1f}×)" for method, ratio in faster.items())
            said += f" {lang} detected faster for {listed(names, 4)}."
    if len(level := ratios[ratios.between(1 / SAME_TIME, SAME_TIME)]):
        said += f" They were as fast as each other for {listed(level.index, 4)}."
    return said


def _cheapest_of_the_best(lines: pd.DataFrame) -> Any:
    """Prefers the fewest labels, then a baseline, which is simpler, then the better score."""
    top = lines.merit.max()
    equals = lines[lines.merit >= top - AS_GOOD * abs(top)]
    order = equals.assign(labels=equals.req_labels.round(2), own=~equals.method.map(is_baseline))
    return order.sort_values(["labels", "own"], kind="stable").iloc[0]


def _achieves(line: Any, metric: str) -> str:
    about = METRICS[metric]
    return f"{about.heading} {about.text(line[metric])}, with {line.req_labels:.0%} of the labels"


def _against(method: str, rival: str, gain: Any, cells: pd.DataFrame, metric: str) -> str:
    share = METRICS[metric].form == SHARE
    amount = (lambda x: f"{100 * x:z.1f}") if share else "{:.3g}".format
    said = f"scores the same as {rival}, the best baseline."
    if pd.isna(gain.gain):
        return f"shares no seed with {rival}, the best baseline."
    if gain.gain:
        said = (
            f"is {amount(abs(gain.gain))}{' points' * share}"
            f" {'better' if gain.gain > 0 else 'worse'} than {rival}, the best baseline."
        )
    if pd.notna(gain.p):
        return (
            f"{said} Over {gain.seeds:.0f} seeds, the gain's 95% interval is"
            f" {amount(gain.gain - gain.width)} to {amount(gain.gain + gain.width)}, and it"
            f" {_significance(gain.p)}."
        )
    why = "there was one seed" if gain.seeds < 2 else "every seed gave the same"
    ahead = _parts_ahead(method, rival, cells) if metric == "accuracy" and gain.gain else ""
    return f"{said} That is untested, as {why}{ahead}."


def _parts_ahead(method: str, rival: str, cells: pd.DataFrame) -> str:
    curves = cells.pivot_table("curve", "seed", "method", aggfunc="first")[[method, rival]]
    own, other = (np.array(curve, float)[:, 1] for curve in curves.dropna().iloc[0])
    if len(own) != len(other) or len(own) < PARTS:
        return ""
    ahead = sum(np.nansum(part) > 0 for part in np.array_split(own - other, PARTS))
    return f"; it was ahead in {ahead} of {PARTS} parts of the stream"


def _significance(p: float) -> str:
    if np.isnan(p):
        return "is untested"
    return f"is {'significant' if p < LEVEL else 'not significant'} (p = {p:.2g})"


def _last_label(best: pd.DataFrame, cells: pd.DataFrame, metric: str) -> str | None:
    """Temporal kappa tells what repeating the last label scores, even if that did not run."""
    models = best[best.method != NO_CHANGE]
    if best.method.iloc[0] == NO_CHANGE:
        score = best[metric].iloc[0]
    elif metric == "accuracy" and models.kappa_temporal.max() < 0:
        score = ((cells.accuracy - cells.kappa_temporal) / (1 - cells.kappa_temporal)).mean()
    else:
        return None
    return (
        f"Repeating the last label wins: with no model, its {METRICS[metric].heading} is"
        f" {METRICS[metric].text(score)}. It needs every label at once."
    )
