"""Rule 1: twins agree."""

import numpy as np
import pytest

from moadrift import make_detector
from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.jvm import java
from moadrift.conformance.harness import (
    ALL,
    FEATURES,
    STANDALONE,
    alone,
    assert_same_alarms,
    feed,
    feed_row,
    in_pipeline,
    needs_twins,
    presets,
    stream,
    with_teacher,
)
from moadrift.core.params import declared_params

pytestmark = needs_twins

KINDS = ["continuous", "tied", "awkward", "persistent", "real"]


@pytest.mark.parametrize("spec", presets(ALL))
def test_parameters_defaults_and_help_are_the_same(spec):
    detector = make_detector(spec)
    plugin = java(f"{DETECTOR_PACKAGE}.{type(detector).__name__}")()
    plugin.getOptions().setViaCLIString("-p paper" if "paper" in spec else "")
    options = {str(option.getName()): option for option in plugin.getOptions().getOptionArray()}
    params = declared_params(type(detector))
    assert set(options) == set(params)
    for name, param in params.items():
        assert param.checked(name, str(options[name].getValueAsCLIString())) == getattr(
            detector, name
        )
        assert str(options[name].getPurpose()).startswith(param.help)
    assert str(plugin.needs()).lower() == detector.needs
    assert plugin.traits().readsConfidence() == detector.reads_confidence
    assert plugin.getPurposeString() == type(detector).__doc__.splitlines()[0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("spec", presets(STANDALONE))
def test_alone(spec, kind):
    block = with_teacher(stream(kind))
    assert_same_alarms(feed(alone(spec, "java"), block), feed(alone(spec, "python"), block))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("spec", presets(ALL))
def test_in_a_pipeline(spec, kind):
    in_java, in_python = (in_pipeline(spec, lang, stream(kind)) for lang in ("java", "python"))
    assert_same_alarms(in_java.alarms, in_python.alarms)
    assert in_java.outcome == in_python.outcome


@pytest.mark.parametrize("name", STANDALONE)
def test_statistic_and_warning_at_every_row(name):
    block = with_teacher(stream("tied"))[1500:3600]

    def statistics(lang):
        detector = alone(name, lang)
        return [
            (feed_row(detector, block, row), detector.statistic, detector.warning_detected)
            for row in range(len(block))
        ]

    np.testing.assert_allclose(statistics("java"), statistics("python"), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("spec", presets(FEATURES))
def test_nominal_features_and_equal_eigenvalues(spec):
    """Categories in strict rotation make one-hot columns whose variances are exactly equal."""
    rows = np.column_stack([np.arange(2400) % 5, np.arange(2400) // 5 % 5]).astype(float)
    rows[1500:, 0] = np.minimum(rows[1500:, 0], 1)
    twins = [make_detector(spec, lang) for lang in ("java", "python")]
    for twin in twins:
        twin.declare_nominal([True, True])
    assert_same_alarms(*(twin.detect(rows) for twin in twins))
