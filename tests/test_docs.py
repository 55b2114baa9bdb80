"""The examples in the README and the docs run as written."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from moadrift.bridge.toolchain import java_home
from support import ROOT, python, write_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OLD_MANUAL = ROOT / "tests" / "manual-0.1.0"


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.fixture
def run_examples(tmp_path, monkeypatch):
    for folder in ("arff", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MOADRIFT_JAVA_OPTIONS")
    folders = [Path(sys.executable).parent, java_home("bin/javac") / "bin", os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))

    def run(page, language):
        write_examples(page, tmp_path)
        Path("grid.toml").write_text("".join(examples(page, "toml")))
        script = "".join(examples(page, language))
        if not script:
            return
        if language == "python":
            python(script)
            return
        # Installing is what CI has done to get here.
        script = re.sub(r"(?m)^(pip|make) .*", "", script)
        done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def has_changed(old, language):
    """An example that today's manual still shows, with the same files, is run as part of that."""
    today = "".join(page.read_text() for page in PAGES)
    files = re.findall(r"```(?:toml|\w+ file=\S+)\n(.*?)```", old.read_text(), re.DOTALL)
    shown = examples(old, language)
    return bool(shown) and not all(text in today for text in shown + files)


@pytest.mark.parametrize(
    ("name", "language"),
    [
        (page.name, language)
        for page in sorted(OLD_MANUAL.iterdir())
        for language in ("python", "sh")
        if has_changed(page, language)
    ],
)
def test_the_examples_of_release_0_1_0_run_unchanged(name, language, run_examples):
    run_examples(OLD_MANUAL / name, language)


def test_the_reference_pages_are_current():
    pages = runpy.run_path(str(ROOT / "docs/reference/make.py"))["pages"]()
    stale = [path.name for path, text in pages if path.read_text("utf-8") != text]
    assert not stale, "run `python docs/reference/make.py`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, run_examples):
    run_examples(page, "python")
    run_examples(page, "sh")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]
