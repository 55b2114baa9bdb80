"""Starting Java, stopping it, and doing without it."""

import os
import signal
import subprocess
import sys
import time

import pytest
from moadrift.bridge import toolchain
from support import DEMO, MOADRIFT, python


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
        try:
            moadrift.make_detector("iks", "java")
        except moadrift.MoaError as refusal:
            print(refusal)
    """
    assert "process of its own" in python(script)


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
    script = f"""
        import os, signal, threading, time, sklearn.ensemble
        from moadrift import *
        start_java()
        sent = []
        def interrupt():
            sent.append(time.monotonic())
            os.kill(os.getpid(), signal.SIGINT)
        threading.Timer(3, interrupt).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(time.monotonic() - sent[0], len(run_moa_task("EvaluatePrequential -i 9 -f 9")))
    """
    delay, rows = python(script).split()
    assert (float(delay) < 5, rows) == (True, "1")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_ctrl_c_on_the_command_line_leaves_no_process(send):
    stream = ["moa:generators.SEAGenerator", "--rows", "2000000000", "--model", "hoeffding-tree"]
    command = [*MOADRIFT, "run", *stream, "--detector", "iks"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        time.sleep(4)
        send(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
