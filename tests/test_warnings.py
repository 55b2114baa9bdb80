"""The warning that comes before an alarm, which starts MOA's background learners."""

import numpy as np
import pytest
from moadrift import make_detector, run_moa_task

STABLE = 4000


def followed(detector, rows_a_deviation, seed=0):
    """Gives the warning on each row, up to the first alarm of a drift that grows slowly."""
    rows = np.random.default_rng(seed).normal(size=(STABLE + 4000, 3))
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
        ("nndvi", 1000),
        ("hdddm", 1000),
        ("bndm", 1000),
        ("kdq", 1000),
    ],
)
def test_both_twins_warn_before_an_alarm_and_seldom_otherwise(spec, slowness):
    """One test of a long window warns for hundreds of rows, so the share takes several streams."""
    runs = [followed(make_detector(spec, "java"), slowness, seed) for seed in range(4)]
    assert followed(make_detector(spec), slowness) == runs[0]
    assert np.mean([each for run in runs for each in run[:STABLE]]) < 0.05
    assert any(runs[0][STABLE:-1]) and not runs[0][-1]


def followed_model(detector, seed):
    """As `followed`, 20 rows at a time, for a model that loses its confidence and its skill."""
    random, warnings = np.random.default_rng(seed), []
    for start in range(0, STABLE + 3000, 20):
        harm = min(1, max(0, start - STABLE) / 1500) ** 2
        rows = random.normal(size=20)
        said = (rows > 0) & (random.random(20) > harm)
        if detector.update_many(rows, said, confidences=random.beta(9, 1 + 9 * harm, 20)):
            break
        warnings.append(detector.warning_detected)
    return warnings


@pytest.mark.parametrize(("spec", "least"), [("bdcp", 8), ("c2d2:batch=200", 2)])
def test_watchers_of_the_model_warn_before_an_alarm(spec, least):
    """`c2d2` compares adjacent batches, so it often passes both levels at once, or neither."""
    runs = [followed_model(make_detector(spec, "java"), seed) for seed in range(8)]
    assert followed_model(make_detector(spec), 0) == runs[0]
    assert np.mean([each for run in runs for each in run[: STABLE // 20]]) < 0.05
    assert sum(any(run[STABLE // 20 :]) for run in runs) >= least


def test_a_stock_learner_starts_its_background_model():
    drift = (
        "ConceptDriftStream -s (generators.AgrawalGenerator -f 1)"
        " -d (generators.AgrawalGenerator -f 3) -p 6000 -w 4000"
    )
    learner = "drift.DriftDetectionMethodClassifier -l bayes.NaiveBayes -d Multiscale"
    curve = run_moa_task(f"EvaluatePrequential -l ({learner}) -s ({drift}) -i 10000 -f 100")
    first_alarm = curve["Change detected"].to_numpy().nonzero()[0][0]
    assert curve["Warning detected"][: first_alarm + 1].sum() > 0
