import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from moadrift import evaluate
from moadrift.detectors import REGISTRY
from support import DEMO, cli


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_a_person_can_configure_run_cancel_and_read_the_task(tmp_path):
    script = Path(__file__).with_name("drive_gui.py")
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    done = subprocess.run(
        [*screen, sys.executable, script, DEMO, tmp_path / "window.png"],
        env=os.environ | {"MOADRIFT_JAVA_OPTIONS": f"-Duser.home={tmp_path}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Exception" not in done.stderr
    seen = json.loads(done.stdout.splitlines()[-1])
    assert "LITE" in seen["view"].upper()
    assert set(seen["detectors"]) > {
        "PythonDetector",
        "DDM",
        *(x.__name__ for x in REGISTRY.values()),
    }
    assert 0 < seen["preview"]["accuracy"] < 1
    assert seen["paper_window"] == "100"
    assert "(IKS -p paper -w 200)" in seen["task"]
    for name, spec in [("PythonDetector", "iks"), ("IKS", "iks:preset=paper,window=200")]:
        result = evaluate(DEMO, spec, model="moa:trees.BatchForest")
        assert (seen[name]["accuracy"], seen[name]["refits"]) == (result.accuracy, result.refits)
    assert seen["plotted"] == 7


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has a DISPLAY")
def test_without_a_display():
    assert "DISPLAY" in cli("gui", ok=False, env=os.environ | {"DISPLAY": ""}).stderr
