"""Rule 2: an independent oracle agrees. Each detector has a module in `oracles`."""

from importlib import import_module

import numpy as np
import pytest
from moadrift import make_detector

from .harness import METHODS, STANDALONE, alone, feed, in_pipeline, stream, with_teacher


@pytest.mark.parametrize("kind", ["continuous", "tied"])
@pytest.mark.parametrize("name", METHODS)
def test_a_plain_transcription_gives_the_same_alarms(name, kind):
    oracle = import_module(f"oracles.{name}")
    block = with_teacher(stream(kind))[getattr(oracle, "ROWS", slice(None))]
    compared = 0
    for spec in oracle.SPECS:
        expected = list(oracle.alarms(block, **make_detector(spec).get_params()))
        if name in STANDALONE:
            found = feed(alone(spec, "python"), block)
        else:
            found = in_pipeline(spec, "python", block).alarms
        assert [alarm.row for alarm in found] == [row for row, _ in expected], spec
        statistics = [statistic for _, statistic in expected]
        tolerance = getattr(oracle, "TOLERANCE", 1e-6)
        np.testing.assert_allclose([alarm.statistic for alarm in found], statistics, tolerance)
        compared += len(expected)
    assert compared > 0
