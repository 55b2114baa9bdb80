"""The report in a real browser."""

import shutil

import numpy as np
import pandas as pd
import pytest
from moadrift import monitor
from support import ROOT, page

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
MARKUP = "</script><b>x</b><img src=y>%{z}&amp;"


@pytest.fixture(scope="module")
def report():
    files = (ROOT / "examples" / f"{name}.csv" for name in ("production", "reference"))
    return monitor(next(files), reference=next(files), time="at", score="score", target="returned")


def drawn(shown, selector):
    plot = shown.locator(selector).first
    plot.and_(shown.locator(".drawn")).wait_for()
    plot.scroll_into_view_if_needed()
    return plot


def test_it_opens_with_the_answer_and_explains_each_alarm(report, tmp_path):
    with page(report.save(tmp_path)) as shown:
        assert shown.locator("#answer p").all_text_contents() == report.summary
        assert "Since 2026-03-02 08:55, amount: level 105 → 1,0" in report.summary[1]
        assert shown.locator("#alarms .tag").all_text_contents() == ["harmful"] * 2 + ["harmless"]

        amount = drawn(shown, "details[open] .plot")
        assert amount.evaluate("x => [x.layout.xaxis.type, x.layout.yaxis.range[1] > 1000]") == [
            *("date", True)
        ]
        box = amount.locator(".nsewdrag").bounding_box()
        shown.mouse.move(box["x"] + 20, box["y"] + 50)
        shown.mouse.down()
        shown.mouse.move(box["x"] + box["width"] / 3, box["y"] + 50, steps=3)
        shown.mouse.up()
        shown.wait_for_function("x => x.layout.yaxis.range[1] < 300", arg=amount.element_handle())

        shown.locator("#alarms summary").last.click()
        bars = drawn(shown, "#alarms details:last-child figure:last-child .plot")
        assert sorted(bars.locator(".ytick").all_text_contents()) == ["app", "web"]
        assert shown.locator(".modebar-btn").count() == 0

        shown.set_viewport_size({"width": 360, "height": 700})
        shown.wait_for_function("document.documentElement.scrollWidth <= 360")


def test_users_text_stays_text_in_a_notebook_s_frame_and_in_the_tables(tmp_path):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        {MARKUP: random.choice(["<b>a", "=1+1"], 6000), "<i>n": random.normal(size=6000)}
    )
    rows["key"] = np.resize(["<b>k", "=cmd"], 6000)
    rows.loc[4000:, MARKUP] = "<b>new"
    report = monitor(rows[2000:], reference=rows[:2000], by="key", every=1000)
    report.save(tmp_path)
    cell = tmp_path / "cell.html"
    cell.write_text(
        f'<meta charset="utf-8"><p class="main-svg">Out:{report._repr_html_()}', "utf-8"
    )
    with page(cell) as notebook:
        shown = notebook.frame_locator("iframe")
        assert MARKUP in shown.locator("#answer").inner_text()
        assert "<b>new" in drawn(shown, "details[open] figure:last-child .plot").text_content()
        ticks = shown.locator(".view:not([hidden]) .ytick").all_text_contents()
        assert {"<i>n", "<b>k", "=cmd"} < set(ticks)
        shown.locator("#view").select_option("<b>k")
        assert shown.locator(".view").first.is_hidden()
        assert "<i>n" in drawn(shown, ".view:not([hidden]) .plot").text_content()
        assert shown.locator("b, i, img").count() == 0
    assert set(pd.read_csv(tmp_path / "columns.csv").key) == {"<b>k", "'=cmd"}
