import json
import os
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from moadrift import evaluate
from moadrift.detectors import REGISTRY
from support import DEMO, cli

FOREST = "moa:trees.BatchForest"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("window")


@pytest.fixture(scope="module")
def seen(folder):
    if not shutil.which("xvfb-run"):
        pytest.skip("needs Xvfb")
    script = Path(__file__).with_name("drive_gui.py")
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    done = subprocess.run(
        [*screen, sys.executable, script, DEMO, folder],
        env=os.environ | {"MOADRIFT_JAVA_OPTIONS": f"-Duser.home={folder}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Exception" not in done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_a_person_can_configure_run_cancel_and_read_the_task(seen):
    tab = seen["Classification"]
    assert "LITE" in tab["view"].upper()
    assert set(tab["detectors"]) > {
        "PythonDetector",
        "DDM",
        *(x.__name__ for x in REGISTRY.values()),
    }
    assert 0 < tab["preview"]["accuracy"] < 1
    assert tab["paper_window"] == "100"
    assert "(IKS -p paper -w 200)" in tab["task"]
    result = evaluate(DEMO, "iks:preset=paper,window=200", model=FOREST)
    assert (tab["last"]["accuracy"], tab["last"]["refits"]) == (result.accuracy, result.refits)
    check_plot(tab["plot"], result, origin=0)


def test_the_concept_drift_tab_marks_a_python_detectors_alarms(seen):
    tab = seen["Concept Drift"]
    assert tab["offered"] == list(REGISTRY)
    result = evaluate(DEMO, "multiscale", model=FOREST)
    assert tab["last"]["accuracy"] == result.accuracy
    assert len(result.alarms) >= 2
    assert tab["plot"]["marks"] == [
        f"Alarm at {row - 500}: the stream's row {row}" for row in result.alarms
    ]
    check_plot(tab["plot"], result, origin=500)


def test_a_regression_after_a_classification_has_its_own_headings(seen):
    stream = "moa:generators.HyperplaneGeneratorForRegression"
    result = evaluate(stream, "never", model="moa:trees.FIMTDD", rows=2000)
    assert seen["Concept Drift"]["regression"]["mae"] == result.mae


def check_plot(plot, result, origin):
    """It fills its frame with the accuracy of the latest 200 rows, and shows a real size."""
    assert 0.7 * plot["room"] < 2 * len(plot["values"]) < plot["width"] <= plot["room"]
    assert plot["spacing"] * len(plot["values"]) == result.rows - origin
    drawn = {origin + plot["spacing"] * i: x for i, x in enumerate(plot["values"], 1)}
    windows = {end: 50 * (a + b) for (_, a), (end, b) in pairwise(result.curve) if end in drawn}
    assert len(windows) >= 5
    assert {end: drawn[end] for end in windows} == pytest.approx(windows, abs=0.011)
    assert 0.05 < plot["megabytes"] < 50


def test_the_experimenter_compares_a_detector_with_a_learner(seen, folder):
    assert {"accuracy", "req_labels", "rro"} < set(seen["Experimenter"]["measures"])
    expected = {
        "iks": evaluate(DEMO, "iks", model="hoeffding-tree", seed=1),
        "bayes": evaluate(DEMO, "never", model="moa:bayes.NaiveBayes", handling="incremental"),
    }
    for name, result in expected.items():
        last = pd.read_csv(folder / "Results" / "file" / f"{name}.txt").iloc[-1]
        assert (last.accuracy, last.req_labels) == pytest.approx(
            (result.accuracy, result.req_labels)
        )
        shown = [table[name] for table in seen["Experimenter"]["summary"]]
        exact = [100 * result.accuracy, 100 * result.req_labels, 1000 * last.r_dd]
        assert shown == pytest.approx(exact, abs=0.5)


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has a DISPLAY")
def test_without_a_display():
    assert "DISPLAY" in cli("gui", ok=False, env=os.environ | {"DISPLAY": ""}).stderr
