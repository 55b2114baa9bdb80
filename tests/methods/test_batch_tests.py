"""The six batch tests, against SciPy."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moadrift import InputError, make_detector
from scipy import signal, stats

SCIPY = {
    "ks": stats.ks_2samp,
    "cvm": stats.cramervonmises_2samp,
    "mw": stats.mannwhitneyu,
    "ttest": lambda *samples: stats.ttest_ind(*samples, equal_var=False),
    "energy": stats.energy_distance,
    "wasserstein": stats.wasserstein_distance,
}
PER_FEATURE = ["iks", *SCIPY]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SCIPY)
@given(
    sizes=st.sampled_from([(5, 7), (30, 30), (21, 400), (400, 37), (300, 300), (10_001, 40)]),
    decimals=st.sampled_from([0, 1, 12]),
    shift=st.sampled_from([0, 0.2, 1]),
    seed=st.integers(0, 99),
)
def test_two_tables_compare_as_in_scipy(name, sizes, decimals, shift, seed):
    random = np.random.default_rng(seed)
    first, second = (
        random.normal(i * shift, 2, (n, 2)).round(decimals) for i, n in enumerate(sizes)
    )
    ours = make_detector(name).compare(first, second)
    for feature, line in ours.iterrows():
        samples = first[:, feature], second[:, feature]
        theirs = SCIPY[name](*samples)
        assert line.statistic == pytest.approx(getattr(theirs, "statistic", theirs), abs=1e-9)
        assert line.effect_size == pytest.approx(stats.ks_2samp(*samples, method="asymp").statistic)
        tied = len(np.unique(np.r_[samples])) < sum(sizes)
        if name not in ("energy", "wasserstein") and not (name == "cvm" and tied):
            assert line.p_value == pytest.approx(theirs.pvalue, rel=1e-6, abs=1e-7)


def test_tables_are_matched_by_name_and_missing_values_left_out(lang):
    first = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2)), columns=["a", "b"])
    second = (first[["b", "a"]] + 1).assign(a=np.nan, b=lambda frame: frame.b.mask(frame.b > 2))
    table = make_detector("ks", lang).compare(first, second)
    assert table.loc["a", ["statistic", "p_value", "effect_size"]].isna().all()
    assert table.missing_change.tolist() == pytest.approx([1, second.b.isna().mean()])
    assert table.missing_p_value["a"] < 1e-20
    expected = stats.ks_2samp(first.b, second.b.dropna())
    assert table.loc["b"].tolist()[:2] == pytest.approx([expected.statistic, expected.pvalue])


def test_equal_constants_do_not_differ():
    line = make_detector("ttest").compare(np.ones(100), np.ones(100)).iloc[0]
    assert (line.statistic, line.p_value) == (0, 1)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *product(["energy", "wasserstein"], ["normal", "skewed"]),
        *product(["energy", "wasserstein", "cvm"], ["tied", "rare"]),
    ],
)
def test_p_values_that_scipy_lacks_are_near_their_level(name, kind):
    values = np.random.default_rng(0).normal(size=(400, 20_000))
    values = {"skewed": np.exp(values), "tied": values.round(), "rare": values > 1}.get(
        kind, values
    )
    p_values = make_detector(name).compare(values[:150], values[150:]).p_value
    assert 0.025 < (p_values < 0.05).mean() < 0.065
    assert 0.0002 < (p_values < 0.002).mean() < 0.003


@pytest.mark.parametrize("name", SCIPY)
def test_the_features_that_moved_are_named(name, lang):
    rows = np.random.default_rng(0).normal(size=(1500, 10))
    rows[1000:, [7, 2]] += [2, 1]
    assert [(x.row, x.features) for x in make_detector(name, lang).detect(rows)] == [(1499, (7, 2))]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("ks:batch=10", "a batch of 10 rows can never reach"),
        ("cvm:threshold=1000", "a batch of 500 rows can never reach"),
        ("kswin:window=10", "a window of 10 rows can never reach"),
        ("iks:window=19,false_alarm_interval=1e7", "a window of 19 rows can never reach"),
        ("mw:alpha=0.01,false_alarm_interval=1000", "false_alarm_interval cannot apply with alpha"),
        ("iks:preset=paper,false_alarm_interval=1000", "cannot apply with alpha=0.001, which the"),
        ("kswin:preset=paper,false_alarm_interval=1000", "cannot apply with alpha=0.005"),
        ("energy:threshold=1,dependence=allow", "dependence cannot apply with threshold=1"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(spec, message, lang):
    with pytest.raises(InputError, match=message):
        make_detector(spec, lang).update(np.zeros(50))


@pytest.mark.parametrize("name", PER_FEATURE)
@pytest.mark.parametrize("kind", ["normal", "skewed", "tied"])
def test_the_false_alarm_interval_means_what_it_says(name, kind):
    values = np.random.default_rng(0).normal(size=(1_000_000, 5))
    values = {"skewed": np.exp(values), "tied": values.round()}.get(kind, values)
    alarms = make_detector(f"{name}:false_alarm_interval=5000", "java").update_many(values)
    assert 200 / 5 * (kind == "normal") <= len(alarms) <= 200 * 2


@pytest.mark.parametrize("name", PER_FEATURE)
def test_autocorrelated_rows(name):
    noise = np.random.default_rng(0).normal(size=(102_000, 10))
    rows = signal.lfilter([(1 - 0.9**2) ** 0.5], [1, -0.9], noise, axis=0)
    rows[100_000:, :5] += 2
    alarms = np.array(make_detector(name, "java").update_many(rows))
    assert (alarms < 100_000).sum() <= 3
    assert (alarms >= 100_000).any()
    assert len(make_detector(f"{name}:dependence=ignore", "java").update_many(rows)) > 50
