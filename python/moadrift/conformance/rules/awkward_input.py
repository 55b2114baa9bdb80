"""Rule 4: odd values neither blind a detector nor set it off, and wrong input is refused."""

import math

import numpy as np
import pytest

from moadrift import InputError, make_detector
from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.jvm import java
from moadrift.bridge.options import set_options
from moadrift.conformance.harness import (
    ALL,
    CHANGE,
    DETECTORS,
    FEATURES,
    LANG,
    METHODS,
    STANDALONE,
    alone,
    awkward,
    clusters,
    false_alarms,
    feed,
    in_pipeline,
    needs_twins,
    stable,
    stream,
    with_teacher,
)
from moadrift.core.contract import Block
from moadrift.core.params import declared_params
from moadrift.core.row_by_row import RowByRow


@pytest.mark.parametrize("kind", ["continuous", "tied", "awkward"])
@pytest.mark.parametrize("name", METHODS)
def test_the_change_is_found_and_nothing_before_it(name, kind):
    alarms = in_pipeline(name, LANG, stream(kind)).alarms
    assert alarms
    assert CHANGE <= alarms[0].row <= CHANGE + 2000
    if not isinstance(DETECTORS[name], RowByRow):
        assert all(math.isfinite(alarm.statistic) for alarm in alarms)


@pytest.mark.parametrize("name", METHODS)
def test_odd_values_raise_no_alarm(name):
    block = awkward(clusters(seed=1, change=20_000, rows=20_000))
    assert false_alarms(in_pipeline(name, LANG, block).alarms) == []


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("value", [0.0, math.nan])
def test_a_stream_of_one_value_raises_no_alarm(name, lang, value):
    block = Block(np.full((4000, 2), value), np.arange(4000) % 2.0)
    assert in_pipeline(name, lang, block).alarms == []


@pytest.mark.parametrize("name", FEATURES)
@pytest.mark.parametrize("change", ["missing", "new category"])
def test_what_was_never_seen_is_a_change(name, lang, change):
    rows = stable(6000, 4, tied=change != "missing").rows
    if change != "missing":
        rows[:, :2] = 0
    affected = CHANGE + np.flatnonzero(np.random.default_rng(0).random(3000) < 0.6)
    rows[affected, :2] = math.nan if change == "missing" else 1
    alarms = make_detector(name, lang).update_many(rows)
    assert alarms
    assert CHANGE <= alarms[0] <= CHANGE + 2000


@needs_twins
@pytest.mark.parametrize("name", ALL)
def test_wrong_parameters_are_refused_in_the_same_words(name):
    plugin = java(f"{DETECTOR_PACKAGE}.{type(DETECTORS[name]).__name__}")()
    for key, param in declared_params(type(DETECTORS[name])).items():
        wrong = ["NaN", "word"] if param.choices else ["NaN", "word", param.low - 1, param.high + 1]
        for value in wrong + [param.low + 0.5] * isinstance(param.default, int):
            with pytest.raises(InputError, match=key) as in_python:
                make_detector(f"{name}:{key}={value}")
            with pytest.raises(InputError) as in_java:
                set_options(plugin, {key: value})
            assert str(in_python.value) == f"{DETECTORS[name].name}: {in_java.value}"
    with pytest.raises(InputError, match="no parameter 'colour'"):
        make_detector(f"{name}:colour=red")


@pytest.mark.parametrize("name", STANDALONE)
def test_a_row_of_the_wrong_width_is_refused_and_changes_nothing(name, lang):
    block = with_teacher(stream("continuous"))[2000:]
    detector = alone(name, lang)
    alarms = feed(detector, block[:990])
    for width in (5, 7):
        with pytest.raises(ValueError, match=f"6 features, got {width}"):
            detector.update(np.zeros(width), 0, confidence=1, label=0)
        with pytest.raises(ValueError, match=f"6 features, got {width}"):
            feed(detector, Block(np.zeros((2, width)), *np.ones((3, 2))))
    assert alarms + feed(detector, block[990:]) == feed(alone(name, lang), block)
