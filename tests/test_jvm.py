"""Starting Java, stopping it, and doing without it."""

import os
import signal
import subprocess
import sys
import textwrap

import pytest
from moadrift.bridge import toolchain
from moadrift.bridge.jvm import split_options
from support import DEMO, MOADRIFT, cli, cli_alarms, python, started, step_frame, wait_until


def test_python_detectors_and_csv_files_need_neither_java_nor_jpype(write):
    script = """
        import sys
        sys.modules["jpype"] = None
        import moadrift
        print(moadrift.make_detector("iks").update_many([0] * 600 + [1] * 300)[0])
        print(moadrift.read_stream(sys.argv[1]).shape)
    """
    first, shape = python(script, write("a.csv", "a,b\n1,2\n")).splitlines()
    assert (600 < int(first) < 700, shape) == (True, "(1, 2)")


def test_detect_compiles_nothing_with_java_and_downloads_nothing_without(write, tmp_path):
    path = write("a.csv", step_frame().to_csv(index=False))
    cache = tmp_path / "cache"
    caches = {"NUMBA_CACHE_DIR": str(cache), "MOADRIFT_CACHE": str(cache)}
    with_java = cli_alarms(
        path, env=os.environ | caches | {"JAVA_HOME": str(toolchain.java_home())}
    )
    hidden = {"JAVA_HOME": "", "PATH": "", "MOADRIFT_CACHE": str(cache)}
    without = cli_alarms(path, env=os.environ | hidden)
    assert (with_java[0]["lang"], without[0]["lang"], cache.exists()) == ("java", "python", False)
    assert [alarm["row"] for alarm in with_java] == [alarm["row"] for alarm in without]


def test_monitor_compiles_nothing_with_java(write, tmp_path):
    path, cache = write("a.csv", step_frame().to_csv(index=False)), tmp_path / "cache"
    changed = {"NUMBA_CACHE_DIR": str(cache), "JAVA_HOME": str(toolchain.java_home())}
    cli("monitor", path, "--reference", path, "--out", tmp_path / "out", env=os.environ | changed)
    assert ((tmp_path / "out/report.html").exists(), cache.exists()) == (True, False)


@pytest.mark.parametrize(
    ("release", "found"), [(None, "no Java at"), ('JAVA_VERSION="1.8.0_402"', "Java 8 at")]
)
def test_an_unusable_java_is_named_and_replaced(release, found, tmp_path, monkeypatch, capsys):
    if release:
        (tmp_path / "release").write_text(release)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("MOADRIFT_CACHE", str(tmp_path / "cache"))

    async def offline(*_):
        raise OSError("offline")

    monkeypatch.setattr(toolchain, "_install", offline)
    with pytest.raises(toolchain.ToolchainError, match=f"17 or later.*{found}.*offline.*JAVA_HOME"):
        toolchain.java_home()
    assert "from conda-forge" in capsys.readouterr().err


def test_a_java_that_is_a_shim_is_asked_for_its_home(tmp_path, monkeypatch):
    home, shim = toolchain.java_home(), tmp_path / "java"
    shim.write_text(f'#!/bin/sh\nexec "{home}/bin/java" "$@"\n')
    shim.chmod(0o755)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(toolchain, "_from_conda_forge", lambda *_: pytest.fail("it downloads"))
    assert toolchain.java_home().samefile(home)


@pytest.mark.parametrize(
    ("java", "gradle", "accepted"),
    [
        (17, "8.9", False),
        (21, "8.10", True),
        (24, "8.13", False),
        (25, "9.0", False),
        (25, "9.1", True),
    ],
)
def test_gradle_must_know_the_java(java, gradle, accepted, tmp_path, monkeypatch):
    (tmp_path / "release").write_text(f'JAVA_VERSION="{java}.0.1"')
    for folder in (tmp_path / "system", tmp_path / "fetched" / "bin"):
        folder.mkdir(parents=True)
        (folder / "gradle").write_text(f"#!/bin/sh\necho Gradle {gradle}\n")
        (folder / "gradle").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "system"))
    monkeypatch.setattr(toolchain, "_from_conda_forge", lambda *_, **__: tmp_path / "fetched")
    chosen = toolchain._gradle({"JAVA_HOME": str(tmp_path)})
    assert (chosen == str(tmp_path / "system" / "gradle")) == accepted


def test_java_options_keep_their_backslashes():
    typed = r'''-Xmx1g -Djava.io.tmpdir=C:\Temp\java "-Da=C:\My files\#1"'''
    assert split_options(typed) == [
        "-Xmx1g",
        r"-Djava.io.tmpdir=C:\Temp\java",
        r"-Da=C:\My files\#1",
    ]


def test_java_from_a_thread_leaves_the_signals_and_the_exit_to_the_program():
    script = """
        import os, signal, threading, moadrift
        from moadrift.bridge.jvm import java
        caught = threading.Semaphore(0)
        numbers = [signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGQUIT]
        for number in numbers:
            signal.signal(number, lambda *_: caught.release())
        first = threading.Thread(target=lambda: moadrift.make_detector("iks", "java").update(1.0))
        first.start()
        first.join()
        pool = java("java.util.concurrent.Executors").newFixedThreadPool(2)
        pool.prestartAllCoreThreads()
        java("java.lang.System").gc()
        for number in numbers:
            os.kill(os.getpid(), number)
            print(caught.acquire(timeout=20))
        raise SystemExit(7)
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert (done.returncode, done.stdout.split(), done.stderr) == (7, ["True"] * 4, "")


KERNEL = """
from moadrift.stats.compiling import kernel

@kernel("f8(f8)")
def twice(value):
    return 2 * value
"""


def test_kernels_run_with_a_damaged_cache_or_none(tmp_path):
    (tmp_path / "doubling.py").write_text(KERNEL)
    script = """
        import importlib, pathlib, shutil, sys
        folder = pathlib.Path(sys.argv[1])
        sys.path.insert(0, str(folder))
        import doubling
        print(doubling.twice(1.0))
        (index,) = folder.rglob("*.nbi")
        index.write_bytes(b"")
        print(importlib.reload(doubling).twice(2.0), index.stat().st_size > 0)
        # Not even root can make a folder where a file is.
        shutil.rmtree(folder / "__pycache__")
        (folder / "__pycache__").touch()
        print(importlib.reload(doubling).twice(3.0))
    """
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "doubling.py" / "home"))
    said = python(script, tmp_path, NUMBA_CACHE_DIR="", **nowhere)
    assert said.split() == ["2.0", "4.0", "True", "6.0"]


def test_a_million_rows_in_a_small_heap_and_a_second_start():
    script = """
        import logging, sys, moadrift
        logging.basicConfig(stream=sys.stdout)
        moadrift.start_java("-Xmx128m")
        moadrift.start_java()
        moadrift.start_java("-Xmx1g")
        print(moadrift.run_moa_task("EvaluateUnsupervisedDrift -i 1000000").iloc[-1, 0])
    """
    notice, rows = python(script).splitlines()
    assert "-Xmx1g cannot apply" in notice
    assert float(rows) == 1_000_000


def test_a_fork_is_refused_at_once_and_a_spawned_run_matches():
    script = """
        import os, sys, moadrift
        here = moadrift.evaluate(sys.argv[1], "iks", model="hoeffding-tree")
        detector = moadrift.make_detector("iks", "java")
        detector.update(0.0)
        if os.fork() == 0:
            try:
                detector.update(0.0)
            except moadrift.MoaError as refusal:
                print(refusal, flush=True)
            os._exit(0)
        os.wait()
        print(moadrift.evaluate(sys.argv[1], "iks", model="hoeffding-tree", memory=True).agrees_with(here))
    """  # noqa: E501
    refusal, agrees = python(script, DEMO).splitlines()
    assert ("spawn" in refusal, agrees) == (True, "True")


def test_a_jvm_that_another_package_started():
    script = """
        import jpype, moadrift
        from moadrift.bridge.toolchain import java_home
        jpype.startJVM(str(next(java_home().glob("*/server/*jvm.*"))))
        print(moadrift.make_detector("periodic", "java").update_many([0.0] * 600))
    """
    assert python(script) == "[499]"


@pytest.mark.parametrize(
    "call",
    [
        "run_moa_task('EvaluatePrequential -i -1')",
        "run_moa_task('EvaluateUnsupervisedDrift -i -1 -d PythonDetector')",
        "run_moa_task('EvaluateUnsupervisedDrift -t 1000000 -l meta.AdaptiveRandomForest')",
        "evaluate('moa:generators.SEAGenerator', 'periodic', train=100_000, rows=10**9)",
    ],
)
def test_ctrl_c_stops_a_run_and_java_still_works(call):
    """Each call would outlast the test's time limit. Ctrl-C comes once it has reported progress."""
    script = f"""
        import os, signal, threading
        from moadrift import *
        timer = threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT))
        try:
            {call[:-1]}, progress=lambda done: timer.ident or timer.start())
        except KeyboardInterrupt:
            print(len(run_moa_task("EvaluatePrequential -i 9 -f 9")))
    """
    assert python(script) == "1"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_ctrl_c_on_the_command_line_leaves_no_process(send, write, tmp_path):
    begins = "open('begun', 'w').close(); return False"
    write("mine.py", f"class Begins:\n  def update(self, row): {begins}\n")
    stream = ["moa:generators.SEAGenerator", "--rows", "2000000000", "--model", "hoeffding-tree"]
    command = [*MOADRIFT, "run", *stream, "--detector", "mine.Begins"]
    with started(command, stderr=subprocess.PIPE, start_new_session=True, cwd=tmp_path) as process:
        wait_until((tmp_path / "begun").exists, "the run did not begin")
        send(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
