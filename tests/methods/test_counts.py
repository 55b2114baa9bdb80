"""Categories, missing values and references in the detectors of single features."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from moadrift import make_detector
from moadrift.conformance.harness import assert_same_alarms
from moadrift.stats.features.counts import CountTests
from scipy import signal, stats

NAMES = ["iks", "ks", "cvm", "mw", "ttest", "energy", "wasserstein", "kswin"]


def words(codes):
    return pd.DataFrame({"code": pd.Categorical([f"P{code}" for code in codes])})


@given(
    sizes=st.sampled_from([(2000, 2000), (900, 5000)]),
    levels=st.integers(2, 6),
    seed=st.integers(0, 99),
)
def test_large_counts_compare_as_in_scipy(sizes, levels, seed):
    random = np.random.default_rng(seed)
    shares = random.dirichlet([400] * levels, 2)
    table = np.array([random.multinomial(*pair) for pair in zip(sizes, shares)])
    line = make_detector("ks").compare(*(words(np.arange(levels).repeat(x)) for x in table)).iloc[0]
    theirs = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
    assert line.statistic == pytest.approx(theirs.statistic, abs=1e-9)
    assert np.log(line.p_value) == pytest.approx(np.log(theirs.pvalue), rel=0.02, abs=0.1)
    uncorrected = stats.contingency.association(table) ** 2
    expected = max(0, uncorrected - (levels - 1) / sum(sizes))
    assert line.effect_size**2 == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("reference", [200, 2000])
@pytest.mark.parametrize("kind", ["2", "30", "1000", "zipf", "missing"])
def test_p_values_keep_their_level_with_small_counts(kind, reference):
    """Each of 3,000 columns is one trial, and 150 and 15 are expected."""
    random, shape = np.random.default_rng(0), (reference + 200, 3000)
    if kind == "missing":
        rows = np.where(random.random(shape) < 0.1, np.nan, 0)
    else:
        rows = random.zipf(1.5, shape) if kind == "zipf" else random.integers(int(kind), size=shape)
    rows, is_missing = rows.astype(float), kind == "missing"
    tests = CountTests(rows[:reference], [not is_missing] * 3000)
    p_values = tests.p_values(rows[reference:]).reshape(2, -1)[int(is_missing)]
    assert 90 <= (p_values < 0.05).sum() <= 190
    assert (p_values < 0.005).sum() <= 28


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("change", ["vanish", "unique", "new", "share"])
def test_a_change_among_categories_is_found(name, change):
    random = np.random.default_rng(0)
    codes, some = random.integers(1000, size=4500), 3000 + np.flatnonzero(random.random(1500) < 0.4)
    if change == "vanish":
        codes[3000:] %= 50
    elif change == "unique":
        codes %= 5
        codes[some] = some
    elif change == "new":
        codes[some] = 1000
    else:
        codes = (codes < np.where(np.arange(4500) < 3000, 500, 850)).astype(int)
    alarms = make_detector(name, "java").update_many(words(codes))
    assert alarms and 3000 <= alarms[0] < 3500


@pytest.mark.parametrize("name", [*NAMES, "frugal"])
@pytest.mark.parametrize("nominal", [False, True])
def test_a_rise_in_missing_values_is_found(name, nominal):
    random = np.random.default_rng(0)
    rows = random.integers(50, size=(4000, 3)).astype(float)
    rows[3000:, 1][random.random(1000) < 0.25] = np.nan
    detector = make_detector(name)
    detector.declare_nominal([nominal] * 3)
    alarm = detector.detect(rows)[0]
    assert 3000 <= alarm.row < 3500 and alarm.features == (1,)


@pytest.mark.parametrize("name", NAMES)
def test_one_half_of_the_reference_differs_from_the_whole(name, lang):
    random = np.random.default_rng(0)
    table = random.permutation(np.r_[random.normal(0, 1, 5000), random.normal(3, 1, 5000)])
    assert make_detector(name, lang).fit(table).update_many(random.normal(3, 1, 500))


def test_a_long_reference_shows_iks_a_smaller_shift_with_no_more_false_alarms():
    """In 60 runs of 2,000 stable rows, the interval allows 12."""
    random, stable, shifted = np.random.default_rng(0), [], []
    for rows in random.normal(size=(60, 4300, 1)):
        rows[4000:] += 0.45
        for reference in (rows[:2000], rows[1900:2000]):
            detector = make_detector("iks:window=100,false_alarm_interval=10000").fit(reference)
            stable.append(len(detector.update_many(rows[2000:4000])))
            shifted.append(bool(detector.update_many(rows[4000:])))
    assert sum(stable[::2]) <= 12
    assert sum(shifted[::2]) >= 1.5 * sum(shifted[1::2])


@pytest.mark.parametrize("fault", ["stuck", "units", "step"])
def test_iks_finds_a_fault_in_a_smooth_signal(fault):
    for seed in range(100, 105):
        rows = signal.lfilter(
            [0.2], [1, -0.98], np.random.default_rng(seed).normal(size=(3, 4500))
        ).T
        tail = rows[4000:, 1]
        tail[:] = {"stuck": tail[0], "units": tail * 1000, "step": tail + 6}[fault]
        alarms = make_detector("iks").detect(rows)
        assert any(x.row >= 4000 and x.features[0] == 1 for x in alarms)


@pytest.mark.parametrize(
    "spec",
    [
        "iks:window=40",
        "ks:batch=40",
        "ttest:batch=40,reference=previous",
        "kswin:window=40,reference_size=50,stride=7",
        "kswin:window=40,reference_size=40,stride=90",
    ],
)
@settings(max_examples=10)
@given(
    seed=st.integers(0, 999),
    fitted=st.sampled_from([0, 30, 400]),
    smooth=st.booleans(),
    nominal=st.booleans(),
)
def test_twins_agree_in_any_blocks(spec, seed, fitted, smooth, nominal):
    """The rows are enough for the empirical null to stop learning, and for checks to be skipped."""
    random = np.random.default_rng(seed)
    rows = signal.lfilter([1], [1, -0.9 * smooth], random.normal(size=(3, 4500))).T.round()
    rows[3800:, 0] += 6
    rows[3500:3560, 1][random.random(60) < 0.7] = np.nan
    whole, in_parts = (
        make_detector(f"{spec},false_alarm_interval=50000", x) for x in ("java", "python")
    )
    for twin in (whole, in_parts):
        twin.declare_nominal([False, False, nominal])
        if fitted:
            twin.fit(rows[:fitted])
    cuts = [fitted, *sorted(random.integers(fitted, 4500, 30)), 4500]
    alarms = [x for start, end in pairwise(cuts) for x in in_parts.detect(rows[start:end])]
    assert_same_alarms(alarms, whole.detect(rows[fitted:]))
    assert in_parts.statistic == pytest.approx(whole.statistic, nan_ok=True)
