"""The budget handling, the baseline `sampled`, and late labels."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from moadrift import InputError, evaluate, make_detector, read_stream, run_moa_task
from moadrift.bench.grid_file import load_grid
from moadrift.bridge.learners import make_learner
from moadrift.bridge.loop import Loop
from moadrift.core.config import LoopOptions
from moadrift.core.contract import Block, Setting
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from support import DEMO, TREE, cli, shared

BAYES = "moa:bayes.NaiveBayes"


def wandering(rows, seed=0, calm=0):
    """After `calm` rows, features and boundary jump every 300."""
    random = np.random.default_rng(seed)
    shift = np.maximum(0, np.arange(rows) - calm) // 300 % 5
    values = random.normal(size=(rows, 3)) + shift[:, None]
    return values, (values[:, 0] + 0.3 * random.normal(size=rows) > shift).astype(int)


def outcome(result):
    return result.accuracy, result.req_labels, result.refits, result.alarms


@settings(max_examples=25)
@given(
    budget=st.floats(0, 1),
    spec=st.sampled_from(["frugal", "iks:window=100", "sampled"]),
    calm=st.integers(0, 1000),
    delay=st.integers(0, 200),
)
def test_the_budget_holds_after_every_row(budget, spec, calm, delay):
    rows, labels = wandering(1500, calm, calm)
    block, setting = Block(rows, labels * 1.0), Setting((False,) * 3, make_learner(BAYES))
    handling = None if spec == "sampled" else "budget"
    options = LoopOptions(train=100, handling=handling, budget=budget, label_delay=delay)
    loop = Loop(make_detector(spec), "java", setting, options)
    loop.push(block[:100])
    requests = [len(loop.push(block[row : row + 1]).requests) for row in range(100, 1500)]
    shares = np.cumsum(requests) / np.arange(1, 1401)
    assert shares[-1] == loop.req_labels
    assert max(shares) <= budget + 1e-12
    assert shares[-1] > 0 or budget < 0.1


@pytest.mark.parametrize("delay", [0, 37])
@pytest.mark.parametrize(
    ("spec", "handling"),
    [("frugal", None), ("sampled", None), ("iks", "replace"), ("iks", "alpha-beta")]
    + [(spec, "budget") for spec in ("iks", "studd", "bdcp")],
)
def test_no_block_size_or_language_changes_a_result(spec, handling, delay):
    options = {"model": BAYES, "handling": handling, "label_delay": delay}
    first, *others = (
        outcome(evaluate(wandering(2000), spec, lang, block=block, **options))
        for lang, block in [("java", None), ("java", 1), ("python", 7)]
    )
    assert others == [first, first]
    assert first[2] > 0 or spec in ("studd", "bdcp")


def test_labels_are_saved_while_it_is_calm_and_spent_after_a_change():
    rows, labels = wandering(31_500, calm=29_700)
    block, setting = Block(rows, labels * 1.0), Setting((False,) * 3, make_learner(BAYES))
    loop = Loop(make_detector("frugal"), "java", setting, LoopOptions())
    loop.push(block[:30_000])
    assert 0.01 < loop.req_labels < 0.05
    assert len(loop.push(block[30_000:]).requests) > 0.2 * 1500


def test_drift_in_the_labels_alone_is_mended_with_no_alarm():
    rows = np.random.default_rng(0).normal(size=(15_000, 3))
    labels = np.where(np.arange(len(rows)) < 6000, rows[:, 0], rows[:, 1]) > 0
    result = evaluate((rows, labels), "frugal", model=BAYES)
    assert result.alarms == [] and result.curve[-5][1] > 0.9


def test_frugal_beats_both_timers_on_real_data():
    path = shared("data/gas-sensor-batches1-6.arff.gz")
    frugal, *timers = (evaluate(path, x, model=BAYES) for x in ("frugal", "sampled", "periodic"))
    assert frugal.req_labels <= 0.1
    assert frugal.accuracy > max(timer.accuracy for timer in timers) + 0.02


@pytest.mark.parametrize("delay", [0, 130])
@pytest.mark.parametrize(("spec", "every", "step"), [("sampled", 20, 10), ("periodic", 200, 1)])
def test_the_timers_do_what_a_plain_loop_does(spec, every, step, delay):
    rows, labels = wandering(1100)
    right = 0
    for start in range(200, 1100, 10):
        asked_until = 200 + max(0, start - delay - 200) // every * every
        known = [*range(200), *range(200 + step - 1, asked_until, step)][-200:]
        model = GaussianNB().fit(rows[known], labels[known])
        right += (model.predict(rows[start : start + 10]) == labels[start : start + 10]).sum()
    result = evaluate((rows, labels), spec, model=GaussianNB(), train=200, label_delay=delay)
    assert result.accuracy == right / 900


def test_a_model_without_probabilities_serves_a_budget_but_not_bdcp():
    data = wandering(6000)
    frugal, never = (evaluate(data, x, model=RidgeClassifier()) for x in ("frugal", "never"))
    assert frugal.accuracy > never.accuracy
    for handling in ("replace", "budget"):
        with pytest.raises(InputError, match="no predict_proba"):
            evaluate(data, "bdcp", model=RidgeClassifier(), handling=handling)


@pytest.mark.parametrize("spec", ["sand", "pinage", "c2d2:form=labels"])
def test_methods_that_wait_for_labels_refuse_a_delay_and_a_budget(spec, lang):
    with pytest.raises(InputError, match="neither live nor with a label delay"):
        evaluate(DEMO, spec, lang, TREE, label_delay=5)
    with pytest.raises(InputError, match=r"no budget can bound|handling cannot apply"):
        evaluate(DEMO, spec, lang, TREE, handling="budget")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 10}, "budget must be a number from 0 to 1, got '10'"),
        ({"label_delay": -1}, "label_delay must be a whole number from 0"),
        ({"without": "luck"}, "without must be one of nothing, alarms"),
        ({"model": "simulated"}, "expected a real model"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        evaluate(DEMO, "frugal", **{"model": TREE} | options)


def test_the_task_and_the_wrapper_agree_with_evaluate():
    result = evaluate(DEMO, "frugal", model=TREE, budget=0.05, label_delay=20, seed=1)
    stream, options = f"-s (StrictArffStream -f {DEMO})", "-u 0.05 -y 20"
    for detector in ("Frugal", "(PythonDetector -s frugal)"):
        line = run_moa_task(
            f"EvaluateUnsupervisedDrift {stream} -d {detector} {options} -r 1"
        ).iloc[-1]
        assert (line.accuracy, line.req_labels, line.refits) == outcome(result)[:3]
    wrapper = f"-l (drift.UnsupervisedDriftClassifier -d Frugal {options})"
    evaluator = "-e BasicClassificationPerformanceEvaluator"
    line = run_moa_task(f"EvaluatePrequential {stream} {wrapper} {evaluator}").iloc[-1]
    assert (line.req_labels, line.refits) == outcome(result)[1:3]
    guessed = (read_stream(DEMO)["class"].cat.codes[:500] == 0).sum()
    right = line["classifications correct (percent)"] / 100 * 4000 - guessed
    assert right == pytest.approx(result.accuracy * 3500)


def test_run_and_its_report_show_sampled_beside_frugal(tmp_path):
    options = ["--model", TREE, "--budget", 0.05, "--label-delay", 9, "--no-memory", "--json"]
    done = cli("run", DEMO, "--detector", "frugal", *options, "--out", tmp_path)
    shown = [(x["detector"], x["budget"], x["label_delay"]) for x in json.loads(done.stdout)]
    assert shown == [
        ("frugal", 0.05, 9), ("never", None, 9), ("periodic", None, 9), ("sampled", 0.05, 9),
    ]  # fmt: skip
    summary = pd.read_csv(tmp_path / "summary.csv").set_index("method")
    assert summary.req_labels["sampled"] == 0.05 >= summary.req_labels["frugal"]
    assert summary.group.nunique() == 1


def test_a_grid_of_budgets_runs_the_unaffected_baselines_once(write):
    head = f"streams = ['{DEMO}']\ndetectors = ['frugal', 'iks']\nhandling = 'budget'\n"
    cells = load_grid(write("g.toml", f"{head}[[part]]\nbudget = 0.02\n[[part]]\nbudget = 1")).cells
    methods = ["frugal", "iks + budget", "never", "periodic", "sampled"]
    assert [cell.describe()["method"] for cell in cells] == 2 * methods
    assert (len({cell.group for cell in cells}), len({cell.key for cell in cells})) == (2, 8)
    with pytest.raises(InputError, match="without must be one of"):
        load_grid(write("g.toml", f"{head}without = 'luck'"))
