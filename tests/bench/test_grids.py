"""Grids on this machine and on a real scheduler, undisturbed and disturbed."""

import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import psutil
import pytest
from moadrift import InputError, evaluate
from moadrift.bench.folder import Folder
from moadrift.bench.grid_file import load_grid
from moadrift.bench.runner import run_grid
from moadrift.report.page import write_report
from support import DEMO, MOADRIFT, TREE, cli, started, wait_until

GRID = """
streams = ["stream.arff", {path = "moa:generators.SEAGenerator -i {seed}", rows = 3000}]
detectors = [{name = "iks", window = [100, 200]}, "ks"]
models = ["hoeffding-tree"]
seeds = [1, 2]
memory = false
"""
OUTCOME = [
    "group",
    "method",
    "lang",
    "seed",
    "status",
    "accuracy",
    "req_labels",
    "alarms",
    "recall",
]
TROUBLE = """
import os, time
class Sleeps:
    def update(self, row): time.sleep(99)
class Hoards:
    def update(self, row): self.kept = b"x" * 900_000_000; time.sleep(99)
class Raises:
    def update(self, row): raise ValueError("=1+1")
class Dies:
    def update(self, row): os._exit(7)
"""
ENDLESS = """
import time
class Endless:
    def update(self, row): open({begun!r}, "w").close(); time.sleep(0.2); return False
"""


def grid_in(folder, text=GRID):
    shutil.copy(DEMO, folder / "stream.arff")
    (folder / "grid.toml").write_text(text)
    return folder / "grid.toml"


def outcome(out):
    return pd.read_csv(out / "results.csv")[OUTCOME]


def run_and_report(grid, out, **settings):
    with Folder(out).locked() as folder:
        run_grid(grid, folder, **settings)
        write_report(folder)


def run(grid, out, **settings):
    ran = []
    run_and_report(load_grid(grid), out, on_cell=lambda cell, *_: ran.append(cell), **settings)
    return ran


def start(grid, out, *more):
    command = [*MOADRIFT, "bench", grid, "--out", out, *more]
    return started(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def assert_gone(processes):
    def gone(process):
        try:
            return not process.is_running() or process.status() == "zombie"
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(gone, processes)), "a worker was left behind")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    run(grid_in(folder), folder / "out")
    return folder / "out"


def test_a_grid_has_every_cell_with_baselines_and_scores(undisturbed):
    table = pd.read_csv(undisturbed / "results.csv")
    assert len(table) == 2 * 2 * 5
    assert set(table.detector) == {"iks:window=100", "iks:window=200", "ks", "never", "periodic"}
    line = table.query("stream == 'stream.arff' and detector == 'ks' and seed == 2").iloc[0]
    alone = evaluate(DEMO, "ks", model=TREE, seed=2)
    assert (line.accuracy, json.loads(line.alarms)) == (pytest.approx(alone.accuracy), alone.alarms)
    assert (line.recall, line.tolerance, line.jobs) == (1, 1000, 1)
    assert table.m_peak_mb.isna().all()
    generated = table[table.stream != "stream.arff"]
    assert (generated.recall.isna().all(), generated.stream_hash.nunique()) == (True, 2)


def test_running_again_does_only_what_changed(undisturbed, tmp_path):
    out = shutil.copytree(undisturbed, tmp_path / "out")
    assert run(grid_in(tmp_path), out) == []
    grid = grid_in(tmp_path, GRID.replace('"ks"', '"ks:batch=500", "mw"'))
    assert [cell.config.detector for cell in run(grid, out)] == ["mw"] * 4
    with (tmp_path / "stream.arff").open("a") as stream:
        stream.write("0,0,0,0,0,0,no\n")
    assert [cell.stream for cell in run(grid, out)] == ["stream.arff"] * 12


def test_killed_at_random_moments_it_resumes_to_the_same_results(undisturbed, tmp_path):
    grid, chance = grid_in(tmp_path), random.Random(0)
    for _ in range(3):
        with start(grid, tmp_path / "out", "--jobs", "2") as process:
            process.stderr.readline()
            workers = psutil.Process(process.pid).children()
            time.sleep(chance.uniform(0, 0.3))
            process.kill()
        assert_gone(workers)
    cli("bench", grid, "--out", tmp_path / "out")
    pd.testing.assert_frame_equal(outcome(tmp_path / "out"), outcome(undisturbed))


def test_a_full_disk_loses_nothing(undisturbed, tmp_path, monkeypatch):
    grid, write_text, room = grid_in(tmp_path), Path.write_text, [20_000]

    def fills_up(path, text, *encoding):
        write_text(path, text[: max(0, room[0])], *encoding)
        room[0] -= len(text)
        if room[0] < 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", fills_up)
        with pytest.raises(OSError, match="No space"):
            run(grid, tmp_path / "out")
    saved = [json.loads(path.read_text()) for path in (tmp_path / "out/cells").iterdir()]
    assert len(run(grid, tmp_path / "out")) == 20 - len(saved) < 20
    pd.testing.assert_frame_equal(outcome(tmp_path / "out"), outcome(undisturbed))


def test_ctrl_c_keeps_finished_cells_and_leaves_no_worker(tmp_path):
    grid = grid_in(tmp_path, GRID.replace("3000", "1_000_000_000"))
    with start(grid, tmp_path / "out", "--jobs", "2") as process:
        next(line for line in process.stderr if line.startswith("[10/"))
        workers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert len(workers) == 2
    assert_gone(workers)
    cli("report", tmp_path / "out")
    assert outcome(tmp_path / "out").status.value_counts().to_dict() == {"ok": 10, "not run": 10}


def test_two_runs_on_one_folder_share_the_work(undisturbed, tmp_path):
    grid = grid_in(tmp_path)
    with start(grid, tmp_path / "out") as first, start(grid, tmp_path / "out") as second:
        said = first.communicate()[1] + second.communicate()[1]
    assert (first.returncode, second.returncode, said.count(": ok")) == (0, 0, 20)
    pd.testing.assert_frame_equal(outcome(tmp_path / "out"), outcome(undisturbed))


def test_cells_that_fail_or_run_over_are_recorded_and_the_rest_go_on(tmp_path, monkeypatch):
    (tmp_path / "trouble.py").write_text(TROUBLE)
    monkeypatch.syspath_prepend(tmp_path)
    names = [f"trouble.{name}" for name in ("Sleeps", "Hoards", "Raises", "Dies")]
    text = f'streams = ["stream.arff"]\ndetectors = {names}\nmodels = ["{TREE}"]\n'
    grid = grid_in(tmp_path, text + "time_limit = 15\nmemory_limit_mb = 700\n")
    run(grid, tmp_path / "out", jobs=2)
    table = pd.read_csv(tmp_path / "out/results.csv")
    assert table.status.tolist() == ["over limit"] * 2 + ["failed"] * 2 + ["ok"] * 2
    for error, expected in zip(table.error, ["time limit", "memory limit", "=1+1", "status 7"]):
        assert expected in error
    assert (table.m_peak_mb > 50).tolist() == [False] * 4 + [True] * 2
    assert sorted(cell.config.detector for cell in run(grid, tmp_path / "out")) == sorted(names[2:])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds", "seed", "unknown key 'seed'; expected one of .*seeds"),
        ("rows =", "row =", "unknown key 'streams.1.row'"),
        ("[1, 2]", '["one"]', "seeds.0: expected a valid integer, got 'one'"),
        ("[1, 2]", "[1, 2", "expected TOML"),
        ("window", "windw", "iks: no parameter 'windw'"),
        ("100, 200", "100, 0", "window must be"),
        ("100, 200", "", "found 0"),
        ('"ks"', '"kss"', "unknown detector 'kss'"),
        ("stream.arff", "steam.arff", "steam.arff: no such file"),
        ("SEAGenerator", "SeaGenerator", "Class not found"),
        ("hoeffding-tree", "hoefding", "unknown model"),
        ("hoeffding-tree", "moa:trees.Oak", "Class not found"),
        ("hoeffding-tree", "simulated:acuracy=1", "no parameter 'acuracy'"),
        ("memory = false", 'langs = ["jvaa"]', "langs.0: expected 'java' or 'python'"),
        (
            '"stream.arff", ',
            '"stream.arff", {path = "stream.arff", rows = 900}, ',
            "a name for each",
        ),
        ("memory = false", "budget = 0.2", "budget cannot apply"),
        ("memory = false", "train = 0", "train: expected greater than or equal to 1"),
        ("memory = false", 'class = "lable"', "no column 'lable'"),
    ],
)
def test_a_typo_is_refused_before_anything_runs(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"grid.toml: .*{message}"):
        load_grid(grid_in(tmp_path, GRID.replace(old, new)))


def test_folders_that_are_not_ours_or_too_new_are_left_alone(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(InputError, match="not ours"):
        run(grid_in(tmp_path), tmp_path)
    (tmp_path / "format.json").write_text('{"moadrift_results": 2}')
    with pytest.raises(InputError, match="format 1, found 2"):
        run(grid_in(tmp_path), tmp_path)
    assert (tmp_path / "results.csv").read_text() == "mine"


def test_a_real_scheduler_that_loses_a_worker(undisturbed, tmp_path):
    from distributed import Client

    grid, address_file = load_grid(grid_in(tmp_path)), tmp_path / "scheduler.json"
    local = ["--no-dashboard", "--host=127.0.0.1", f"--scheduler-file={address_file}"]
    without_us = "import sys; sys.modules['moadrift'] = None; import runpy;"
    without_us += "runpy.run_module('distributed.cli.dask_scheduler', run_name='__main__')"
    scheduler = [sys.executable, "-c", without_us, "--port=0", "--dashboard-address=127.0.0.1:0"]
    worker = [sys.executable, "-m", "distributed.cli.dask_worker", "--nthreads=1", "--no-nanny"]
    with ExitStack() as stack:
        _, lost, kept = (
            stack.enter_context(started([*command, *local], stderr=subprocess.DEVNULL))
            for command in (scheduler, worker, worker)
        )
        observer = stack.enter_context(Client(scheduler_file=str(address_file), timeout=90))
        observer.wait_for_workers(2, timeout=90)
        address = observer.scheduler.address

        def disturb(cell, record, done, total):
            # Workers cannot lean on our copy of the file.
            (tmp_path / "stream.arff").unlink(missing_ok=True)
            if done == 3:
                lost.kill()

        run_and_report(grid, tmp_path / "out", scheduler=address, on_cell=disturb)
        pd.testing.assert_frame_equal(outcome(tmp_path / "out"), outcome(undisturbed))

        # An interrupted grid must not leave its endless cells running there.
        begun = tmp_path / "begun"
        (tmp_path / "endless.py").write_text(ENDLESS.format(begun=str(begun)))
        observer.upload_file(str(tmp_path / "endless.py"))
        # The baselines end at once, in whichever order Dask runs the cells.
        text = "streams = ['stream.arff']\nblock = 1\ntrain = 5\n"
        text += f"detectors = ['endless.Endless']\nmodels = ['{TREE}']\nmemory = false"
        command = [*MOADRIFT, "bench", grid_in(tmp_path, text), "--out", "endless"]
        client = stack.enter_context(started([*command, "--scheduler", address], cwd=tmp_path))
        wait_until(begun.exists, "no endless cell began")
        (busy,) = psutil.Process(kept.pid).children()
        client.send_signal(signal.SIGINT)
        assert client.wait() == 130
        assert_gone([busy])
