"""The warning that comes before an alarm, which starts MOA's background learners."""

import numpy as np
import pytest
from moadrift import make_detector, run_moa_task

STABLE = 1500


def followed(detector, rows_a_deviation):
    """Gives the warning on each row, up to the first alarm of a drift that grows slowly."""
    rows = np.random.default_rng(0).normal(size=(STABLE + 4000, 3))
    rows[STABLE:, 0] += np.arange(4000) / rows_a_deviation
    warnings = []
    for row in rows:
        alarmed = detector.update(row)
        warnings.append(detector.warning_detected)
        if alarmed:
            return warnings
    pytest.fail("no alarm")


@pytest.mark.parametrize(
    ("spec", "slowness"),
    [
        ("multiscale", 1000),
        ("iks", 1000),
        ("kswin:stride=5", 150),
        ("ks:batch=100", 2000),
        ("spll", 1000),
    ],
)
def test_both_twins_warn_before_an_alarm_and_seldom_otherwise(spec, slowness):
    java, python = (followed(make_detector(spec, lang), slowness) for lang in ("java", "python"))
    assert java == python
    assert np.mean(java[:STABLE]) < 0.05
    assert any(java[STABLE:-1]) and not java[-1]


def test_a_stock_learner_starts_its_background_model():
    drift = (
        "ConceptDriftStream -s (generators.AgrawalGenerator -f 1)"
        " -d (generators.AgrawalGenerator -f 3) -p 6000 -w 4000"
    )
    learner = "drift.DriftDetectionMethodClassifier -l bayes.NaiveBayes -d Multiscale"
    curve = run_moa_task(f"EvaluatePrequential -l ({learner}) -s ({drift}) -i 10000 -f 100")
    first_alarm = curve["Change detected"].to_numpy().nonzero()[0][0]
    assert curve["Warning detected"][: first_alarm + 1].sum() > 0
