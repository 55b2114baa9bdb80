"""Rule 5: defaults can be trusted."""

import numpy as np
import pytest
from scipy import signal

from moadrift import make_detector
from moadrift.conformance.harness import (
    ALL,
    DETECTORS,
    FEATURES,
    LANG,
    METHODS,
    STANDALONE,
    TRAIN,
    TREE,
    alone,
    false_alarms,
    feed,
    having,
    in_pipeline,
    presets,
    stable,
    with_teacher,
)
from moadrift.core.contract import Block
from moadrift.core.detector import WARNING_LEVEL, is_ours

OURS = [name for name in FEATURES if is_ours(DETECTORS[name])]


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("features", [1, 10, 100])
def test_at_most_two_false_alarms_in_100_000_rows(name, features, tied):
    block = stable(TRAIN + 100_000, features, tied)
    assert len(false_alarms(in_pipeline(name, LANG, block).alarms)) <= 2


@pytest.mark.parametrize("name", [name for name in METHODS if name in STANDALONE])
def test_warnings_are_rare_on_stable_rows(name):
    block, detector = with_teacher(stable(20_000, 20, tied=False)), alone(name, LANG)
    closeness = []
    for start in range(0, len(block), 100):
        feed(detector, block[start : start + 100])
        closeness.append(detector.closeness())
    assert np.mean(np.array(closeness) >= WARNING_LEVEL) <= 0.05
    if is_ours(DETECTORS[name]):
        assert np.nanmax(closeness) > 0, "it can never warn"


@pytest.mark.parametrize("name", FEATURES)
def test_a_shift_of_one_deviation_in_any_10_of_20_features_is_found(name):
    found = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        change = random.integers(2500, 3500)
        rows = stable(change + 2000, 20, tied=False, seed=seed).rows
        moved = random.choice(20, 10, replace=False)
        rows[change:, moved] += random.choice([-1, 1], 10) * rows[:, moved].std(axis=0)
        found += any(row >= change for row in make_detector(name, LANG).update_many(rows))
    assert found >= 19


@pytest.mark.parametrize("spec", presets(ALL))
def test_random_labels_are_predicted_at_chance(spec, lang):
    random = np.random.default_rng(0)
    rows = random.normal(size=(3500, 5)) + (np.arange(3500) // 700)[:, None]
    block = Block(rows, random.integers(4, size=3500) * 1.0)
    accuracy, *_ = in_pipeline(spec, lang, block, model=TREE).outcome
    assert accuracy == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("name", having("false_alarm_interval", FEATURES))
def test_false_alarms_come_as_often_as_asked(name):
    """50 are expected. Ties and skew may make a detector more cautious, but not less."""
    rows, spec = stable(100_000, 5, tied=False).rows, f"{name}:false_alarm_interval=2000"
    normal, skewed, tied = (
        len(false_alarms(make_detector(spec, LANG).detect(change(rows / rows.std(axis=0)))))
        for change in (np.asarray, np.exp, np.round)
    )
    assert 50 / 2.5 <= normal <= 50 * 1.6
    assert max(skewed, tied) <= 50 * 1.6


@pytest.mark.parametrize("name", having("dependence", FEATURES))
def test_autocorrelation_is_allowed_for(name):
    noise = np.random.default_rng(0).normal(size=(32_000, 10))
    rows = signal.lfilter([0.19**0.5], [1, -0.9], noise, axis=0)
    rows[30_000:] += 5
    alarms = np.array(make_detector(name, LANG).update_many(rows))
    assert (alarms < 30_000).sum() <= 3
    assert (alarms >= 30_000).any()
    assert len(make_detector(f"{name}:dependence=ignore", LANG).update_many(rows[:30_000])) > 12


@pytest.mark.parametrize("name", [x for x in OURS if DETECTORS[x].handling != "budget"])
def test_cycles_bursts_and_smooth_signals_like_the_reference_raise_few_alarms(name):
    random, size = np.random.default_rng(0), 40_000
    noise = random.normal(size=(5, size))
    smooth = signal.lfilter([0.14], [1, -0.99], noise[:2])
    rows = np.column_stack([
        np.sin(np.arange(size) / 200) + 0.5 * noise[2],
        smooth[0] + 0.3 * noise[3],
        np.exp(smooth[1] / 2) * noise[4],
        random.normal(size=size).repeat(random.integers(5, 50, size))[:size],
    ])  # fmt: skip
    alarms = make_detector(name, LANG).fit(rows[:20_000]).detect(rows[20_000:])
    assert len(false_alarms(alarms)) <= 2


@pytest.mark.parametrize("name", [x for x in OURS if DETECTORS[x].handling != "budget"])
def test_the_whole_reference_counts(name):
    random = np.random.default_rng(0)
    table = random.normal(size=(10_000, 4)) + 3 * (np.arange(10_000) >= 5000)[:, None]
    detector = make_detector(name, LANG).fit(table)
    assert detector.update_many(random.permutation(table)[:3000]) == []
    assert detector.update_many(table[-2000:] + np.array([5, -5, 5, -5]))


@pytest.mark.parametrize("name", FEATURES)
def test_rows_that_differ_from_a_given_reference_from_the_first(name):
    rows = stable(2500, 10, tied=False).rows
    assert make_detector(name, LANG).fit(rows[:500]).update_many(rows[500:] + 2 * rows.std(axis=0))


@pytest.mark.parametrize("name", FEATURES)
def test_however_smooth_the_rows_a_departure_from_all_past_values_is_found(name):
    rows = np.sin(np.arange(6000)[:, None] / [17, 23, 29, 37])
    rows[5000:] += [3, -3, 3, -3]
    assert any(alarm >= 5000 for alarm in make_detector(name, LANG).update_many(rows))
