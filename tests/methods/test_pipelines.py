"""SAND, PinagéDD and the α/β transformation."""

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, evaluate, make_detector, run_moa_task
from moadrift.conformance.harness import clusters, in_pipeline
from moadrift.core.contract import Block
from sklearn.ensemble import RandomForestClassifier
from support import DEMO, TREE, shared


def test_sand_keeps_its_budget_at_every_row(lang):
    random = np.random.default_rng(0)
    noise = random.normal(size=(1500, 4)), random.integers(5, size=1500)
    shares = [evaluate(noise, "sand", lang, rows=rows).req_labels for rows in (501, 502, 777, 1500)]
    assert max(shares) == 0.5
    assert evaluate(noise, "sand:budget=0.1", lang).req_labels == 0.1


def test_sand_asks_for_few_labels_where_it_is_sure(lang):
    block = clusters(change=6000)
    block.rows[:, :3] += 6 * np.eye(3)[block.labels.astype(int)]
    accuracy, labels, _ = in_pipeline("sand", lang, block).outcome
    assert (accuracy > 0.99, labels < 0.05) == (True, True)


def test_sand_finds_and_learns_a_new_class(lang):
    block = clusters(change=6000, rows=4000)
    new = 2000 + np.flatnonzero(np.random.default_rng(1).random(2000) < 0.2)
    block.rows[new], block.labels[new] = 0.3 * block.rows[new] + 9, 3
    # With no change test, only the outliers can raise an alarm.
    run = in_pipeline("sand:guard=100", lang, block)
    assert (2000 < run.alarms[0].row < 2400, run.alarms[0].threshold) == (True, 50)
    assert run.outcome[0] > 0.9
    known = Block(block.rows, np.minimum(block.labels, 2))
    assert in_pipeline("sand:guard=100,budget=1", lang, known).alarms == []


@pytest.mark.parametrize("spec", ["pinage", "pinage:preset=paper"])
def test_pinage_requests_no_label_and_is_blind_to_them(spec, lang):
    block = clusters()
    shuffled = np.r_[block.labels[:500], np.random.default_rng(0).permutation(block.labels[500:])]
    first, second = (evaluate((block.rows, y), spec, lang) for y in (block.labels, shuffled))
    assert (first.req_labels, first.own_model) == (0, True)
    assert first.alarms == second.alarms != []


@pytest.mark.parametrize("spec", ["sand", "sand:preset=paper", "pinage", "pinage:preset=paper"])
@pytest.mark.parametrize("train", [1, 3, 40])
def test_little_training_missing_labels_and_categories(spec, train):
    block = clusters(change=600, rows=1500)
    block.labels[1::3] = np.nan
    colours = np.array(["red", "green", None])[(block.rows[:, 0] // 1 % 3).astype(int)]
    frame = pd.DataFrame(block.rows).assign(colour=colours, y=block.labels)
    results = [evaluate(frame, spec, lang, train=train) for lang in ("java", "python")]
    assert results[0].agrees_with(results[1])


@pytest.mark.parametrize("plugin", ["SAND", "Pinage", "(PythonDetector -s sand)"])
def test_pipelines_work_in_the_wrapper_classifier(plugin):
    stream = f"-s (ArffFileStream -f ({DEMO}))"
    wrapped = run_moa_task(
        f"EvaluatePrequential {stream} -l (drift.UnsupervisedDriftClassifier -d {plugin})"
        " -e (WindowClassificationPerformanceEvaluator -w 3500)"
    ).iloc[-1]
    ours = run_moa_task(f"EvaluateUnsupervisedDrift {stream} -d {plugin} -r 1").iloc[-1]
    assert wrapped["classifications correct (percent)"] == pytest.approx(100 * ours.accuracy)


def test_a_pipeline_is_not_fed_rows_alone(lang):
    with pytest.raises(InputError, match="a model of its own"):
        make_detector("sand", lang).update([0.0])


@pytest.mark.parametrize("block", [7, None])
def test_alpha_beta_recovers_from_a_rescaling_with_no_labels(lang, block):
    stream = clusters(change=6000)
    stream.rows[2000:] = stream.rows[2000:] * [3, 0.5, 2, 1, 1, 1] + [10, -4, 0, 0, 5, 0]
    stream.rows[::40, 1] = np.nan
    settings = {"model": "moa:bayes.NaiveBayes", "block": block}
    result = evaluate((stream.rows, stream.labels), "iks", lang, handling="alpha-beta", **settings)
    assert (result.req_labels, result.refits > 0) == (0, True)
    assert min(accuracy for row, accuracy in result.curve if row > 2600) > 0.9
    assert evaluate((stream.rows, stream.labels), "never", **settings).accuracy < 0.7


def test_alpha_beta_falls_back_on_abrupt_insects():
    path, model = shared("data/abrupt-insects.arff.gz"), RandomForestClassifier(20)
    result = evaluate(path, "iks", model=model, handling="alpha-beta")
    assert result.req_labels > 0.2
    assert result.accuracy > evaluate(path, "never", model=model).accuracy + 0.1


def test_a_baseline_refuses_another_handling():
    with pytest.raises(InputError, match="handling cannot apply"):
        evaluate(DEMO, "periodic", model=TREE, handling="alpha-beta")
