"""Runs in forks of one worker must be as independent as runs in fresh processes."""

import os
import sys
from contextlib import closing

import numpy as np
import psutil
import pytest
from moadrift.bench.pool import Pool
from moadrift.bench.worker import Limits, Worker
from moadrift.core.config import RunConfig
from support import TREE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells peak memory")

ROWS = np.random.default_rng(0).normal(size=(600, 2))
PROBES = """
import os, sys
import numpy as np
from moadrift import stats
from moadrift.stats.compiling import kernel

class Quiet:
    def update(self, row): return False
class Hoards:
    def update(self, row):
        Hoards.kept = getattr(Hoards, "kept", None) or b"x" * 200 * 2**20
        return False
class Tells:
    def update(self, row):
        raise ValueError(os.getppid(), "sklearn" in sys.modules, np.random.rand())
class Exits:
    def update(self, row): os._exit(0)

@kernel("f8(f8)")
def twice(value): return 2 * value
class Compiles:  # it raises alarms in a process that has compiled
    def update(self, row): return twice(1.0) == 2 and stats.compiler_ran
"""


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probes")
    (folder / "probes.py").write_text(PROBES)
    with pytest.MonkeyPatch.context() as patch, closing(Pool()) as pool:
        patch.syspath_prepend(folder)

        def run(name):
            config = RunConfig((ROWS, ROWS[:, 0] > 0), f"probes.{name}", model=TREE, memory=True)
            return pool.record(config, Limits())

        yield run


def peaks(record, *names):
    records = list(map(record, names))
    assert [each.get("error") for each in records] == [None] * len(names)
    return [each["result"]["m_peak_mb"] for each in records]


def test_a_peak_holds_what_its_run_took_and_nothing_of_earlier_runs(record):
    before, hoarding, after = peaks(record, "Quiet", "Hoards", "Quiet")
    assert (hoarding - before, after - before) == pytest.approx((200, 0), abs=40)


def test_the_measured_process_is_not_the_one_that_compiled(record):
    assert record("Compiles")["result"]["alarms"] == []


def test_forks_share_a_worker_but_no_random_numbers_and_no_needless_library(record):
    first, second = (record("Tells")["error"].rsplit("(")[-1].split(", ") for _ in range(2))
    assert first[0] == second[0] != str(os.getpid())
    assert (first[1], first[2] == second[2]) == ("False", False)


def test_a_fork_that_exits_without_an_answer_fails_only_its_run(record):
    assert "ended with status 0" in record("Exits")["error"]
    assert record("Quiet")["status"] == "ok"


def test_a_run_that_is_stopped_leaves_no_process_not_even_a_zombie():
    before, started = psutil.Process().children(recursive=True), set()

    def stop(done):
        started.update(set(psutil.Process().children(recursive=True)) - set(before))
        raise KeyboardInterrupt

    endless = RunConfig("moa:generators.SEAGenerator", "never", model=TREE, rows=10**9, memory=True)
    with pytest.raises(KeyboardInterrupt), Worker() as worker:
        worker.run(endless, stop)
    assert [process.is_running() for process in started] == [False, False]
