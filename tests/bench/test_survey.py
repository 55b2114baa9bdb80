"""The survey: a small part of it run whole, and its conclusions from known results."""

import math
import os
import runpy

import pandas as pd
import pytest
from moadrift import InputError
from moadrift.detectors import REGISTRY
from moadrift.studies import study_grid
from moadrift.studies.survey import answer, plan, report
from moadrift.studies.survey.tables import tables
from support import ROOT, cli


def test_every_detector_is_surveyed_at_its_defaults_and_as_published():
    methods = plan.all_methods()
    assert set(REGISTRY) - set(methods) == {"never", "periodic", "sampled"}  # a grid adds these
    assert {"iks:preset=paper", "moa:DDM"} <= set(methods)
    with pytest.raises(InputError, match="with survey only"):
        study_grid("quon2023", None, None, None, ["ks"])


def test_a_part_runs_and_its_page_is_written(tmp_path):
    chosen = ["--streams", "mean,cycle,bike", "--seeds", "1", "--detector", "multiscale"]
    done = cli(
        "reproduce", "survey", *chosen, "--data", tmp_path, "--out", tmp_path / "out",
        env=os.environ | {"MOADRIFT_CACHE": str(tmp_path / "cache")},
    )  # fmt: skip
    assert "bike.arff.gz: left out" in done.stderr
    results = pd.read_csv(tmp_path / "out/results.csv").set_index(["stream", "method"])
    assert len(results) == 6 and set(results.status) == {"ok"}
    delay = results.delay["mean", "multiscale"]
    said = f"use multiscale. It found 4 of 4 changes in the features, after {delay:.0f} rows"
    assert said in done.stdout and said in (tmp_path / "out/report.html").read_text()

    runpy.run_path(ROOT / "benchmarks/choosing.py")["write"](tmp_path / "out", tmp_path / "page")
    page = (tmp_path / "page").read_text()
    assert f"| `multiscale` | 4/4 in {delay:.0f} |" in page
    assert "could not be had: bike" in page


def run(method, stream, **measured):
    usual = dict.fromkeys(
        ["recall", "delay", "accuracy", "dd_us_per_row", "rro", "m_peak_mb"], math.nan
    )
    usual |= {"lang": "java", "req_labels": 0, "false_alarms_per_100k": 0}
    return usual | {"method": method, "stream": stream, "change_points": [1, 2, 3, 4]} | measured


def test_conclusions_follow_the_results_and_ignore_finds_by_chance():
    cells = pd.DataFrame([
        run("multiscale", "mean", recall=1, delay=10),
        run("multiscale", "mean", recall=0.25, delay=60),
        run("ks", "mean", recall=1, delay=300),
        run("ks", "mean", recall=1, delay=500),
        run("d3", "mean", recall=1, delay=5, false_alarms_per_100k=400),
        run("kdq", "mean", recall=1, delay=5),
        run("kdq", "mean", recall=1, delay=5),
        run("kdq", "independent", false_alarms_per_100k=20),
        run("multiscale", "smooth-mean", recall=0),
        run("ks", "smooth-mean", recall=1, delay=400),
        run("ks", "autoregressive", false_alarms_per_100k=900),
        run("multiscale", "cycle", false_alarms_per_100k=30),
        run("ks", "cycle"),
        run("multiscale", "bike", accuracy=0.6, req_labels=0.3),
        run("ks", "bike", accuracy=0.8, req_labels=0.2),
        run("never", "bike", accuracy=0.7),
        run("no-change", "bike", accuracy=0.9, req_labels=1),
        run("multiscale", "cost", dd_us_per_row=3),
        run("ks", "cost", dd_us_per_row=1),
    ])  # fmt: skip
    said, lost = (" ".join(part(tables(cells))) for part in (answer.recommendation, answer.losses))
    assert "use `ks`. It found 8 of 12 changes in the features, after 400 rows" in said
    assert "is `ks`, with a mean accuracy of 80.0% on 20% of the labels" in said
    assert "`no-change` 90.0%" in said
    assert "`multiscale` found 5 of 8, after 20 rows. `ks` found 8 of 8, after 400 rows." in lost
    assert "raised 30.0 false alarms in 100,000 rows. 1 of the 2 other" in lost
    assert "ranks 4 of 4. `ks`, `never` did better on no more labels." in lost
    assert "Never refitting did better on bike" in lost
    assert "took 3.0 µs a row" in lost
    assert "d3" not in said + lost
    assert "kdq" not in said + lost
    assert "smooth-mean" not in lost
    assert report.shown(tables(cells))[report.ON_REAL].bike["ks"] == "80 (20)"
