"""Our plugins inside MOA: from Python, and beside a stock release."""

import io
import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, MoaError, evaluate, run_moa_task
from moadrift.bridge import JARS, PLUGIN_JAR
from moadrift.bridge.toolchain import java_home
from moadrift.detectors import IKS
from support import DEMO, TREE, cli, shared

FILE = f"(ArffFileStream -f ({DEMO}))"
CORRECT = "classifications correct (percent)"


@pytest.mark.parametrize("detector", ["(IKS -w 100)", "(PythonDetector -s iks:window=100)"])
def test_the_task_measures_what_evaluate_does(detector):
    curve = run_moa_task(f"EvaluateUnsupervisedDrift -s {FILE} -d {detector} -f 1000")
    result = evaluate(DEMO, "iks:window=100", model=TREE)
    assert curve["learning evaluation instances"].tolist() == [1000, 2000, 3000, 4000]
    assert curve.attrs["alarms"] == result.alarms
    assert curve.detections.tolist() == [
        sum(x < n for x in result.alarms) for n in curve.iloc[:, 0]
    ]
    last = curve.iloc[-1]
    assert (last.accuracy, last.req_labels) == (result.accuracy, result.req_labels)
    assert last[CORRECT] == pytest.approx(100 * result.accuracy)
    latest = [accuracy for end, accuracy in result.curve if end > 3000]
    assert last[f"[avg] {CORRECT}"] == pytest.approx(100 * np.mean(latest))
    sizes = curve["model serialized size (bytes)"]
    gigabyte_hours = last.r_sum / 3600 / 2**30
    assert sizes.min() > 100 * 6 * 8  # the detector's window alone
    assert (
        0.999 * sizes.min() < last["model cost (RAM-Hours)"] / gigabyte_hours < 1.001 * sizes.max()
    )


def test_nominal_features_reach_the_model_alike_by_both_doors():
    path = shared("data/electricity.arff.gz")
    curve = run_moa_task(f"EvaluateUnsupervisedDrift -s (ArffFileStream -f ({path})) -i 9000")
    assert curve.accuracy.iloc[-1] == evaluate(path, model=TREE, rows=9000).accuracy


@pytest.mark.parametrize("flag", ["", "-a"])
def test_the_task_leaves_out_the_clocks_and_identifiers_that_evaluate_does(tmp_path, capfd, flag):
    random, rows = np.random.default_rng(0), np.arange(1500)
    columns = {
        "date": rows // 48 / 100,
        "flow": random.normal(size=1500),
        "logged": 1.7e12 + 250.5 * rows,
        "userId": random.permutation(1500),
        "level": rows / 7,
        "serial": 3 * rows,
        "time": random.random(1500),
    }
    header = "".join(f"@attribute {name} numeric\n" for name in columns)
    table = np.column_stack([*columns.values(), columns["flow"] > 0])
    header = f"@relation log\n{header}@attribute class {{0,1}}\n@data"
    np.savetxt(path := tmp_path / "log.arff", table, "%.15g", ",", header=header, comments="")
    curve = run_moa_task(f"EvaluateUnsupervisedDrift -s (ArffFileStream -f ({path})) -d IKS {flag}")
    result = evaluate(path, "iks", model=TREE, columns=list(columns) if flag else None)
    assert list(result.left_out) == ([] if flag else ["date", "logged", "userId", "serial"])
    notes = re.findall("-a keeps: (.*)", capfd.readouterr().err)
    assert notes == ([] if flag else [", ".join(result.left_out)])
    assert (curve.attrs["alarms"], curve.accuracy.iloc[-1]) == (result.alarms, result.accuracy)


def test_any_moa_stream_and_a_curve_of_bounded_length():
    curve = run_moa_task("EvaluateUnsupervisedDrift -d IKS -s generators.SEAGenerator -i 1300050")
    result = evaluate("moa:generators.SEAGenerator", "iks", model=TREE, rows=1_300_050)
    assert curve.accuracy.iloc[-1] == result.accuracy
    assert 200 < len(curve) <= 250
    assert len(set(np.diff(curve.iloc[:-1, 0], prepend=0))) == 1


def test_stock_tasks_run(tmp_path):
    curve = run_moa_task(
        "EvaluatePrequential -l trees.HoeffdingTree -s generators.SEAGenerator -i 5000 -f 1000"
    )
    assert len(curve) == 5
    assert curve[CORRECT].iloc[-1] > 80
    sizes = curve["model serialized size (bytes)"]
    assert 1000 < sizes.iloc[0] < sizes.iloc[-1] < 1e6
    assert curve["model cost (RAM-Hours)"].iloc[-1] > 0
    table = run_moa_task("EvaluateModel -m (LearnModel -m 2000) -i 1000 -f 1000")
    assert table["classified instances"].iloc[-1] == 1000
    said = run_moa_task(f"WriteStreamToARFFFile -f ({tmp_path}/out.arff) -m 10")
    assert "out.arff" in said


@pytest.mark.parametrize("detector", ["IKS", "STUDD", "(PythonDetector -s studd)", "Periodic"])
def test_the_wrapper_classifier_is_the_same_pipeline(detector):
    wrapped = run_moa_task(
        f"EvaluatePrequential -s {FILE} -l (drift.UnsupervisedDriftClassifier -d {detector})"
        " -e (WindowClassificationPerformanceEvaluator -w 3500)"
    ).iloc[-1]
    ours = run_moa_task(f"EvaluateUnsupervisedDrift -s {FILE} -d {detector} -r 1").iloc[-1]
    for name in (CORRECT, "detections", "refits", "req_labels"):
        assert wrapped[name] == pytest.approx(ours[name])


@pytest.mark.parametrize("detector", ["IKS", "PythonDetector"])
def test_detectors_work_where_moa_takes_a_change_detector(detector):
    stream = "(ConceptDriftStream -s (generators.SineGenerator -f 1) -p 3000 -w 1"
    stream += " -d (generators.SineGenerator -f 2 -i 2))"

    def accuracy(learner):
        return run_moa_task(f"EvaluatePrequential -s {stream} -l {learner} -i 4500 -f 4500")[
            CORRECT
        ][0]

    guarded = f"(drift.DriftDetectionMethodClassifier -l bayes.NaiveBayes -d {detector})"
    assert accuracy(guarded) > 80 > 50 > accuracy("bayes.NaiveBayes")
    assert accuracy(f"(meta.AdaptiveRandomForest -s 3 -x {detector} -p {detector})") > 80
    curve = run_moa_task(
        f"EvaluateConceptDrift -l (ChangeDetectorLearner -d {detector}) -i 3000 -f 3000"
        " -s (AbruptChangeGenerator -p 1000)"
    )
    assert curve["detected changes"].iloc[-1] >= 1


@pytest.mark.parametrize(
    ("task", "error", "message"),
    [
        ("Evaluate", InputError, "(?s)Class not found: Evaluate.*EvaluateUnsupervisedDrift"),
        ("EvaluateUnsupervisedDrift -d (IKS -w 0)", InputError, "window must be a whole number"),
        ("EvaluateUnsupervisedDrift -d (IKS -w 5)", InputError, "can never reach"),
        ("EvaluateUnsupervisedDrift -d (PythonDetector -s x)", InputError, "unknown detector 'x'"),
        ("EvaluateUnsupervisedDrift -s (ArffFileStream -f none)", InputError, "cannot read none"),
        ("EvaluatePrequential -s (ArffFileStream -f none)", MoaError, "FileNotFoundException"),
        ("EvaluateConceptDrift -l (ChangeDetectorLearner -d STUDD)", InputError, "watches a model"),
    ],
)
def test_a_failing_task_raises(task, error, message):
    with pytest.raises(error, match=message):
        run_moa_task(task)


def test_a_python_exception_inside_a_task_comes_back_as_itself(monkeypatch):
    monkeypatch.setattr(IKS, "scan", lambda *_: {}["mine"])
    with pytest.raises(KeyError, match="mine"):
        run_moa_task("EvaluateUnsupervisedDrift -d PythonDetector -i 1000")


def test_our_reader_serves_stock_tasks_and_nested_streams(write):
    strict, stock = (
        run_moa_task(f"EvaluatePrequential -s ({stream} -f ({DEMO}))")[CORRECT][0]
        for stream in ("StrictArffStream", "ArffFileStream")
    )
    assert strict == stock
    short = write("short.arff", DEMO.read_text() + "1,2\n")
    nested = f"ConceptDriftStream -s (ArffFileStream -f ({short})) -d {FILE} -p 1000000"
    with pytest.raises(InputError, match="line 4015, column 'f2': expected 7 values"):
        run_moa_task(f"EvaluateUnsupervisedDrift -s ({nested})")


def test_the_jar_works_beside_stock_moa_with_plain_java(tmp_path):
    library = shutil.copytree(JARS, tmp_path / "lib", ignore=lambda *_: [PLUGIN_JAR.name])
    said = cli("jar", "--out", tmp_path)
    assert "moa.DoTask" in said.stderr

    def do_task(stock, task):
        classpath = f"{said.stdout.strip()}{os.pathsep}{stock}"
        command = [java_home() / "bin/java", "-cp", classpath, "moa.DoTask", task]
        return subprocess.run(command, capture_output=True, text=True)

    done = do_task(library / "*", f"EvaluateUnsupervisedDrift -s {FILE} -d IKS")
    printed = io.StringIO(done.stdout)
    last = pd.read_csv(printed, na_values="?", float_precision="round_trip").iloc[-1]
    result = evaluate(DEMO, "iks", model=TREE)
    assert (last.accuracy, last.detections) == (result.accuracy, result.detections)
    moa_alone = shutil.copy(next(library.glob("moa-*.jar")), tmp_path)
    assert CORRECT in do_task(moa_alone, "EvaluateUnsupervisedDrift -d STUDD -i 2000").stdout
    assert "needs Weka" in do_task(moa_alone, f"EvaluateUnsupervisedDrift -s {FILE}").stderr
    assert (
        "moadrift gui" in do_task(moa_alone, "EvaluateUnsupervisedDrift -d PythonDetector").stderr
    )


def test_the_forest_under_a_stock_task():
    curve = run_moa_task(
        "EvaluatePrequential -l trees.BatchForest -s generators.SEAGenerator -i 3000 -f 1000"
    )
    assert curve.filter(like="classifications correct").iloc[-1, 0] > 82
