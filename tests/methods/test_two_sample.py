"""The six batch tests, against SciPy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moadrift import make_detector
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
    for feature, (statistic, chance) in enumerate(ours.to_numpy()):
        theirs = SCIPY[name](first[:, feature], second[:, feature])
        assert statistic == pytest.approx(getattr(theirs, "statistic", theirs), abs=1e-9)
        assert chance == pytest.approx(getattr(theirs, "pvalue", chance), rel=1e-6, abs=1e-7)


def test_tables_are_matched_by_name_and_missing_values_left_out(lang):
    first = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2)), columns=["a", "b"])
    second = (first[["b", "a"]] + 1).assign(a=np.nan, b=lambda frame: frame.b.mask(frame.b > 2))
    table = make_detector("ks", lang).compare(first, second)
    assert table.loc["a"].isna().all()
    expected = stats.ks_2samp(first.b, second.b.dropna())
    assert table.loc["b"].tolist() == pytest.approx([expected.statistic, expected.pvalue])


@pytest.mark.parametrize("name", ["energy", "wasserstein"])
@pytest.mark.parametrize("kind", ["normal", "skewed", "tied", "rare"])
def test_p_values_that_scipy_lacks_are_near_their_level(name, kind):
    values = np.random.default_rng(0).normal(size=(400, 20_000))
    values = {"skewed": np.exp(values), "tied": values.round(), "rare": values > 1}.get(
        kind, values
    )
    chances = make_detector(name).compare(values[:150], values[150:]).p_value
    assert 0.025 < (chances < 0.05).mean() < 0.065
    assert 0.0002 < (chances < 0.002).mean() < 0.003


@pytest.mark.parametrize("name", SCIPY)
def test_the_features_that_moved_are_named(name, lang):
    rows = np.random.default_rng(0).normal(size=(1500, 10))
    rows[1000:, [7, 2]] += [2, 1]
    assert [(x.row, x.features) for x in make_detector(name, lang).detect(rows)] == [(1499, (7, 2))]


@pytest.mark.parametrize("name", PER_FEATURE)
@pytest.mark.parametrize("kind", ["normal", "skewed", "tied"])
def test_the_false_alarm_interval_means_what_it_says(name, kind):
    values = np.random.default_rng(0).normal(size=(1_000_000, 5))
    values = {"skewed": np.exp(values), "tied": values.round()}.get(kind, values)
    alarms = make_detector(f"{name}:false_alarm_interval=5000", "java").update_many(values)
    assert 200 / 5 * (kind == "normal") <= len(alarms) <= 200 * 2


@pytest.mark.parametrize("name", PER_FEATURE)
def test_streams_with_memory(name):
    noise = np.random.default_rng(0).normal(size=(102_000, 10))
    rows = signal.lfilter([(1 - 0.9**2) ** 0.5], [1, -0.9], noise, axis=0)
    rows[100_000:, :5] += 2
    alarms = np.array(make_detector(name, "java").update_many(rows))
    assert (alarms < 100_000).sum() <= 10
    assert (alarms >= 100_000).any()
    assert len(make_detector(f"{name}:dependence=ignore", "java").update_many(rows)) > 50
