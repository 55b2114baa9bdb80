"""A user's own detectors, from an installed package and from a jar."""

import json
import os
import subprocess

import pandas as pd
import pytest
from moadrift import InputError, make_detector
from moadrift.bridge import JARS
from moadrift.bridge.toolchain import java_home
from support import DEMO, ROOT, TREE, cli, cli_alarms, write_examples

QUICK = ["--model", TREE, "--no-baselines", "--no-memory", "--json"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The manual's two examples: one as pip would install it, and one in a jar beside a helper."""
    home = tmp_path_factory.mktemp("own")
    write_examples(ROOT / "docs" / "extending.md", home)
    (record := home / "far_out-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: far-out\nVersion: 1\n")
    (record / "entry_points.txt").write_text(
        "[moadrift.detectors]\nfar = far_out:FarOut\n"
        "broken = nowhere:Nothing\niks = far_out:FarOut\n"
    )
    (home / "Helper.java").write_text(
        "package moa.classifiers.core.driftdetection; class Helper {}"
    )
    tools = java_home("bin/javac") / "bin"
    sources = ["FarOut.java", "Helper.java"]
    subprocess.run(
        [tools / "javac", "-cp", JARS / "*", "-d", "classes", *sources], cwd=home, check=True
    )
    subprocess.run([tools / "jar", "-cf", "own.jar", "-C", "classes", "."], cwd=home, check=True)
    return home


def having(home, package=False, jar=False):
    environment = dict(os.environ)
    if package:
        environment["PYTHONPATH"] = os.pathsep.join([str(home), os.getenv("PYTHONPATH", "")])
    return {"env": environment | ({"MOADRIFT_JARS": str(home)} if jar else {})}


@pytest.mark.parametrize(
    ("package", "jar", "name", "langs"),
    [
        (True, False, "far", ["python"]),
        (False, True, "farout", ["java"]),
        (True, True, "far", ["java", "python"]),
    ],
)
def test_list_run_detect_and_bench_find_it(home, package, jar, name, langs, tmp_path):
    where, spec = having(home, package, jar), f"{name}:limit=4"
    listing = cli("list", "--json", **where)
    entries = {entry["name"]: entry for entry in json.loads(listing.stdout)}
    own = entries[name]
    assert (own["langs"], own["params"]) == (langs, {"limit": 6})
    assert own["summary"].startswith("Alarms at a value")
    assert "window" in entries["iks"]["params"]
    assert ("broken" in listing.stderr) == package

    runs = json.loads(
        cli("run", DEMO, "--detector", spec, "--lang", "both", *QUICK, **where).stdout
    )
    assert [run["lang"] for run in runs] == langs
    alarms = [alarm["row"] for alarm in cli_alarms(DEMO, "--detector", spec, **where)]
    assert alarms
    assert all(run["alarms"] == alarms for run in runs)

    grid = {"streams": [str(DEMO)], "detectors": [spec], "models": [TREE], "memory": False}
    (tmp_path / "grid.toml").write_text(
        "".join(f"{k} = {json.dumps(v)}\n" for k, v in grid.items())
    )
    cli("bench", tmp_path / "grid.toml", "--out", tmp_path / "out", **where)
    assert pd.read_csv(tmp_path / "out" / "results.csv").detections[0] == len(alarms)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("farout:limit=-1", "limit must be a number from 0 to 100"),
        ("farout:colour=red", "no parameter 'colour'"),
        ("helper", "no RowChangeDetector"),
        ("farou", "farout"),
    ],
)
def test_a_wrong_spec_of_a_java_detector(home, spec, message):
    failed = cli("detect", DEMO, "--detector", spec, ok=False, **having(home, jar=True))
    assert message in failed.stderr


def test_a_jar_that_is_not_there():
    failed = cli("list", ok=False, env=os.environ | {"MOADRIFT_JARS": "none.jar"})
    assert "MOADRIFT_JARS: expected a jar" in failed.stderr


def test_check_passes_what_it_keeps_and_fails_what_it_breaks(home):
    only = ["--only", "replay or never_seen"]
    report = cli("check", "farout", *only, ok=False, **having(home, jar=True)).stdout
    assert "1 failed, 2 passed" in report
    assert "never_seen_is_a_change[java-missing-farout]" in report


def test_keywords_beside_a_detector_object_are_refused():
    with pytest.raises(InputError, match="beside window"):
        make_detector(make_detector("iks"), window=200)
