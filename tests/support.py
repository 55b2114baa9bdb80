"""Streams and programs that several test files use."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

ROOT = Path(__file__).parent.parent
DEMO = ROOT / "arff" / "mean-shift.arff"
MOADRIFT = [sys.executable, "-m", "moadrift"]
TREE = "hoeffding-tree"


def shared(relative):
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"{relative} is not part of the repository")
    return path


def write_examples(page, folder):
    """Those of a page's examples that say which file they are."""
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", page.read_text(), re.DOTALL):
        (folder / name).write_text(text)


def step(seed=0, shift=3.0, rows=2000):
    """Three normal features that all rise from row 1,000."""
    values = np.random.default_rng(seed).normal(size=(rows, 3))
    values[1000:] += shift
    return values


def step_frame(seed=0):
    frame = pd.DataFrame(step(seed).round(3), columns=["a", "b", "c"])
    return frame.assign(kind=np.where(frame.a > frame.b, "up", "down"))


def cli(*arguments, ok=True, **keywords):
    done = subprocess.run(
        [*MOADRIFT, *map(str, arguments)], capture_output=True, text=True, **keywords
    )
    assert (done.returncode == 0) == ok, done.stderr
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def started(command, **keywords):
    """A process that is killed with its children if it is still there at the end."""
    with subprocess.Popen(list(map(str, command)), **keywords) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    for child in psutil.Process(process.pid).children(recursive=True):
                        child.kill()
                process.kill()


def wait_until(condition, complaint):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, complaint
        time.sleep(0.05)


def cli_alarms(*arguments, **keywords):
    lines = cli("detect", *arguments, "--json", **keywords).stdout.splitlines()
    return [json.loads(line) for line in lines]


def python(script, *arguments, **environment):
    """Runs a script in a fresh process, and returns what it printed."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@contextmanager
def page(path):
    """The file in a real browser. Console errors and any request for the network fail the test."""
    from playwright.sync_api import sync_playwright

    faults = []
    quiet = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        shown = browser.new_context(offline=True).new_page()
        shown.on("console", lambda said: said.type == "error" and faults.append(said.text))
        shown.on("pageerror", faults.append)
        shown.on("requestfailed", lambda request: faults.append(request.url))
        shown.goto(path.as_uri())
        shown.wait_for_selector(".main-svg")
        yield shown
        browser.close()
    assert faults == []
