"""One configuration, one driver and one table of metrics, through every interface."""

import inspect
from dataclasses import fields

import numpy as np
import pytest
import typer.main
from hypothesis import given
from hypothesis import strategies as st
from moadrift import InputError, Live, evaluate, make_detector, run_moa_task
from moadrift.bench.cell import make_cell
from moadrift.bench.curve import Curve
from moadrift.bench.grid_file import KEYS
from moadrift.bridge.jvm import java
from moadrift.bridge.learners import make_learner
from moadrift.bridge.loop import Loop
from moadrift.cli import app
from moadrift.core.config import DEFAULT_DETECTOR, LoopOptions, ReadOptions, RunConfig
from moadrift.core.contract import Block, Setting
from sklearn.naive_bayes import GaussianNB
from support import DEMO, TREE, step_frame

OPTIONS = {option.name for group in (LoopOptions, ReadOptions) for option in fields(group)}
HANDLINGS = [str(name) for name in java("moadrift.task.RunOptions")().handling.choices()]


def test_every_option_reaches_every_interface():
    commands = typer.main.get_command(app).commands
    for name in ("run", "tune"):
        assert {parameter.name for parameter in commands[name].params} >= OPTIONS
    assert set(inspect.signature(evaluate).parameters) >= OPTIONS
    assert all(f"\n    {name}: " in evaluate.__doc__ for name in OPTIONS)
    assert OPTIONS - set(KEYS) == {"seed", "data"}


def test_moa_has_the_same_options_and_defaults():
    run = java("moadrift.task.RunOptions")()
    in_java = {str(x.getName()): x.getDefaultCLIString() for x in run.getOptions().getOptionArray()}
    assert set(in_java) == {option.name for option in fields(LoopOptions)}
    for option in fields(LoopOptions):
        assert option.default is None or in_java[option.name] == str(option.default)
    assert str(run.detector.getDefaultCLIString()).lower() == DEFAULT_DETECTOR


@pytest.mark.parametrize("handling", HANDLINGS)
@pytest.mark.parametrize(
    ("plugin", "spec"),
    [("Multiscale", "multiscale"), ("Frugal", "frugal"), ("(PythonDetector -s ks)", "ks")],
)
def test_moas_task_gives_evaluates_results(plugin, spec, handling):
    options = f"-d {plugin} -h {handling} -y 20 -r 3 -t 400"
    curve = run_moa_task(f"EvaluateUnsupervisedDrift -s (ArffFileStream -f ({DEMO})) {options}")
    result = evaluate(DEMO, spec, model=TREE, handling=handling, label_delay=20, seed=3, train=400)
    assert curve.attrs["alarms"] == result.alarms != []
    for name in ("accuracy", "balanced_accuracy", "f1", "kappa", "req_labels", "refits"):
        assert curve[name].iloc[-1] == result[name]


@pytest.mark.parametrize(
    ("spec", "option", "value"),
    [
        ("iks", "budget", 0.01),
        ("iks", "without", "alarms"),
        ("frugal", "cooldown", 10),
        ("periodic", "cooldown", 0),
        ("never", "handling", "alpha-beta"),
        ("sand", "handling", "alpha-beta"),
        ("sand", "handling", "replace"),
    ],
)
def test_an_option_that_cannot_apply_is_refused_and_not_recorded(spec, option, value):
    with pytest.raises(InputError, match=f"{option} cannot apply"):
        evaluate(DEMO, spec, model=TREE, **{option: value})
    recorded = evaluate(DEMO, spec, model=TREE, rows=600)[option]
    assert recorded == ("replace" if spec == "never" else None)
    plain, beside = (make_cell(RunConfig(DEMO, spec, **x), "") for x in ({}, {option: value}))
    assert plain.key == beside.key


def test_live_and_moa_refuse_it_too():
    rows, labels = step_frame().iloc[:, :3], step_frame().kind
    with pytest.raises(InputError, match="budget cannot apply"):
        Live(GaussianNB().fit(rows, labels), rows, labels, "iks", handling="replace", budget=0.2)
    with pytest.raises(InputError, match="cooldown cannot apply"):
        run_moa_task("EvaluateUnsupervisedDrift -d Periodic -c 5 -i 600")


def test_whole_alarms_reach_the_result(lang):
    frame = step_frame().assign(b=0.5)
    alarm = make_detector("iks").detect(frame[["a", "b", "c"]])[0]
    first = evaluate(frame, "iks", lang, TREE).evidence[0]
    assert (first["row"], first["features"]) == (alarm.row, list(alarm.names))
    assert (first["statistic"], first["threshold"]) == pytest.approx(alarm[1:3])


def test_a_step_has_the_models_own_probabilities():
    rows = step_frame()[["a", "b", "c"]].to_numpy()
    block = Block(rows, (rows[:, 0] > rows[:, 1]) * 1.0)
    setting = Setting((False,) * 3, make_learner(GaussianNB()))
    loop = Loop(make_detector("never"), "java", setting, LoopOptions(), probabilities=True)
    step, model = loop.push(block), GaussianNB().fit(rows[:500], block.labels[:500])
    assert (step.rows, step.probabilities.classes.tolist()) == (range(500, 2000), [0, 1])
    np.testing.assert_allclose(step.probabilities.rows, model.predict_proba(rows[500:]))


@given(st.integers(1, 3000), st.lists(st.integers(1, 9000), min_size=1, max_size=6))
def test_the_curve_is_the_mean_of_each_stretch(first, sizes):
    ends = np.cumsum([first, *sizes])
    right = np.random.default_rng(first).integers(2, size=ends[-1]) * 1.0
    curve = Curve()
    for start, end in zip(ends, ends[1:]):  # noqa: RUF007
        curve.add(range(start, end), right[start:end], np.ones(end - start))
    edges, shares = zip(*curve.points())
    means = [right[start:end].mean() for start, end in zip([first, *edges], edges)]
    assert (edges[-1], shares) == (ends[-1], pytest.approx(means, abs=1e-4))
    assert len(edges) <= 100
