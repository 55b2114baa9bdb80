from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moadrift import evaluate, pgucr
from moadrift.bench.scores import detection_scores, lift_per_drift


def test_late_alarms_are_false_alarms():
    assert detection_scores([1050, 3000, 4000], [1000], range(5101), tolerance=100) == {
        "precision": 1 / 3,
        "recall": 1,
        "delay": 50,
        "false_alarms": 2,
        "false_alarms_per_100k": 40,
        "mtfa": 1000,
        "mdr": 0,
        "mtr": 20,
    }


def test_undefined_stays_undefined():
    silent, stable = detection_scores([], [10], range(99)), detection_scores([5], [], range(99))
    assert [name for name, x in silent.items() if x is None] == [
        "precision",
        "delay",
        "mtfa",
        "mtr",
    ]
    assert [name for name, x in stable.items() if x is None] == [
        "recall",
        "delay",
        "mtfa",
        "mdr",
        "mtr",
    ]
    assert lift_per_drift({"detections": 0, "accuracy": 1}, {"accuracy": 1}) is None
    assert pgucr({"f1": 0.5, "refits": 1}, {"f1": 0}) is None


@given(st.sets(st.integers(0, 299)), st.sets(st.integers(0, 299), max_size=6), st.integers(0, 80))
def test_against_a_count_row_by_row(alarms, changes, tolerance):
    def owner(row):
        latest = max((at for at in changes if at <= row), default=None)
        return latest if latest is not None and row - latest <= tolerance else None

    found = {owner(alarm) for alarm in alarms} - {None}
    false, stable = (sum(owner(row) is None for row in rows) for rows in (alarms, range(300)))
    scores = detection_scores(alarms, changes, range(300), tolerance)
    assert scores["false_alarms_per_100k"] == (100_000 * false / stable if stable else None)
    assert scores["recall"] == (len(found) / len(changes) if changes else None)
    assert scores["precision"] == (len(found) / len(alarms) if alarms else None)


def test_pgucr_as_published():
    ablation = {"f1": 0.58, "refits": 0}
    assert pgucr({"f1": 0.65, "refits": 3.6}, ablation) == pytest.approx(0.412, abs=5e-4)
    assert pgucr({"f1": 0.87, "refits": 2}, ablation, update_cost=0.25) == pytest.approx(0.5)
    assert pgucr(ablation, ablation) == 0.5


def test_results_are_tables_in_a_notebook():
    result = evaluate("moa:generators.SEAGenerator", "periodic", model="hoeffding-tree", rows=1600)
    shown = ElementTree.fromstring(replace(result, stream="<b>")._repr_html_())
    assert shown.find("caption").text.endswith("on <b>")
    assert {line[0].text: line[1].text for line in shown.iter("tr")}["detections"] == "2"
    assert pd.DataFrame([result, result]).accuracy.tolist() == [result.accuracy] * 2
