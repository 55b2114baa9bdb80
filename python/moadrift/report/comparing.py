"""Which detectors are best, and how sure that is."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats

from moadrift.detectors import BASELINES
from moadrift.errors import listed

LEVEL = 0.05
LEAST_GAIN = 0.001


def best_twins(summary: pd.DataFrame) -> pd.DataFrame:
    """For one group, each method's line in the language with most seeds, then the faster one."""
    ordered = summary.dropna(subset="accuracy").sort_values(
        ["seeds", "r_sum"], ascending=[False, True]
    )
    best = ordered.drop_duplicates("method").sort_values("accuracy", ascending=False, kind="stable")
    # Being a few percent quicker is noise, and no reason to be on the frontier.
    gains = np.column_stack([best.accuracy, -best.req_labels])
    times = best.r_sum.to_numpy()
    beaten = [
        (
            (gains >= own).all(axis=1)
            & (times <= 1.1 * time)
            & ((gains > own).any(axis=1) | (times < time / 1.1))
        ).any()
        for own, time in zip(gains, times)
    ]
    return best.assign(frontier=~np.array(beaten, bool))


def against_baselines(cells: pd.DataFrame) -> pd.DataFrame:
    """For one group: each method's gain in accuracy over the best baseline, seed by seed.

    The p-values are those of paired t-tests, with Holm's correction for the number of methods.
    """
    accuracy = cells.pivot_table("accuracy", "seed", "method")
    baselines = [name for name in BASELINES if name in accuracy]
    if not baselines:
        return pd.DataFrame({"gain": [], "p": []})
    better = accuracy[accuracy[baselines].mean().idxmax()]
    gains = accuracy.drop(columns=baselines).sub(better, axis=0)
    with warnings.catch_warnings(action="ignore"):
        p = pd.Series({name: stats.ttest_1samp(x.dropna(), 0).pvalue for name, x in gains.items()})
    # Seeds that change nothing are one observation.
    p = p.astype(float).where(gains.std() > 1e-12)
    return pd.DataFrame({"gain": gains.mean(), "p": holm(p)}).sort_values("gain", ascending=False)


def holm(p: pd.Series) -> pd.Series:
    ordered = p.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p.index)


def verdict(best: pd.DataFrame, gains: pd.DataFrame) -> str:
    ahead = [
        f"{name} (+{100 * gain:.1f} points{_certainty(p)})"
        for name, gain, p in gains.itertuples()
        if gain >= LEAST_GAIN
    ]
    beats = f"More accurate than every baseline: {listed(ahead, 4)}." if ahead else (
        "No detector is more accurate than the best baseline."
    )  # fmt: skip
    names = listed(best.method[best.frontier], 8)
    frontier = f"On the frontier of accuracy, labels and time: {names}."
    return frontier if gains.empty else f"{frontier} {beats}"


def ranks(summary: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Mean ranks by accuracy, with each group as one observation (Demšar 2006)."""
    accuracy = summary.pivot_table("accuracy", "group", "method", aggfunc="first")
    accuracy = accuracy.loc[:, accuracy.count() > len(accuracy) / 2].dropna()
    table = pd.DataFrame({"mean rank": accuracy.rank(axis=1, ascending=False).mean()})
    table["mean accuracy"] = accuracy.mean()
    with warnings.catch_warnings(action="ignore"):
        for baseline in (name for name in BASELINES if name in accuracy):
            gains = accuracy.drop(columns=baseline).sub(accuracy[baseline], axis=0)
            p = {name: stats.wilcoxon(x).pvalue if x.any() else np.nan for name, x in gains.items()}
            table[f"wins over {baseline}"] = (gains > 0).sum()
            table[f"p against {baseline}"] = holm(pd.Series(p, dtype=float))
        enough = accuracy.shape[1] >= 3 and len(accuracy) >= 2
        friedman = stats.friedmanchisquare(*accuracy.to_numpy().T).pvalue if enough else np.nan
    said = "is undefined" if np.isnan(friedman) else f"gives p = {friedman:.3g}"
    text = (
        f"Ranks by accuracy over the {len(accuracy)} groups in which all these methods finished."
        f" Friedman's test {said}. The p-values are Wilcoxon's, with Holm's correction; they need"
        " at least six groups to fall below 0.05."
    )
    return table.sort_values("mean rank").rename_axis("method").reset_index(), text


def _certainty(p: float) -> str:
    if np.isnan(p):
        return ", untested"
    return f", p = {p:.2g}" if p < LEVEL else ", not significant"
