"""Rule 2: an independent oracle agrees.

An oracle is a module `oracles.NAME` with `SPECS`, the settings to compare, and
`alarms(block, **params)`, which yields each alarm's row and statistic. `ROWS` may shorten the
stream for a slow one, and `TOLERANCE` is for one whose library solves or rounds differently.
"""

import os
from importlib import import_module

import numpy as np
import pytest

from moadrift.conformance import CHOSEN
from moadrift.conformance.harness import (
    DETECTORS,
    LANGS,
    METHODS,
    STANDALONE,
    alone,
    feed,
    in_pipeline,
    stream,
    with_teacher,
)
from moadrift.registry import find_detector


@pytest.mark.parametrize("kind", ["continuous", "tied"])
@pytest.mark.parametrize("name", METHODS)
def test_a_plain_transcription_gives_the_same_alarms(name, kind):
    # `moadrift check` may run from an installed package, which comes without our oracles.
    load = pytest.importorskip if CHOSEN in os.environ else import_module
    oracle = load(f"oracles.{DETECTORS[name].name}")
    block = with_teacher(stream(kind))[getattr(oracle, "ROWS", slice(None))]
    compared = 0
    for spec in oracle.SPECS:
        expected = list(oracle.alarms(block, **find_detector(spec).get_params()))
        if name in STANDALONE:
            found = feed(alone(spec, LANGS[-1]), block)
        else:
            found = in_pipeline(spec, LANGS[-1], block).alarms
        assert [alarm.row for alarm in found] == [row for row, _ in expected], spec
        statistics = [statistic for _, statistic in expected]
        tolerance = getattr(oracle, "TOLERANCE", 1e-6)
        np.testing.assert_allclose([alarm.statistic for alarm in found], statistics, tolerance)
        compared += len(expected)
    assert compared > 0
