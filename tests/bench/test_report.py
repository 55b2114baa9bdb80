"""Reports and studies, in a real browser."""

import csv
import json
import shutil

import pandas as pd
import pytest
from moadrift import read_stream
from scipy import stats
from support import DEMO, TREE, cli, page, shared

needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
NAMES = ["</script><script>alert(1)</script><b>x", "=1+1"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    frame = read_stream(DEMO).rename(columns={"f0": NAMES[0]})
    frame.to_csv(folder / "a.csv", index=False)
    streams = [
        f"{{path = 'a.csv', name = '{name}', change_points = [1500, 2800]}}" for name in NAMES
    ]
    (folder / "grid.toml").write_text(
        f"title = '{NAMES[0]}'\nstreams = [{', '.join(streams)}]\ndetectors = ['iks', 'c2d2']\n"
        f"langs = ['java', 'python']\nmodels = ['{TREE}', 'simulated']\nmemory = false\n"
    )
    cli("bench", folder / "grid.toml", "--out", folder / "out")
    return folder / "out"


@needs_browser
def test_the_page_leads_with_the_answer_and_keeps_names_as_text(out):
    with page(out / "report.html") as shown:
        assert shown.locator("h1").text_content() == NAMES[0]
        assert shown.locator("#answer dt").first.text_content() == f"{NAMES[0]}, {TREE}"
        assert (
            "More accurate than every baseline: iks"
            in shown.locator("#answer dd").nth(1).text_content()
        )
        assert "Simulated, with no real model" in shown.locator(".warning").first.text_content()
        shown.select_option("#group", f"=1+1, {TREE}")
        figures = shown.locator(".group:visible figure")
        assert figures.count() == figures.locator(".plot-container").count() == 5
        assert NAMES[0] in figures.last.locator(".ytick").all_text_contents()
        assert figures.nth(1).locator(".shapelayer path").count() == 2


@needs_browser
def test_the_table_sorts(out):
    with page(out / "report.html") as shown:
        table = shown.locator("h2:text('All results') ~ div table").first
        column = table.locator("th").all_text_contents().index("delay") + 1
        for descending in (True, False):
            table.get_by_role("button", name="delay").click()
            texts = table.locator(f"td:nth-child({column})").all_text_contents()
            delays = [float(text.replace(",", "")) for text in texts if text != "–"]
            assert (delays, texts[-1]) == (sorted(delays, reverse=descending), "–")


def test_a_spreadsheet_runs_no_name(out):
    for name in ("results.csv", "summary.csv"):
        cells = [
            cell for line in csv.reader((out / name).read_text().splitlines()) for cell in line
        ]
        assert f"'=1+1, {TREE}" in cells
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
    table = pd.read_csv(out / "results.csv")
    assert (table.simulated == (table.model == "simulated")).all()
    assert table.twins_agree.dropna().all()


def test_report_rebuilds_it(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy", ignore=lambda *_: ["report.html", "results.csv"])
    cli("report", copy)
    for name in ("report.html", "results.csv"):
        assert (copy / name).read_bytes() == (out / name).read_bytes()
    assert "no plan.json" in cli("report", tmp_path, ok=False).stderr


def test_run_writes_one_too(tmp_path):
    arguments = ["--detector", "iks", "--model", TREE, "--no-memory", "--update-cost", "0.5"]
    iks, never, _ = json.loads(cli("run", DEMO, *arguments, "--json", "--out", tmp_path).stdout)
    assert iks["pgucr"] == pytest.approx(iks["f1"] / never["f1"] / 2 / (1 + 0.5 * iks["refits"]))
    assert pd.read_csv(tmp_path / "results.csv").pgucr[:2].tolist() == pytest.approx(
        [iks["pgucr"], 0.5]
    )
    assert "On the frontier" in (tmp_path / "report.html").read_text()


@needs_browser
def test_quon2023(tmp_path):
    cli("reproduce", "quon2023", "--streams", "LED", "--seeds", "2", "--out", tmp_path)
    table = pd.read_csv(tmp_path / "results.csv")
    assert (set(table.status), set(table.rows), len(table)) == ({"ok"}, {10_000}, 2 * (2 * 15 + 2))
    assert table.twins_agree.dropna().all()
    published = table[table.detector.str.endswith("paper") & (table.lang == "java")]
    anova = stats.f_oneway(*(x for _, x in published.groupby("detector").pgucr))
    with page(tmp_path / "report.html") as shown:
        text = shown.locator("body").inner_text()
        assert f"F = {anova.statistic:.1f}" in text
        assert "never signals scores 0.5" in text
        assert shown.locator("figure:visible .hm").count() >= 2


@needs_browser
def test_werner2023_runs_on_what_it_finds_and_names_the_rest(tmp_path):
    lines = read_stream(shared("data/insects.arff.gz"))[:530]
    lines.to_csv(tmp_path / "insects.csv", index=False)
    # A wrong copy in the folder is refused, so nothing is downloaded.
    (tmp_path / "covtype.data.gz").write_text("not the official file")
    arguments = [
        "--data",
        tmp_path,
        "--streams",
        "insects,covertype",
        "--seeds",
        "1",
        "--jobs",
        "2",
    ]
    done = cli("reproduce", "werner2023", *arguments, "--out", tmp_path / "out")
    assert "covertype: left out" in done.stderr
    table = pd.read_csv(tmp_path / "out/results.csv")
    assert (set(table.status), set(table.block)) == ({"ok"}, {1, 4096})
    assert set(table.cooldown.dropna()) == {0}
    with page(tmp_path / "out/report.html") as shown:
        assert "Not available: covertype" in shown.locator(".warning").first.text_content()
        iks = shown.locator("tbody tr").first.locator("td").all_text_contents()
        assert (iks[:3], iks[4]) == (["insects", "iks", "java"], "78.0%")
