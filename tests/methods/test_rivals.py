"""Supervised detectors, models that keep learning, and the baselines no-change and random."""

import json

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, evaluate, load_detector, make_detector, run_moa_task
from moadrift.bench.grid_file import load_grid
from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.learners import make_learner
from moadrift.bridge.loop import Loop
from moadrift.bridge.options import from_cli
from moadrift.core.config import LoopOptions
from moadrift.core.contract import Block, Setting
from river import linear_model, preprocessing, tree
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.naive_bayes import GaussianNB
from support import DEMO, TREE, shared

LEARNING = {"handling": "incremental", "model": TREE}
STOCK = ["ADWINChangeDetector", "CusumDM", "DDM", "EDDM", "HDDM_A_Test", "HDDM_W_Test -d 0.01"]
STOCK += ["PageHinkleyDM", "RDDM", "SEEDChangeDetector", "STEPD", "EWMAChartDM"]
STOCK += ["SeqDrift2ChangeDetector"]


def flip(rows=2000):
    """The features never move, and the rule is reversed halfway."""
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 3))
    noisy = values[:, 0] + random.normal(0, 0.4, rows)
    return values, ((noisy > 0) ^ (np.arange(rows) >= rows // 2)) * 1


@pytest.mark.parametrize("options", STOCK)
def test_moas_detectors_alarm_as_alone_on_the_errors(options):
    rows, labels = flip()
    model = GaussianNB().fit(rows[:300], labels[:300])
    alone = from_cli(options, f"{DETECTOR_PACKAGE}.ChangeDetector")
    alone.prepareForUse()
    alone.resetLearning()
    expected, starts, start = [], [], 300
    for row, wrong in enumerate(model.predict(rows[300:]) != labels[300:], 300):
        alone.input(float(wrong))
        if alone.getChange():
            expected.append(row)
            starts.append(start)
        if alone.getChange() or not alone.getWarningZone():
            start = row + 1
    result = evaluate((rows, labels), f"moa:{options}", model=FrozenEstimator(model), train=300)
    assert [alarm["start"] for alarm in result.evidence] == starts
    assert result.alarms == expected != []
    assert (result.req_labels, result.lang) == (1, "java")


@pytest.mark.parametrize("handling", ["replace", "incremental"])
@pytest.mark.parametrize("spec", ["moa:HDDM_A_Test", "river:HDDMA"])
def test_a_quick_alarm_does_not_bring_back_the_old_concept(spec, handling):
    result = evaluate(flip(), spec, model="moa:bayes.NaiveBayes", handling=handling)
    assert min(accuracy for end, accuracy in result.curve if end > 1300) > 0.75


def test_a_supervised_detector_alone_is_saved_and_needs_predictions(tmp_path):
    wrong, zeros = np.arange(600) >= 400, np.zeros(300)
    detector = make_detector("moa:ADWINChangeDetector")
    assert detector.update_many(zeros, zeros, labels=wrong[:300] * 1) == []
    detector.save(tmp_path / "saved")
    both = detector, load_detector(tmp_path / "saved")
    first, second = (each.update_many(zeros, zeros, labels=wrong[300:] * 1) for each in both)
    assert first == second != []
    with pytest.raises(InputError, match="expected each row's prediction"):
        detector.update(0.0, label=1)


@pytest.mark.parametrize("handling", ["replace", "incremental"])
def test_moas_task_takes_its_own_detectors(handling):
    stream = f"(ArffFileStream -f ({DEMO}))"
    curve = run_moa_task(f"EvaluateUnsupervisedDrift -s {stream} -d (DDM -n 50) -h {handling} -b 1")
    result = evaluate(DEMO, "moa:DDM -n 50", model=TREE, handling=handling)
    assert curve.attrs["alarms"] == result.alarms != []
    for name in ("accuracy", "log_loss", "req_labels"):
        assert curve[name].iloc[-1] == result[name]


@pytest.mark.parametrize(
    "learner", ["trees.HoeffdingTree -g 50", "bayes.NaiveBayes", "meta.AdaptiveRandomForest -s 3"]
)
def test_incremental_equals_evaluate_prequential_row_for_row(learner, tmp_path):
    """A class and a category first appear after the training rows."""
    random = np.random.default_rng(0)
    late = np.arange(2500) > 900
    labels = np.where(late, random.integers(4, size=2500), 2 * random.integers(2, size=2500))
    kinds = np.where(random.random(2500) < 0.7, labels, 0)
    rows = np.column_stack([(random.normal(size=(2500, 2)) + labels[:, None]).round(3), kinds])
    header = "@relation r\n@attribute a real\n@attribute b real\n"
    header += "@attribute kind {0,1,2,3}\n@attribute class {0,1,2,3}\n@data"
    file, out = tmp_path / "late.arff", tmp_path / "predictions.csv"
    np.savetxt(file, np.column_stack([rows, labels]), "%g", ",", header=header, comments="")
    run_moa_task(f"EvaluatePrequential -s (ArffFileStream -f ({file})) -l ({learner}) -o ({out})")
    nominal = (False, False, True)
    setting = Setting(nominal, make_learner(f"moa:{learner}", nominal), seed=1)
    loop = Loop(make_detector("never"), "java", setting, LoopOptions(handling="incremental"))
    predictions = loop.push(Block(rows, labels * 1.0)).predictions
    assert predictions.tolist() == pd.read_csv(out, header=None)[0][500:].tolist()
    assert loop.req_labels == 1


@pytest.mark.parametrize("delay", [0, 7])
def test_rivers_and_scikit_learns_models_learn_as_alone(delay):
    rows, labels = flip(700)
    dicts = [dict(enumerate(row)) for row in rows.tolist()]
    rivers = tree.HoeffdingTreeClassifier(grace_period=50)
    sgd = SGDClassifier(random_state=0).partial_fit(rows[:300], labels[:300], classes=[0, 1])
    for row in range(300):
        rivers.learn_one(dicts[row], labels[row])
    right = np.zeros(2)
    for row in range(300, 700):
        right += labels[row] == [rivers.predict_one(dicts[row]), sgd.predict(rows[[row]])[0]]
        if (due := row - delay) >= 300:
            rivers.learn_one(dicts[due], labels[due])
            sgd.partial_fit(rows[[due]], labels[[due]])
    options = {"handling": "incremental", "train": 300, "label_delay": delay}
    models = "river:tree.HoeffdingTreeClassifier:grace_period=50", SGDClassifier()
    ours = [evaluate((rows, labels), "never", model=x, **options).accuracy for x in models]
    assert ours == (right / 400).tolist()


@pytest.mark.parametrize("model", [GaussianNB(), "river:naive_bayes.GaussianNB", TREE])
def test_late_classes_and_missing_values_are_learnt(model):
    labels = np.concatenate([np.full(110, -3), np.tile([-3, 7, -9], 130)])
    rows = labels[:, None] + np.random.default_rng(0).normal(0, 0.3, (500, 2))
    rows[::37, 0] = np.nan
    result = evaluate((rows, labels), "never", model=model, handling="incremental", train=100)
    assert min(result.recall_by_class[code] for code in (-9, -3, 7)) > 0.85


@pytest.mark.parametrize(
    "model",
    [
        SGDRegressor(learning_rate="constant"),
        preprocessing.StandardScaler() | linear_model.LinearRegression(),
        "moa:trees.FIMTDD",
    ],
)
def test_regressors_keep_learning(model):
    rows = flip(700)[0]
    stream = rows, rows[:, 0] + 5 * (np.arange(700) > 120)
    frozen = evaluate(stream, "never", model=model, train=100)
    learning = evaluate(stream, "never", model=model, train=100, handling="incremental")
    assert learning.mae < frozen.mae / 2


def test_a_budget_holds_throughout_and_uncertainty_picks_doubtful_rows():
    rows, labels = flip(40_000)
    margins = {}
    for query in ("random", "uncertainty"):
        options = LoopOptions(handling="incremental", budget=0.1, query=query)
        setting = Setting((False,) * 3, make_learner("moa:bayes.NaiveBayes"))
        loop = Loop(make_detector("never"), "java", setting, options)
        asked = loop.push(Block(rows, labels * 1.0)[:20_000]).requests
        assert (np.arange(1, len(asked) + 1) <= 0.1 * (asked - 499)).all()
        assert loop.req_labels > 0.09
        margins[query] = np.abs(rows[asked, 0]).mean()
    assert margins["uncertainty"] < margins["random"] - 0.03


@pytest.mark.parametrize("spec", ["multiscale", "bdcp", "moa:DDM", "random"])
def test_an_alarm_restarts_a_learning_model_at_any_block_size(spec):
    first, second = (evaluate(DEMO, spec, block=size, **LEARNING) for size in (3, 4096))
    assert first.agrees_with(second)
    assert (first.refits > 0, first.req_labels) == (True, 1)


def test_no_change_repeats_the_latest_known_label():
    labels = np.random.default_rng(0).integers(3, size=400).repeat(5)
    now, late = (evaluate((flip()[0], labels), "no-change", label_delay=x) for x in (0, 2))
    assert (now.accuracy, now.req_labels) == (np.mean(labels[500:] == labels[499:-1]), 1)
    assert now.kappa_temporal == pytest.approx(0, abs=0.005)
    assert late.accuracy == np.mean(labels[500:] == labels[np.maximum(499, np.arange(497, 1997))])


def test_no_change_on_electricity():
    assert (
        round(100 * evaluate(shared("data/electricity.arff.gz"), "no-change").accuracy, 1) == 85.3
    )


def test_random_alarms_at_its_rate_and_by_the_seed():
    gaps = np.diff(make_detector("random:every=20", "java").update_many(np.zeros(100_000)))
    assert (gaps.mean(), gaps.std()) == pytest.approx((20, 19.5), rel=0.06)
    assert len({tuple(evaluate(DEMO, "random", model=TREE, seed=x).alarms) for x in (0, 1)}) == 2


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("never", {"handling": "incremental"}, "learns row by row.*RandomForestClassifier"),
        ("never", LEARNING | {"model": "moa:trees.BatchForest"}, "learns row by row"),
        ("never", LEARNING | {"query": "uncertainty"}, "query cannot apply"),
        ("no-change", LEARNING, "handling cannot apply"),
        ("moa:DDM", LEARNING | {"budget": 0.1}, "no budget can bound"),
        ("moa:DMM", {}, "Expected one of.*DDM"),
        ("moa:IKS", {}, "ours need no moa:"),
        ("never", {"model": "river:tree.Oak"}, "expected a model such as"),
        (
            "never",
            LEARNING | {"model": SGDClassifier(), "budget": 0.1, "query": "uncertainty"},
            "needs class probabilities",
        ),
    ],
)
def test_what_cannot_work_is_refused(spec, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(DEMO, spec, **options)


def test_one_group_of_a_grid_holds_frozen_and_learning_models(tmp_path):
    (tmp_path / "grid.toml").write_text(f"""
        streams = [{json.dumps(str(DEMO))}]
        models = ["hoeffding-tree"]
        part = [
            {{detectors = ["moa:DDM", "no-change"]}},
            {{detectors = ["iks"], handling = "incremental", budget = 0.1, query = "uncertainty"}},
        ]
    """)
    cells = load_grid(tmp_path / "grid.toml").cells
    assert len({cell.group for cell in cells}) == 1
    learning = [f"{name} + incremental at 10% by uncertainty" for name in ("iks", "never")]
    expected = ["moa:DDM", "no-change", "never", "periodic", *learning]
    assert [cell.method for cell in cells] == expected
