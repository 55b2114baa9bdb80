"""`kifer`, `qtewma`, `kimpark` and `mustafa`: their statistics, limits and false alarms."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from moadrift import InputError, make_detector
from moadrift.conformance.harness import assert_same_alarms
from moadrift.stats.series.discrepancy import FORMS, WindowPair, critical_value
from oracles.kifer import statistic
from scipy import signal, special, stats

WATCHING_CONFIDENCE = ["kimpark", "kimpark:reference=previous", "mustafa"]


def detector(spec, lang="python", **params):
    name, _, given = spec.partition(":")
    settings = [*filter(None, [given]), *(f"{key}={value}" for key, value in params.items())]
    return make_detector(f"{name}:{','.join(settings)}" if settings else name, lang)


def watch(detector, confidences):
    return detector.detect(np.zeros(len(confidences)), confidences=confidences)


@pytest.mark.parametrize("form", ["phi", "xi"])
def test_a_critical_value_is_the_quantile_among_all_orders(form):
    values = np.arange(12)
    found = np.array(
        [statistic(form, values[[*x]], np.delete(values, x)) for x in combinations(values, 7)]
    )
    limit = critical_value(FORMS.index(form), 7, 5, 0.05)
    assert (found > limit).mean() <= 0.05 < (found > limit - 1e-3).mean()


def test_wilcoxons_form_is_scipys_with_ties():
    rows = np.random.default_rng(0).normal(size=(50, 1)).round()
    found = WindowPair(FORMS.index("wilcoxon"), 30, 20, 1, 0).follow(rows, np.array([50]))
    u = stats.mannwhitneyu(rows[:30], rows[30:]).statistic
    assert found.item() == pytest.approx(abs(2 * u.item() / 600 - 1))


@settings(max_examples=200)
@given(
    form=st.integers(0, 2),
    sizes=st.tuples(st.integers(2, 200), st.integers(2, 200)),
    limit=st.floats(0.2, 1.9),
    seed=st.integers(0, 1000),
)
def test_a_feature_is_never_left_unmeasured_past_its_limit(form, sizes, limit, seed):
    rows = np.random.default_rng(seed).normal(size=(700, 3)).round(seed % 3)
    rows[450:] += [1, -9, 0]
    lazy, eager = (WindowPair(form, *sizes, 3, x).follow(rows, np.arange(701)) for x in (limit, 0))
    np.testing.assert_array_equal(np.maximum(lazy, limit), np.maximum(eager, limit))


def test_kifers_published_limit_has_its_chance_within_the_horizon():
    """Of 300 streams, 60 are expected to alarm."""
    kifer = detector(
        "kifer:preset=paper,pairs=1,reference_size=50,window=50,alpha=0.2,horizon=1000"
    )
    streams = np.random.default_rng(0).normal(size=(300, 1100))
    assert 25 <= sum(bool(kifer.clone().update_many(rows)) for rows in streams) <= 75


@pytest.mark.parametrize("kind", ["numbers", "ties and gaps", "categories"])
@pytest.mark.parametrize("run_length", [500, 5000])
def test_qtewma_runs_as_long_as_asked_on_real_trees(kind, run_length):
    """The longer run's thresholds are extrapolated. 120 runs give a standard error of 10%."""
    random = np.random.default_rng(0)
    rows = random.exponential(size=(120 * (run_length + 1000), 3))
    if kind != "numbers":
        rows = np.where(random.random(rows.shape) < 0.1, np.nan, np.floor(rows * [0.3, 2, 40]))
    qtewma = detector("qtewma:preset=paper", reference_size=1000, run_length=run_length)
    qtewma.declare_nominal([kind == "categories"] * 3)
    runs = np.diff(qtewma.update_many(rows)) - 1000
    assert runs.mean() == pytest.approx(run_length, rel=0.35)


@pytest.mark.parametrize("spec", ["kimpark:reference=previous", "mustafa"])
def test_false_alarms_on_confidences_come_as_often_as_asked(spec):
    """50 are expected. Ties and skew may make a detector more cautious, but not less."""
    even = np.random.default_rng(0).uniform(0.5, 1, 150_000)
    plain, skewed, tied = (
        len(watch(detector(spec, false_alarm_interval=3000), confidences))
        for confidences in (even, 1 - (2 - 2 * even) ** 12 / 2, even.round(1))
    )
    assert 50 / 2.5 <= plain <= 50 * 1.6
    assert max(skewed, tied) <= 50 * 1.6


def test_mustafa_alarms_where_its_authors_code_does(lang):
    """These are the alarms of `CpdDP` in a-mustafa/Novel-Class-Detection, asked at every row."""
    random = np.random.default_rng(0)
    confidences = np.concatenate([random.beta(a, 2, 700) for a in (9, 3, 20)])
    found = [alarm.row for alarm in watch(detector("mustafa:preset=paper", lang), confidences)]
    assert found == [241, 358, 532, 700, 742, 843, 1232, 1333, 1434, 1535, 1805, 2080]


@pytest.mark.parametrize("skew", [1, 12])
def test_kimpark_alarms_as_often_as_asked_over_fresh_references(skew):
    """One long stream would end up with a reference too unsure for any alarm. 32 are expected."""
    kimpark = detector("kimpark", false_alarm_interval=10_000, dependence="ignore")
    streams = 1 - np.random.default_rng(0).random((400, 1300)) ** skew / 2
    assert 32 / 2.5 <= sum(bool(watch(kimpark.clone(), each)) for each in streams) <= 32 * 1.6


@pytest.mark.parametrize("spec", WATCHING_CONFIDENCE)
def test_autocorrelated_confidences_are_allowed_for(spec):
    noise = signal.lfilter([0.19**0.5], [1, -0.9], np.random.default_rng(0).normal(size=31_000))
    confidences = special.expit(2 + noise / 2 - 2.5 * (np.arange(31_000) >= 30_000))
    alarms = np.array([alarm.row for alarm in watch(detector(spec), confidences)])
    assert (alarms < 30_000).sum() <= 2
    assert (alarms >= 30_000).any()
    assert len(watch(detector(spec, dependence="ignore"), confidences[:30_000])) > 8


@pytest.mark.parametrize("spec", WATCHING_CONFIDENCE)
@settings(max_examples=10)
@given(
    sizes=st.tuples(st.integers(20, 90), st.integers(10, 90), st.integers(1, 1300)),
    rule=st.sampled_from([{"false_alarm_interval": 1000}, {"preset": "paper"}]),
    seed=st.integers(0, 1000),
)
def test_twins_agree_on_odd_confidences_at_any_sizes_and_blocks(spec, sizes, rule, seed):
    random = np.random.default_rng(seed)
    confidences = np.r_[random.beta(9, 1, 1400), random.beta(2, 2, 600)].round(1 + seed % 4)
    confidences[random.integers(2000, size=10)] = random.choice([np.nan, 0, 1], 10)
    params = dict(zip(["reference_size", "window", "stride"], sizes), **rule)
    in_parts, parts = detector(spec, **params), np.array_split(confidences, 1 + seed % 50)
    alarms = [alarm for part in parts for alarm in watch(in_parts, part)]
    assert_same_alarms(alarms, watch(detector(spec, "java", **params), confidences))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("kifer:window=6000", "windows of at most 20000 rows, got one of 24000"),
        ("kifer:pairs=1,reference_size=20,window=10,form=wilcoxon", "can never reach the level"),
        ("kifer:horizon=1000", "horizon cannot apply"),
        ("qtewma:reference_size=20", "at least the 32 bins, got 20"),
        ("qtewma:run_length=5", "0 or at least 100, got 5"),
        ("qtewma:preset=paper,window=50", "window cannot apply with run_length=1000"),
        ("qtewma:bins=2,weight=0.3", "2 bins can never reach the level"),
        ("mustafa:longest=150", "at least 200, got 150"),
    ],
)
def test_settings_that_cannot_work_are_refused(spec, message, lang):
    with pytest.raises(InputError, match=message):
        detector(spec, lang).update(np.zeros(9), confidence=1)
