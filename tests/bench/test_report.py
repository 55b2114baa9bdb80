"""Reports and studies, in a real browser."""

import csv
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest
from moadrift import read_stream
from moadrift.bench.folder import Folder
from moadrift.report.page import write_report
from moadrift.report.paper import write_paper
from scipy import stats
from support import DEMO, TREE, cli, page, shared

needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
NAMES = ["</script><script>alert(1)</script><b>x", "=1+1"]
GROUP = f"{NAMES[1]}, {TREE}"
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}
OVERPRINTED = """plot => {
  const texts = [...plot.querySelectorAll("text")]
    .map(x => [x.textContent, x.getBoundingClientRect()]);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]) > 2;
  return texts.flatMap(([one, a], i) => texts.slice(0, i)
    .filter(([_, b]) => shared(a, b, "left", "right") && shared(a, b, "top", "bottom"))
    .map(([other]) => [one, other]));
}"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    frame = read_stream(DEMO).rename(columns={"f0": NAMES[0]})
    frame.to_csv(folder / "a.csv", index=False)
    streams = [
        f"{{path = 'a.csv', name = '{name}', change_points = [1500, 2800]}}" for name in NAMES
    ]
    (folder / "grid.toml").write_text(
        f"title = '{NAMES[0]}'\nstreams = [{', '.join(streams)}]\nmemory = false\n"
        f"models = ['{TREE}', 'simulated']\n"
        "[[part]]\ndetectors = ['iks']\nlangs = ['java', 'python']\n"
        "[[part]]\ndetectors = ['c2d2:batch=2500', 'sampled',"
        " {name = 'ks', batch = [100], false_alarm_interval = [200, 2000, 200000]}]\n"
        f"langs = ['java']\nmodels = ['{TREE}']\n"
    )
    cli("bench", folder / "grid.toml", "--out", folder / "out")
    return folder / "out"


@needs_browser
class TestInABrowser:
    @pytest.fixture(scope="class")
    @classmethod
    def browser(cls, out):
        with page(out / "report.html") as shown:
            yield shown

    @pytest.fixture
    def shown(self, browser):
        browser.set_viewport_size(LAPTOP)
        return choose(browser, GROUP)

    @pytest.fixture
    def cells(self, out):
        table = pd.read_csv(out / "results.csv")
        return table[table.group == f"'{GROUP}"]

    def test_names_stay_text(self, shown):
        assert shown.locator("h1").text_content() == NAMES[0]
        assert shown.locator("option").first.text_content() == f"{NAMES[0]}, {TREE}"
        assert NAMES[0] in plot(shown, "symmetrical").locator(".ytick").all_text_contents()
        assert "Simulated, with no real model" in shown.locator(".warning").first.text_content()

    def test_it_says_what_to_use_against_what_by_how_much_and_how_surely(self, shown, cells):
        use, against = shown.locator(".view:visible .answer p").all_text_contents()[:2]
        accuracy = cells.groupby("method").accuracy.mean()
        choice = use.removeprefix("Use ").partition(": ")[0]
        rival = accuracy[["never", "periodic", "sampled"]].idxmax()
        assert accuracy[choice] >= 0.995 * accuracy.max()
        gain = 100 * (accuracy[choice] - accuracy[rival])
        assert f"{gain:.1f} points better than {rival}, the best baseline" in against
        assert "untested, as there was one seed" in against
        assert "Over 4 streams and models" in shown.locator("#overall").text_content()

    def test_it_says_whether_the_twins_agreed_and_which_was_faster(self, shown, cells):
        said = shown.locator(".view:visible .answer").text_content()
        assert "twins gave the same alarms" in said
        quick, slow = cells[cells.method == "iks"].sort_values("r_dd").itertuples()
        faster = f"{quick.lang.title()} detected faster for iks ({slow.r_dd / quick.r_dd:.1f}×)"
        assert (faster if slow.r_dd > 1.1 * quick.r_dd else "as fast as each other") in said

    def test_columns_are_explained_and_the_model_is_apart_from_the_alarms(self, shown):
        for section in shown.locator(".view:visible section").all():
            headings = section.locator("th").all_text_contents()
            assert section.locator(".glossary b").all_text_contents() == headings
            assert not {"F1", "alarm precision"} <= set(headings)
        assert {"F1", "alarm precision"} <= set(shown.locator("th:visible").all_text_contents())

    def test_the_tables_follow_the_selector_and_fit_the_page(self, shown):
        for group, has_ks in ((f"{NAMES[1]}, simulated", False), (GROUP, True)):
            tables = choose(shown, group).locator(".view:visible .scrolls")
            assert {"ks:batch" in text for text in tables.all_text_contents()} == {has_ks}
            assert tables.evaluate_all("all => all.every(x => x.scrollWidth <= x.clientWidth)")

    def test_back_restores_the_selector_and_the_plots_together(self, shown):
        shown.goto("about:blank")
        shown.go_back()
        assert shown.locator("#view").input_value() == GROUP
        chosen = shown.locator("option").all_text_contents().index(GROUP)
        shown.locator(".view").nth(chosen).locator(".drawn").first.wait_for()
        assert shown.locator(".view:visible").count() == 1

    def test_each_method_has_its_own_colour(self, shown, cells):
        points = plot(shown, "against labels").locator(".scatterlayer .point")
        fills = points.evaluate_all("all => all.map(x => x.style.fill)")
        assert len(set(fills)) == cells.method.nunique()

    def test_a_heat_map_of_one_batch_spans_that_batch(self, shown):
        heat = plot(shown, "symmetrical")
        assert heat.evaluate("x => [x.data[0].z[0].length, x.layout.xaxis.range]") == [
            1,
            [500, 3000],
        ]

    def test_delay_is_drawn_against_false_alarms_as_the_threshold_varies(self, shown, cells):
        traces = plot(shown, "Delay against").evaluate("x => x.data")
        (curve,) = (trace for trace in traces if len(trace["x"]) > 1)
        swept = cells[cells.method.str.startswith("ks:")]
        assert curve["x"] == pytest.approx(swept.false_alarms_per_100k.tolist())
        assert curve["y"] == pytest.approx(swept.delay.tolist())
        assert plot(shown, "over time").locator(".shapelayer path").count() == 2

    def test_no_button_sends_the_data_away(self, shown):
        plot(shown, "against labels").hover()
        assert shown.locator(".modebar-btn").count() == 0

    def test_the_table_sorts(self, shown):
        table = shown.locator(".view:visible section:has(h2:text('alarms')) table")
        column = table.locator("th").all_text_contents().index("delay") + 1
        for descending in (True, False):
            table.get_by_role("button", name="delay").click()
            texts = table.locator(f"td:nth-child({column})").all_text_contents()
            delays = [float(text) for text in texts if text != "–"]
            assert (delays, texts[-1]) == (sorted(delays, reverse=descending), "–")

    def test_on_a_phone_no_labels_overprint_and_names_stay_in_view(self, shown):
        shown.set_viewport_size(PHONE)
        shown.reload()
        choose(shown, GROUP)
        assert shown.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        for figure in shown.locator(".plot:visible").all():
            assert figure.evaluate(OVERPRINTED) == []
        table = shown.locator(".view:visible .scrolls").last
        assert table.evaluate("x => (x.scrollLeft = 1000, x.scrollLeft)") > 0
        assert table.locator("td").first.bounding_box()["x"] == table.bounding_box()["x"]


def choose(shown, group):
    shown.select_option("#view", group)
    shown.locator(".plot:not(.drawn):visible").first.wait_for(state="detached")
    return shown


def plot(shown, title):
    return shown.locator(f".view:visible figure:has(figcaption:text('{title}')) .plot")


@needs_browser
def test_tables_and_figures_for_a_paper(out, tmp_path):
    with Folder(out).locked() as folder:
        report = write_report(folder)
    group = report.groups[0]._replace(trade_offs=[])
    write_paper(report._replace(groups=[group._replace(sections=group.sections[:1])]), tmp_path)
    (table,) = (x.read_text() for x in tmp_path.glob("*-results.tex"))
    never = report.cells.query("group == @group.name and method == 'never'").accuracy.item()
    assert f"\nnever & 1 & {100 * never:.1f}\\% & " in table
    assert r"false\_alarm\_interval=200 & " in table
    assert r"\caption{\textless{}/script\textgreater{}" in table
    name = "critical-difference-diagram"
    assert "mean rank" in "".join(ElementTree.parse(tmp_path / f"{name}.svg").getroot().itertext())
    assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")
    assert r"cannot tell apart at 5\%" in (tmp_path / f"{name}.tex").read_text()
    if shutil.which("pdflatex") and not subprocess.call(["kpsewhich", "booktabs.sty"]):
        subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, check=True)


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
    assert "the best baseline" in (tmp_path / "report.html").read_text()


@needs_browser
def test_quon2023(tmp_path):
    cli("reproduce", "quon2023", "--streams", "LED", "--seeds", "2", "--out", tmp_path)
    table = pd.read_csv(tmp_path / "results.csv")
    assert (set(table.status), set(table.rows), len(table)) == ({"ok"}, {10_000}, 2 * (2 * 18 + 2))
    assert table.twins_agree.dropna().all()
    published = table[table.detector.str.endswith("paper") & (table.lang == "java")]
    anova = stats.f_oneway(*(x for _, x in published.groupby("detector").pgucr))
    with page(tmp_path / "report.html") as shown:
        text = shown.locator("body").inner_text()
        assert f"F = {anova.statistic:.1f}" in text
        assert "never signals scores 0.5" in text
        control = shown.locator("section:has(h2:text('against chance')) tbody tr").first
        c2d2 = published[published.detector == "c2d2:preset=paper"]
        signals = c2d2.detections.sum()
        # Either seed's drift covers two of the nine batches.
        assert [float(x) for x in control.locator("td").all_text_contents()[1:4]] == pytest.approx(
            [signals, signals - c2d2.false_alarms.sum(), signals * 2 / 9], abs=0.01
        )
        assert set(c2d2.change_points) == {"[2000]", "[1000]"}
        assert "LED: symmetrical uncertainty" in text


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
