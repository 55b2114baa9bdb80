"""Stored files of format 2 open, and go on as their originals did. `format-2/write.py` wrote them.

A failure here means that a saved class or field changed, and needs `@saved` or a migration.
"""

import json
import tarfile
from pathlib import Path

import going_on
import pandas as pd
import pytest
from moadrift import load_detector, load_live
from moadrift.bench.folder import Folder
from moadrift.bench.grid_file import load_grid
from moadrift.report.page import write_report

with tarfile.open(Path(__file__).with_name("format-2") / "saved.tar.xz") as archive:
    FILES = {entry.name: archive.extractfile(entry).read() for entry in archive}
FACTS = json.loads(FILES["facts.json"])


def assert_alike(found, expected):
    """Numbers may differ by another machine's rounding."""
    if isinstance(expected, dict):
        for key in expected:
            assert_alike(found[key], expected[key])
    elif isinstance(expected, list):
        assert len(found) == len(expected), (found, expected)
        for pair in zip(found, expected):
            assert_alike(*pair)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, nan_ok=True)
    else:
        assert found == expected


@pytest.mark.parametrize("name", FACTS["detectors"])
def test_a_detector(name, write):
    detector = load_detector(write(name, FILES[name]))
    assert detector.lang == name.partition(".")[2]
    assert_alike(going_on.detector_goes_on(detector), FACTS["detectors"][name])


@pytest.mark.parametrize("name", FACTS["live"])
def test_a_live_model(name, write):
    live = load_live(write(name, FILES[name]))
    assert_alike(going_on.live_goes_on(live, "regressor" in name), FACTS["live"][name])


@pytest.mark.parametrize("name", FACTS["detect"])
def test_a_state_of_detect(name, write, monkeypatch):
    """The first night's rows are given again, and must be known."""
    monkeypatch.chdir(write(name, FILES[name]).parent)
    assert FACTS["detect"][name]
    assert_alike(going_on.detected(going_on.log(), "--state", name), FACTS["detect"][name])


def test_a_state_of_monitor(write):
    state = write("state", FILES["monitor.python"])
    assert_alike(going_on.monitored(going_on.log()[going_on.NIGHT :], state), FACTS["monitor"])


def test_a_folder_of_results(write, tmp_path):
    (tmp_path / "results/cells").mkdir(parents=True)
    for name in (name for name in FILES if name.startswith("results/")):
        write(name, FILES[name])
    then = pd.read_csv(tmp_path / "results/results.csv")
    with Folder(tmp_path / "results").locked() as folder:
        write_report(folder)
    assert set(then.status) == {"ok"}
    pd.testing.assert_frame_equal(pd.read_csv(folder.path / "results.csv")[then.columns], then)
    cells = load_grid(write("grid.toml", FILES["grid.toml"])).cells
    assert [cell.config.detector for cell in cells] == list(then.detector)
