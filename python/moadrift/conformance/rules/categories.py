"""Rule 6: a category is a name, with no order."""

import numpy as np
import pytest

from moadrift import make_detector
from moadrift.conformance.harness import (
    CHANGE,
    FEATURES,
    LANG,
    METHODS,
    STANDALONE,
    alone,
    assert_same_alarms,
    clusters,
    false_alarms,
    feed,
    in_pipeline,
    needs_twins,
    with_teacher,
)
from moadrift.core.contract import Block

LEVELS = [2, 5, 300]
NOMINAL = (False,) * 6 + (True,) * len(LEVELS)


def with_categories(block, renamed=False):
    """Adds features whose shares shift, and which gain a category, where the numbers change."""
    random, columns = np.random.default_rng(0), []
    for levels in LEVELS:
        codes = random.integers(levels, size=len(block))
        codes[CHANGE:] = levels * random.random(len(block) - CHANGE) ** 2 + 0.5
        names = np.random.default_rng(levels).permutation(levels + 1)
        columns.append(np.where(random.random(len(block)) < 0.02, np.nan, codes))
        if renamed:
            columns[-1] = np.where(np.isnan(columns[-1]), np.nan, names[codes])
    return Block(np.column_stack([block.rows, *columns]), *block.columns)


def alarms_of(name, lang, block, nominal=NOMINAL):
    if name not in STANDALONE:
        return in_pipeline(name, lang, block, nominal=nominal).alarms
    detector = alone(name, lang)
    detector.declare_nominal(nominal)
    return feed(detector, block)


@pytest.fixture(scope="module")
def numbers():
    return with_teacher(clusters(rows=4500))


@pytest.mark.parametrize("name", METHODS)
def test_renaming_categories_changes_nothing(name, numbers):
    """New codes are also what another order of first appearance gives."""
    blocks = [with_categories(numbers, renamed) for renamed in (False, True)]
    if name in STANDALONE:
        first, second = (alarms_of(name, LANG, block) for block in blocks)
        assert first
        assert_same_alarms(second, first)
    else:
        one, other = (in_pipeline(name, LANG, block, nominal=NOMINAL) for block in blocks)
        assert_same_alarms(other.alarms, one.alarms)
        assert other.outcome == one.outcome


@needs_twins
@pytest.mark.parametrize("name", FEATURES)
def test_twins_agree_on_categories_after_a_long_reference(name, numbers):
    rows = with_categories(numbers).rows
    twins = [make_detector(name, lang) for lang in ("java", "python")]
    for twin in twins:
        twin.declare_nominal(NOMINAL)
    assert_same_alarms(*(twin.fit(rows[:2900]).detect(rows[2900:]) for twin in twins))


@pytest.mark.parametrize("name", METHODS)
def test_thousands_of_stable_categories_raise_no_alarm(name):
    """Codes count up as categories first appear, so they rise throughout."""
    block, random = with_teacher(clusters(change=10_000, rows=10_000)), np.random.default_rng(0)
    columns = []
    for drawn in (random.integers(10_000, size=10_000), random.zipf(1.3, 10_000) % 3000):
        _, first_rows, places = np.unique(drawn, return_index=True, return_inverse=True)
        columns.append(first_rows.argsort().argsort()[places])
    block = Block(np.column_stack([block.rows, *columns]), *block.columns)
    assert false_alarms(alarms_of(name, LANG, block, (False,) * 6 + (True, True))) == []


@pytest.mark.parametrize("name", FEATURES)
def test_an_unseen_category_is_a_change(name):
    random = np.random.default_rng(0)
    codes = np.r_[random.choice([0.0, 2], CHANGE), random.choice([0.0, 1, 1, 2], 2000)]
    alarms = alarms_of(name, LANG, Block(codes[:, None]), (True,))
    assert alarms
    assert alarms[0].row >= CHANGE
