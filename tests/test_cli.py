import json
import os
import re
import shutil
import signal
import subprocess

import pytest
from moadrift import __version__, evaluate, make_detector, read_stream
from moadrift.detectors import REGISTRY
from support import DEMO, MOADRIFT, TREE, cli, cli_alarms, page, step_frame


@pytest.fixture(scope="module")
def demo_alarms():
    return make_detector("iks").update_many(read_stream(DEMO).drop(columns="class"))


def test_the_main_job_prints_one_table():
    done = cli("run", DEMO, "--detector", "iks", "--lang", "both", "--model", TREE)
    rows = [line.split() for line in done.stdout.splitlines()[-4:]]
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("iks", "java", "agree"),
        ("iks", "python", "agree"),
        ("never", "java", "-"),
        ("periodic", "java", "-"),
    ]
    assert rows[0][2] == f"{evaluate(DEMO, 'iks', model=TREE).accuracy:.1%}"
    assert all(int(row[-2]) > 50 for row in rows)
    assert "[4/4] periodic" in done.stderr


def test_json_from_a_pipe_with_a_detector_of_ones_own(write, tmp_path):
    write(
        "mine.py", "class Noisy:\n  def update(self, row):\n    print('noise')\n    return False\n"
    )
    arguments = ["--detector", "mine.Noisy", "--detector", "iks", "--model", TREE, "--json"]
    arguments += ["--lang", "both"]
    done = cli("run", "-", *arguments, "--no-memory", input=DEMO.read_text(), cwd=tmp_path)
    results = json.loads(done.stdout)
    assert [(x["detector"], x["lang"], x["rows"], x["m_peak_mb"]) for x in results] == [
        ("mine.Noisy", "python", 4000, None),
        ("iks", "java", 4000, None),
        ("iks", "python", 4000, None),
        ("never", "java", 4000, None),
        ("periodic", "java", 4000, None),
    ]
    assert results[0]["stream"] == "standard input"


def test_a_failing_detector_is_named_and_loses_no_result(write, tmp_path):
    write("mine.py", "class Fails:\n  def update(self, row): raise KeyError('mine')\n")
    arguments = ["--detector", "iks", "--detector", "mine.Fails", "--detector", "Never", "--json"]
    done = cli("run", DEMO, *arguments, "--model", TREE, "--no-memory", ok=False, cwd=tmp_path)
    iks, never, periodic = json.loads(done.stdout)
    assert (never["pgucr"], iks["pgucr"] > 0, periodic["detector"]) == (0.5, True, "periodic")
    assert done.stderr.endswith("error: mine.Fails in python: KeyError: 'mine'\n")


def test_three_scored_rows_make_no_percentage_on_a_console_without_the_letter_mu():
    arguments = ["--rows", "503", "--model", TREE, "--no-memory", "--no-baselines"]
    said = cli("run", DEMO, *arguments, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
    assert re.search(r"java\W+[0-3]/3 .*\nOnly 3 rows were scored", said)
    assert "us/row" in said


def test_rare_positives_bring_balanced_accuracy(write, tmp_path):
    frame = step_frame().assign(kind=lambda rows: rows.index % 50 == 7)
    path = write("rare.csv", frame.to_csv(index=False))
    arguments = [
        "--model",
        "moa:functions.MajorityClass",
        "--no-memory",
        "--no-baselines",
        "--out",
        tmp_path / "out",
    ]
    said = cli("run", path, "--detector", "never", *arguments).stdout
    assert re.search(r"accuracy +balanced accuracy.*\n.*\nnever +java +98.0% +50.0%", said)
    for text in (said, (tmp_path / "out/report.html").read_text()):
        assert "commonest class scores 98.0%" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", DEMO, "--detector", "ixs"], "expected one of .*iks"),
        (["run", DEMO, "--detector", "iks:windw=5"], "it has preset, window"),
        (["run", "nothing.arff", "--detector", "iks"], "nothing.arff: no such file"),
        (["run", DEMO, "--detector", "iks", "--lang", "c"], "java, python or both"),
        (["run", DEMO, "--detector", "iks", "--model", "oak"], "expected forest"),
        (["run", DEMO, "--detector", "iks", "--budget", "0.1"], "budget cannot apply"),
        (["run", DEMO, "--train", "4000", "--model", TREE], "more than the 4000 rows"),
        (["detect", DEMO, "--detector", "studd"], "needs a model"),
        (["detect", DEMO, "--plot", DEMO / "plot.html"], "plot.html: cannot write there"),
        (["detect", DEMO, "--decimal", ","], "--decimal cannot apply"),
        (["generate", "wave"], "expected one of mean"),
    ],
)
def test_a_mistake_gets_one_message(arguments, message):
    done = cli(*arguments, ok=False)
    assert done.stdout == ""
    assert re.fullmatch(f"error: .*{message}.*\n", done.stderr)


def test_list_and_version():
    entries = {entry["name"]: entry for entry in json.loads(cli("list", "--json").stdout)}
    assert sorted(entries) == sorted(REGISTRY)
    assert list(entries)[:2] == ["multiscale", "frugal"]
    groups = [entries[name]["group"] for name in ("iks", "studd", "sand", "no-change")]
    assert groups == ["features", "model", "own model", "baseline"]
    assert all(entry["langs"] == ["java", "python"] for entry in entries.values())
    assert (entries["iks"]["needs"], entries["iks"]["params"]["window"]) == ("features", 500)
    listed = cli("list").stdout
    assert listed.startswith("== The default") and "window=500[paper:100]" in listed
    assert "as published" in cli("list", "IKS").stdout
    assert "Harries" in cli("datasets").stdout
    assert cli("--version").stdout == f"moadrift {__version__}\n"


def test_detect_names_the_features_in_both_languages(demo_alarms):
    alarms = cli_alarms(DEMO, "--detector", "iks", "--lang", "both")
    assert [alarm["row"] for alarm in alarms] == sorted(2 * demo_alarms)
    assert {name for alarm in alarms for name in alarm["features"]} == {"f0", "f1", "f2"}
    assert all(alarm["statistic"] > alarm["threshold"] for alarm in alarms)


def test_detect_says_what_changed_in_the_users_units(write):
    frame = step_frame().assign(a=lambda rows: 100 + 300 * rows.a, b=0.5, c=0.5, kind="up")
    path = write("a.csv", frame.to_csv(index=False))
    (alarm,) = cli_alarms(path)
    assert (alarm["detector"], alarm["start"]) == ("multiscale", pytest.approx(1000, abs=5))
    (change,) = alarm["changes"]
    assert (change["name"], change["kind"]) == ("a", "level")
    assert [change["before"], change["after"]] == pytest.approx([100, 1000], abs=300)
    assert re.fullmatch(r"row \d+: a: level \S+ → \S+ since row \d+\n", cli("detect", path).stdout)


def test_detect_takes_a_class_only_by_its_name(write):
    frame = step_frame().assign(a=0.5, b=0.5, c=0.5, kind=lambda rows: rows.index // 1000)
    unnamed = write("a.csv", frame.to_csv(index=False))
    assert cli_alarms(unnamed, "--detector", "iks")[0]["features"] == ["kind"]
    named = write("b.csv", frame.rename(columns={"kind": "label"}).to_csv(index=False))
    assert cli_alarms(named, "--detector", "iks") == []
    assert cli_alarms(named, "--detector", "iks", "--class", "none")[0]["features"] == ["label"]


@pytest.mark.parametrize("form", ["arff", "csv"])
def test_an_alarm_is_printed_while_the_pipe_is_still_open(form, demo_alarms, tmp_path):
    text = DEMO.read_text() if form == "arff" else read_stream(DEMO).to_csv(index=False)
    lines = text.splitlines(keepends=True)
    first_row = len(lines) - 4000
    plot = tmp_path / "plot.html"
    command = [*MOADRIFT, "detect", "-", "--detector", "iks", "--json", "--plot", plot]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        sent = 0
        for row in demo_alarms[:2]:
            # A comment, a blank line or half a row must not hold up the rows before it.
            process.stdin.write("".join(lines[sent : first_row + row + 1]) + "\n")
            sent = first_row + row + 1
            process.stdin.write(lines[sent][:4])
            lines[sent] = lines[sent][4:]
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["row"] == row
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 130
        assert "Traceback" not in process.stderr.read()
    assert plot.exists()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_plot_shows_the_moved_features_and_keeps_names_as_text(write, tmp_path):
    frame = step_frame().assign(b=0.5).rename(columns={"a": "</script><b>a"})
    plot = tmp_path / "plot.html"
    cli("detect", write("a.csv", frame.to_csv(index=False)), "--detector", "iks", "--plot", plot)
    with page(plot) as shown:
        assert "</script><b>a" in shown.locator("body").inner_text()
        assert shown.locator(".scatterlayer .trace").count() > 0


def test_a_closed_output_pipe_is_no_error_to_report():
    command = " ".join([*MOADRIFT, "generate mean --rows 1000000 | head -1"])
    done = subprocess.run(command, shell=True, capture_output=True, text=True, env=os.environ)
    assert (done.stdout.startswith("% moadrift generate"), done.stderr) == (True, "")
