"""Rule 5: defaults can be trusted."""

import numpy as np
import pytest
from scipy import signal

from moadrift import make_detector
from moadrift.conformance.harness import (
    ALL,
    FEATURES,
    LANG,
    METHODS,
    TRAIN,
    having,
    in_pipeline,
    presets,
    stable,
)
from moadrift.core.contract import Block


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("features", [1, 10, 100])
@pytest.mark.parametrize("name", METHODS)
def test_at_most_two_false_alarms_in_100_000_rows(name, features, tied):
    block = stable(TRAIN + 100_000, features, tied)
    assert len(in_pipeline(name, LANG, block).alarms) <= 2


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
    accuracy, *_ = in_pipeline(spec, lang, Block(rows, random.integers(4, size=3500) * 1.0)).outcome
    assert accuracy == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("name", having("false_alarm_interval", FEATURES))
def test_false_alarms_come_as_often_as_asked(name):
    rows, spec = stable(50_000, 5, tied=False).rows, f"{name}:false_alarm_interval=2000"
    normal, skewed, tied = (
        len(make_detector(spec, LANG).update_many(change(rows / rows.std(axis=0))))
        for change in (np.asarray, np.exp, np.round)
    )
    assert 25 / 5 <= normal <= 25 * 2
    assert max(skewed, tied) <= 25 * 2


@pytest.mark.parametrize("name", having("dependence", FEATURES))
def test_memory_in_the_rows_is_allowed_for(name):
    noise = np.random.default_rng(0).normal(size=(32_000, 10))
    rows = signal.lfilter([0.19**0.5], [1, -0.9], noise, axis=0)
    rows[30_000:] += 5
    alarms = np.array(make_detector(name, LANG).update_many(rows))
    assert (alarms < 30_000).sum() <= 3
    assert (alarms >= 30_000).any()
    assert len(make_detector(f"{name}:dependence=ignore", LANG).update_many(rows[:30_000])) > 12


@pytest.mark.parametrize("name", FEATURES)
def test_rows_that_differ_from_a_given_reference_from_the_first(name):
    rows = stable(2500, 10, tied=False).rows
    assert make_detector(name, LANG).fit(rows[:500]).update_many(rows[500:] + 2 * rows.std(axis=0))


@pytest.mark.parametrize("name", FEATURES)
def test_however_long_the_memory_a_departure_from_all_past_values_is_found(name):
    rows = np.sin(np.arange(6000)[:, None] / [17, 23, 29, 37])
    rows[5000:] += [3, -3, 3, -3]
    assert any(alarm >= 5000 for alarm in make_detector(name, LANG).update_many(rows))
