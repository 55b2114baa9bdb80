"""Which methods are best, and how sure that is."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from moadrift.bench.metrics import LOWER, METRICS
from moadrift.detectors import BASELINES

LEVEL = 0.05
NO_CHANGE = "no-change"
"""The baseline that repeats the last label. It uses no model, so it is never recommended."""


def is_baseline(method: str) -> bool:
    return method.partition(":")[0] in BASELINES


def judged_by(cells: pd.DataFrame) -> str:
    """Names the metric that decides in one group."""
    return cells["metric"].iloc[0]


def merit(lines: pd.DataFrame, metric: str) -> pd.Series:
    """Returns the metric with the sign that makes higher better."""
    return -lines[metric] if METRICS[metric].better == LOWER else lines[metric]


def best_twins(summary: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For one group, each method's line in the language with most seeds, then the faster one.

    The best method comes first.
    """
    lines = summary.assign(merit=merit(summary, metric)).dropna(subset="merit")
    lines = lines.sort_values(["seeds", "r_sum"], ascending=[False, True]).drop_duplicates("method")
    return lines.sort_values("merit", ascending=False, kind="stable")


def gains_over(rival: str, cells: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For one group: each other method's gain over the rival, paired seed by seed.

    Returns:
        By method: the `gain`, the half `width` of its 95% interval, the number of `seeds`, and a
        t-test's `p`, with Holm's correction for the number of methods.
    """
    merits = cells.assign(merit=merit(cells, metric)).pivot_table("merit", "seed", "method")
    gains = merits.drop(columns=rival).sub(merits[rival], axis=0)
    # Seeds that change nothing are one observation.
    error, seeds = gains.sem().where(gains.std() > 1e-12), gains.count()
    p = pd.Series(2 * stdtr(seeds - 1, -abs(gains.mean() / error)), gains.columns)
    width = error * stdtrit(seeds - 1, 1 - LEVEL / 2)
    return pd.DataFrame({"gain": gains.mean(), "width": width, "seeds": seeds, "p": holm(p)})


def holm(p: pd.Series) -> pd.Series:
    ordered = p.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p.index)


class Ranking(NamedTuple):
    """Methods compared over several groups, each of which is one observation (Demšar 2006)."""

    table: pd.DataFrame
    """By method, the best first: `rank`, and `wins` and Wilcoxon's `p` against `rival`."""
    rival: str | None
    """The baseline of the best rank."""
    groups: int
    friedman: float
    critical_difference: float
    """Nemenyi's: two mean ranks that differ by less cannot be told apart."""

    def cliques(self) -> list[tuple[float, float]]:
        """Returns the first and last rank of each longest run that cannot be told apart."""
        ranks = self.table["rank"].to_numpy()
        ends = np.searchsorted(ranks, ranks + self.critical_difference) - 1
        return [
            (ranks[start], ranks[end])
            for start, end in enumerate(ends)
            if end > start and (start == 0 or end > ends[start - 1])
        ]


def ranking(merits: pd.DataFrame) -> Ranking | None:
    """Ranks the methods that ran in most groups. `merits` has a line for each group."""
    merits = merits.loc[:, merits.count() > len(merits) / 2].dropna()
    groups, methods = merits.shape
    if min(groups, methods) < 2:
        return None
    from scipy import stats  # which takes longer than the rest of a small report

    ranks = merits.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    table = pd.DataFrame({"rank": ranks})
    rival = next((x for x in ranks.index if is_baseline(x) and x != NO_CHANGE), None)
    with warnings.catch_warnings(action="ignore"):
        if rival:
            gains = merits.drop(columns=rival).sub(merits[rival], axis=0)
            p = {name: stats.wilcoxon(x).pvalue if x.any() else np.nan for name, x in gains.items()}
            table = table.assign(wins=(gains > 0).sum(), p=holm(pd.Series(p, dtype=float)))
        friedman = stats.friedmanchisquare(*merits.to_numpy().T).pvalue if methods > 2 else np.nan
    q = stats.studentized_range.isf(LEVEL, methods, np.inf) / np.sqrt(2)
    return Ranking(
        table, rival, groups, friedman, q * np.sqrt(methods * (methods + 1) / 6 / groups)
    )
