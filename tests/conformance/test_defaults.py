"""Rule 5: defaults can be trusted. The twins agree, so the quicker one stands for both."""

import numpy as np
import pytest
from moadrift import make_detector
from moadrift.core.contract import Block

from .harness import ALL, FEATURES, METHODS, TRAIN, in_pipeline, presets, stable


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("features", [1, 10, 100])
@pytest.mark.parametrize("name", METHODS)
def test_at_most_two_false_alarms_in_100_000_rows(name, features, tied):
    block = stable(TRAIN + 100_000, features, tied)
    assert len(in_pipeline(name, "java", block).alarms) <= 2


@pytest.mark.parametrize("name", FEATURES)
def test_a_shift_of_one_deviation_in_any_10_of_20_features_is_found(name):
    found = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        change = random.integers(2500, 3500)
        rows = stable(change + 2000, 20, tied=False, seed=seed).rows
        moved = random.choice(20, 10, replace=False)
        rows[change:, moved] += random.choice([-1, 1], 10) * rows[:, moved].std(axis=0)
        found += any(row >= change for row in make_detector(name, "java").update_many(rows))
    assert found >= 19


@pytest.mark.parametrize("spec", presets(ALL))
def test_random_labels_are_predicted_at_chance(spec, lang):
    random = np.random.default_rng(0)
    rows = random.normal(size=(3500, 5)) + (np.arange(3500) // 700)[:, None]
    accuracy, *_ = in_pipeline(spec, lang, Block(rows, random.integers(4, size=3500) * 1.0)).outcome
    assert accuracy == pytest.approx(0.25, abs=0.03)
