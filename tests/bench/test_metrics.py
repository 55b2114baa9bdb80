"""Regression, the metrics of rare classes, and the metric that leads."""

import json

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, evaluate, run_moa_task
from moadrift.bench.tuning import tune
from moadrift.cli import app
from moadrift.core.config import RunConfig
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from support import DEMO, TREE, step
from typer.testing import CliRunner

LINEAR = "sklearn:linear_model.LinearRegression"


def quantities():
    """The target's slope changes where the features move."""
    rows = step(rows=2500)
    noise = np.random.default_rng(1).normal(0, 0.1, 2500)
    return rows, np.where(np.arange(2500) < 1000, 2, -2) * rows[:, 0] + noise


def rare(classes):
    random = np.random.default_rng(classes)
    codes = random.choice(classes, 3000, p=[0.9] + [0.1 / (classes - 1)] * (classes - 1))
    return random.normal(size=(3000, 3)) + 1.5 * np.eye(3)[codes], np.array([*"abc"])[codes]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model", [GaussianNB(), LogisticRegression(), RandomForestClassifier(10, random_state=0)]
)
def test_metrics_of_classes_equal_scikit_learns(model, classes):
    rows, labels = rare(classes)
    result = evaluate((rows, labels), "never", model=model)
    model.fit(rows[:500], labels[:500])
    truth, predicted, shares = (
        labels[500:],
        model.predict(rows[500:]),
        model.predict_proba(rows[500:]),
    )
    recalls = metrics.recall_score(truth, predicted, average=None)
    assert result.recall_by_class == pytest.approx(dict(zip("abc", recalls)))
    assert result.balanced_accuracy == pytest.approx(recalls.mean())
    assert result.log_loss == pytest.approx(metrics.log_loss(truth, shares))
    areas = [metrics.roc_auc_score(truth == name, x) for name, x in zip("abc", shares.T)]
    assert result.roc_auc == pytest.approx(np.mean(areas), abs=3e-4)


def test_a_class_that_the_model_never_saw_has_probability_zero():
    rows, labels = rare(3)
    labels[:500][labels[:500] == "c"] = "a"
    result = evaluate((rows, labels), "never", model=GaussianNB())
    shares = np.pad(
        GaussianNB().fit(rows[:500], labels[:500]).predict_proba(rows[500:]), [(0, 0), (0, 1)]
    )
    assert result.log_loss == pytest.approx(metrics.log_loss(labels[500:], shares))
    area = metrics.roc_auc_score(labels[500:], shares, multi_class="ovr")
    assert (result.roc_auc, result.recall_by_class["c"]) == (pytest.approx(area, abs=3e-4), 0)


def test_without_probabilities_their_metrics_are_undefined():
    result = evaluate(rare(2), "never", model=RidgeClassifier())
    assert (result.roc_auc, result.log_loss, result.mae) == (None, None, None)


def test_a_watched_models_probabilities_do_not_depend_on_the_block():
    first, second = (evaluate(DEMO, "bdcp", model=TREE, block=size) for size in (7, 4096))
    assert first.refits > 0
    assert (first.roc_auc, first.log_loss) == (second.roc_auc, second.log_loss)


def test_errors_equal_scikit_learns():
    rows, target = quantities()
    result = evaluate((rows, target), "never", model=LINEAR)
    pair = target[500:], LinearRegression().fit(rows[:500], target[:500]).predict(rows[500:])
    assert result.mae == pytest.approx(metrics.mean_absolute_error(*pair))
    assert result.rmse == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert result.r2 == pytest.approx(metrics.r2_score(*pair))
    assert np.mean([error for _, error in result.curve]) == pytest.approx(result.mae, rel=1e-4)
    assert (result.task, result.accuracy, result.recall_by_class) == ("regression", None, {})


@pytest.mark.parametrize("model", [LINEAR, "moa:trees.FIMTDD"])
@pytest.mark.parametrize("spec", ["multiscale", "frugal", "periodic", "sampled"])
def test_a_regressor_that_is_kept_up_errs_less(spec, model):
    kept, left = (evaluate(quantities(), each, model=model, train=200) for each in (spec, "never"))
    assert kept.mae < left.mae


def test_a_supervised_detector_watches_a_regressor_in_any_unit():
    rows, target = quantities()
    metres, millimetres = (
        evaluate((rows, unit * target), "moa:ADWINChangeDetector", model=LINEAR)
        for unit in (1, 1000)
    )
    assert metres.alarms == millimetres.alarms
    assert 1000 <= metres.alarms[0] < 1100


def test_moas_task_regresses_as_evaluate_does():
    stream = "generators.HyperplaneGeneratorForRegression"
    curve = run_moa_task(
        f"EvaluateUnsupervisedDrift -s {stream} -l trees.FIMTDD -d Periodic -i 2000"
    )
    result = evaluate(f"moa:{stream}", "periodic", model="moa:trees.FIMTDD", rows=2000)
    assert curve.iloc[-1][["mae", "rmse", "r2"]].tolist() == [result.mae, result.rmse, result.r2]


@pytest.mark.parametrize(
    ("stream", "spec", "model", "message"),
    [
        (quantities(), "never", TREE, "found the continuous value.*name a regressor"),
        (rare(2), "never", LINEAR, "expected numbers as labels"),
        (quantities(), "studd", LINEAR, "watches a classifier"),
        (quantities(), "moa:DDM", LINEAR, "watches a classifier"),
        (quantities(), "sand", LINEAR, "is a classifier itself"),
        ((step(), np.append(np.ones(1999), np.inf)), "never", LINEAR, "expected a finite number"),
    ],
)
def test_what_cannot_regress_is_refused(stream, spec, model, message):
    with pytest.raises(InputError, match=message):
        evaluate(stream, spec, model=model)


@pytest.fixture
def table(tmp_path):
    rows, target = quantities()
    pd.DataFrame(rows, columns=[*"abc"]).assign(y=target).to_csv(tmp_path / "y.csv", index=False)
    return str(tmp_path / "y.csv")


def invoked(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_metric_leads_the_table_and_the_folder(table, tmp_path):
    run = ["run", table, "--model", "moa:trees.FIMTDD", "--no-memory", "--metric"]
    with pytest.raises(InputError, match="one of mae, rmse, r2 for regression, got 'f1'"):
        invoked(*run, "f1")
    headings = invoked(*run, "rmse", "--out", tmp_path / "out").splitlines()[3].split()
    assert headings[:5] == ["detector", "lang", "RMSE", "MAE", "R2"]
    invoked("report", tmp_path / "out", "--metric", "r2")
    assert json.loads((tmp_path / "out/plan.json").read_text())["metric"] == "r2"
    assert set(pd.read_csv(tmp_path / "out/results.csv").metric) == {"r2"}


def test_tune_puts_the_lowest_error_first(table):
    found = tune(RunConfig(table, "iks", model=LINEAR, train=200), 4, 0.7, metric="rmse")
    assert found[0].early.rmse == min(x.early.rmse for x in found if x.note != "baseline")
