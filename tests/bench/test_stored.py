"""What an earlier release stored. `stored/format-1` is never made again: a new format gets a folder
of its own."""

import shutil
from pathlib import Path

import pandas as pd
from moadrift.bench.grid_file import load_grid
from support import cli

STORED = Path(__file__).with_name("stored") / "format-1"


def test_a_folder_of_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "folder")
    cli("report", folder)
    now, then = (pd.read_csv(each / "results.csv") for each in (folder, STORED))
    assert list(then.status) == ["ok"] * 3
    pd.testing.assert_frame_equal(now[then.columns], then)


def test_its_grid_still_means_the_same_cells():
    cells = load_grid(STORED / "grid.toml").cells
    assert [cell.config.detector for cell in cells] == list(
        pd.read_csv(STORED / "results.csv").detector
    )
