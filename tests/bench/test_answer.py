"""What the report concludes, on results that are made up so that the right answer is known."""

import numpy as np
import pandas as pd
import pytest
from moadrift.report.answer import answer, overall, twins
from moadrift.report.comparing import best_twins, gains_over, holm, ranking
from moadrift.report.figures import colours
from moadrift.report.plots import threshold_curves
from scipy import stats


def runs(methods, metric="accuracy", **more):
    """Eight seeds of each method, from its mean score and its labels."""
    noise = np.random.default_rng(0).normal(0, 0.01, (len(methods), 8))
    noise -= noise.mean(axis=1, keepdims=True)
    usual = {"r_sum": 1.0, "kappa_temporal": 0.5, "offline": False, "twins_agree": None} | more
    return pd.DataFrame(
        {"method": method, "seed": seed, metric: mean + noise[i, seed], "req_labels": labels}
        for i, (method, (mean, labels)) in enumerate(methods.items())
        for seed in range(8)
    ).assign(**usual)


def said(cells, metric="accuracy"):
    means = cells.groupby("method", as_index=False).mean(numeric_only=True).assign(seeds=8)
    return " ".join(answer(best_twins(means, metric), cells, metric).sentences)


BASELINES = {"never": (0.6, 0), "periodic": (0.7, 1)}


def test_of_equals_the_one_with_fewest_labels_is_chosen():
    text = said(runs(BASELINES | {"a": (0.801, 0.9), "b": (0.8, 0.4), "c": (0.75, 0.1)}))
    assert text.startswith(
        "Use b: accuracy 80.0%, with 40% of the labels. It is 10.0 points better"
    )
    assert "than periodic" in text and "it is significant" in text
    assert "a is hardly better" in text and "If labels are dear, use c" in text


def test_a_baseline_that_wins_is_chosen_and_an_offline_method_never():
    cells = runs(BASELINES | {"a": (0.65, 0.9), "seer": (0.9, 1)})
    text = said(cells.assign(offline=cells.method == "seer"))
    assert text.startswith("Use periodic") and "a, is 5.0 points worse than periodic" in text


def test_a_metric_of_which_less_is_better():
    text = said(runs(BASELINES | {"a": (0.4, 0.5)}, "rro"), "rro")
    assert text.startswith("Use a") and "0.2 better than never" in text


def test_it_says_when_repeating_the_last_label_wins():
    cells = runs(BASELINES)
    assert "last label" not in said(cells)
    sticky = cells.assign(kappa_temporal=(cells.accuracy - 0.853) / (1 - 0.853))
    for text in (said(sticky), said(runs(BASELINES | {"no-change": (0.853, 1)}))):
        assert text.startswith("Use periodic")
        assert "Repeating the last label wins: with no model, its accuracy is 85.3%" in text


def test_twins_that_differ_are_named():
    cells = pd.DataFrame({"lang": ["java", "python"], "r_dd": [3.0, 1.0]})
    assert twins(cells.assign(method="a", twins_agree=False)) == (
        "The Java and Python twins gave different results for a."
        " Python detected faster for a (3.0×)."
    )


def test_gains_are_those_of_a_paired_t_test():
    assert holm(pd.Series([0.04, np.nan, 0.01, 0.03])).tolist() == pytest.approx(
        [0.06, np.nan, 0.03, 0.06], nan_ok=True
    )
    cells = runs({"never": (0.6, 0), "a": (0.61, 1)})
    gain = gains_over("never", cells, "accuracy").loc["a"]
    test = stats.ttest_rel(*(x.to_numpy() for _, x in cells.groupby("method").accuracy))
    assert (gain.p, gain.gain + gain.width) == pytest.approx(
        (test.pvalue, test.confidence_interval().high)
    )


def test_ranks_and_the_critical_difference():
    merits = pd.DataFrame([[0.9, 0.8, 0.7, 0.6]] * 14, columns=["a", "b", "periodic", "never"])
    ranked = ranking(merits + np.random.default_rng(0).normal(0, 0.01, merits.shape))
    assert ranked.table["rank"].tolist() == [1, 2, 3, 4]
    # Demšar (2006) works this out for 4 methods on 14 data sets.
    assert ranked.critical_difference == pytest.approx(1.25, abs=0.005)
    assert ranked.cliques() == [(1, 2), (2, 3), (3, 4)]
    assert ranked.table.p["a"] == pytest.approx(3 * 2 / 2**14)
    assert "a beats periodic, the best baseline, in 14 of 14" in overall(ranked)[1]


def test_a_curve_joins_the_settings_that_differ_in_one_number():
    swept = [f"ks:batch={b},alpha={a}" for b in (50, 99) for a in (0.1, 1e-05, 0.01)]
    curves = threshold_curves([*swept, "d3", "moa:DDM -o 3.0", "moa:DDM -o 2"])
    assert {name: [value for value, _ in points] for name, points in curves.items()} == {
        "ks:batch=50,alpha=…": [1e-05, 0.01, 0.1],
        "ks:batch=99,alpha=…": [1e-05, 0.01, 0.1],
        "d3": [0],
        "moa:DDM -o …": [2, 3],
    }


def test_colours_do_not_run_out():
    assert len(set(colours(map(str, range(200))).values())) == 202
