"""The examples in the README and the docs run as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from moadrift.bridge.toolchain import java_home
from support import ROOT, python, write_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "arff", tmp_path / "arff")
    monkeypatch.chdir(tmp_path)
    folders = [Path(sys.executable).parent, java_home("bin/javac") / "bin", os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    write_examples(page, tmp_path)
    Path("grid.toml").write_text("".join(examples(page, "toml")))
    python("".join(examples(page, "python")))
    # Installing is what CI has done to get here.
    script = re.sub(r"(?m)^(pip|make) .*", "", "".join(examples(page, "sh")))
    done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]
