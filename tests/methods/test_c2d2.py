import numpy as np
import pytest
from moadrift import InputError, evaluate, make_detector, run_moa_task
from sklearn.metrics import normalized_mutual_info_score
from support import DEMO, TREE, cli

STREAM = (
    "ConceptDriftStream -s (generators.AgrawalGenerator -f 1)"
    " -d (generators.AgrawalGenerator -f 3 -i 2) -p 2500 -w 1000"
)
PROTOCOL = {"model": TREE, "train": 1000, "cooldown": 0, "rows": 10_000}


def test_symmetrical_uncertainty_is_normalised_mutual_information(lang):
    random = np.random.default_rng(0)
    labels = random.integers(4, size=2000)
    noisy = [
        np.where(random.random(2000) < p, labels, random.integers(4, size=2000))
        for p in (0, 0.5, 1)
    ]
    rows = np.column_stack([*noisy, (random.random(2000) < 0.97) | (labels == 0), np.ones(2000)])
    detector = make_detector("c2d2:form=labels", lang)
    detector.update_many(rows, labels=labels)
    for end, *column in detector.explanation():
        batch = slice(int(end) - 999, int(end) + 1)
        expected = [
            normalized_mutual_info_score(x, labels[batch]) for x in rows[batch].T.astype(int)
        ]
        assert column == pytest.approx(expected, abs=1e-12)
    assert detector.explanation()[:, 0].tolist() == [999, 1999]


@pytest.mark.parametrize("score", ["signed", "absolute", "weighted"])
def test_alarms_do_not_depend_on_the_signs_of_an_svd(score, monkeypatch):
    random, svd = np.random.default_rng(0), np.linalg.svd
    detector = make_detector(f"c2d2:form=offline,batch=100,score={score}")
    detector.update_many(random.normal(size=(1000, 8)), labels=random.integers(3, size=1000))
    expected = detector.hindsight()

    def flipped(matrix, **options):
        u, s, vt = svd(matrix, **options)
        signs = random.choice([-1, 1], len(s))
        return u * signs, s, vt * signs[:, None]

    monkeypatch.setattr(np.linalg, "svd", flipped)
    assert expected
    assert all(detector.hindsight() == expected for _ in range(20))


@pytest.mark.parametrize("block", [7, None])
def test_the_offline_form_replays_its_marks_on_a_fresh_stream(lang, block):
    spec = "c2d2:form=offline"
    result = evaluate(f"moa:{STREAM}", spec, lang, block=block, **PROTOCOL)
    assert (result.offline, result.req_labels, result.alarms) == (True, 1, [2999])
    timer = evaluate(f"moa:{STREAM}", "periodic:every=2000", **PROTOCOL | {"cooldown": None})
    # Until the timer's second refit, both have refitted once, at the same row.
    assert [x for x in result.curve if x[0] <= 5000] == [x for x in timer.curve if x[0] <= 5000]
    assert np.shape(result.explanation) == (10, 10)
    plugin = "C2D2 -f offline" if lang == "java" else f"PythonDetector -s {spec}"
    curve = run_moa_task(f"EvaluateUnsupervisedDrift -s ({STREAM}) -d ({plugin}) -t 1000 -i 10000")
    assert (curve.attrs["alarms"], curve.accuracy.iloc[-1]) == (result.alarms, result.accuracy)


def test_only_labels_reveal_a_change_of_the_labels(lang):
    with_labels = evaluate(f"moa:{STREAM}", "c2d2:form=labels", lang, **PROTOCOL)
    assert (with_labels.alarms[0], with_labels.req_labels, with_labels.offline) == (2999, 1, False)
    without = evaluate(f"moa:{STREAM}", "c2d2", lang, **PROTOCOL)
    assert (without.alarms, without.req_labels) == ([], 0)


def test_the_offline_form_refuses_a_pipe_and_a_stock_task():
    done = cli("run", "-", "--detector", "c2d2:preset=paper", input=DEMO.read_text(), ok=False)
    assert "cannot use a pipe" in done.stderr
    with pytest.raises(InputError, match="offline"):
        run_moa_task(
            "EvaluatePrequential -l (drift.UnsupervisedDriftClassifier -d (C2D2 -p paper))"
        )
