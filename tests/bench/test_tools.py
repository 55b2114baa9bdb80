"""tune, scaling and the simulated model."""

import json

import numpy as np
import pytest
from moadrift import evaluate, read_stream
from moadrift.bench.scaling import measure_growth
from moadrift.bench.tuning import tune
from moadrift.core.config import RunConfig
from moadrift.detectors import Detector
from support import DEMO, TREE, cli


def test_tuning_never_sees_the_rest_and_its_specs_can_be_pasted():
    arguments = ["--detector", "iks:dependence=ignore", "--model", TREE, "--trials", "12", "--json"]
    candidates = json.loads(cli("tune", DEMO, *arguments).stdout)
    assert {"start", "baseline"} <= {each["note"] for each in candidates}
    frame = read_stream(DEMO)
    for each in candidates:
        assert each["note"] == "baseline" or each["spec"].startswith("iks:dependence=ignore")
        for part, rows in [("early", frame[:2000]), ("rest", frame[1500:])]:
            assert each[part]["accuracy"] == evaluate(rows, each["spec"], model=TREE).accuracy
    start = next(each for each in candidates if each["note"] == "start")
    assert candidates[0]["early"]["accuracy"] >= start["early"]["accuracy"]


def test_tuning_a_pipeline_with_choices():
    candidates = tune(RunConfig(DEMO, "sand", model=TREE), trials=4, split=0.4)
    assert all(each.rest.rows == 2900 for each in candidates)


class Hoarder(Detector):
    """Declares nothing, yet keeps every row."""

    def start(self, setting):
        self.kept = np.empty(0)

    def scan(self, block):
        self.kept = np.r_[self.kept, block.rows.ravel()]


def test_scaling_flags_a_detector_that_grows_faster_than_it_declares():
    found = {x.axis: x for x in measure_growth(f"{__name__}.Hoarder", "python", rows=1000)}
    assert found["rows"].memory == pytest.approx(0.75, abs=0.1)  # beside 1,000 other rows
    assert all("memory" in each.mismatches for each in found.values())


def test_scaling_measures_the_state_of_ours():
    entries = json.loads(cli("scaling", "--detector", "iks", "--rows", "1000", "--json").stdout)
    assert {x["axis"]: (round(x["memory"]), x["declared_memory"]) for x in entries} == {
        "rows": (0, 0),
        "features": (1, 1),
        "window": (1, 1),
    }


def test_scaling_grows_a_reference_with_its_window():
    found = {x.axis: x for x in measure_growth("kswin", "java", rows=4000)}
    assert found["window"].memory == pytest.approx(1, abs=0.3)


SIMULATED = "simulated:accuracy=0.95,accuracy_drop=0.4"


def test_the_simulated_model_falls_at_a_change_and_recovers_when_refitted():
    def accuracy(spec, start, end):
        result = evaluate(DEMO, spec, model=SIMULATED)
        assert result.simulated
        return np.mean([share for row, share in result.curve if start < row <= end])

    assert accuracy("never", 500, 1500) == pytest.approx(0.95, abs=0.03)
    assert accuracy("never", 1500, 4000) == pytest.approx(0.55, abs=0.03)
    assert accuracy("periodic", 2000, 2800) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize("spec", ["studd", "bdcp"])
def test_model_detectors_can_be_studied_on_it(spec):
    results = [
        evaluate(DEMO, spec, lang, SIMULATED, block=block)
        for lang in ("java", "python")
        for block in (7, None)
    ]
    assert 1500 < results[0].alarms[0] < 1800
    assert all(result.agrees_with(results[0]) for result in results)
    assert evaluate(DEMO, spec, model=SIMULATED, change_points=[]).alarms == []


def test_its_cost_is_as_set():
    result = evaluate(DEMO, "periodic", model="simulated:predict_us=20,fit_ms=10")
    assert (result.r_predict >= 3500 * 20e-6, result.r_handle >= 7 * 0.01) == (True, True)
