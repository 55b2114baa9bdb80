"""Files that release 0.1.0 saved open whole, and go on. `format-1/write.py` wrote them."""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from moadrift import InputError, load_detector, load_live
from moadrift.detectors import REGISTRY
from moadrift.families.window import WindowDetector
from saved_streams import feed, labels, rows
from support import cli, python

STORED = Path(__file__).with_name("format-1")
with tarfile.open(STORED / "saved.tar.xz") as archive:
    FILES = {entry.name: archive.extractfile(entry).read() for entry in archive}
FACTS = json.loads(FILES["facts.json"])
DETECTORS = {name: facts for name, facts in FACTS["detectors"].items() if name != "own.java"}
TIMERS = ("never", "periodic", "sampled")
WINDOW_TESTS = tuple(name for name, kind in REGISTRY.items() if issubclass(kind, WindowDetector))


def cases(*endings):
    """The detectors, timers aside, whose name has one of these endings: `iks-paper.java`."""
    return [
        name
        for name in DETECTORS
        if name.split(".")[0].partition("-")[2] in endings and not name.startswith(TIMERS)
    ]


@pytest.fixture
def opened(write):
    def open_stored(name):
        if tuple(DETECTORS.get(name, {}).get("python", ())) not in ((), sys.version_info[:2]):
            pytest.skip("a class that was pickled with its code needs the same Python")
        return (load_live if name in FACTS["live"] else load_detector)(write(name, FILES[name]))

    return open_stored


@pytest.mark.parametrize("name", DETECTORS)
def test_a_detector_keeps_its_settings_and_its_place(name, opened, tmp_path):
    facts, detector = DETECTORS[name], opened(name)
    assert (detector.lang, detector.rows_seen) == (facts["lang"], facts["rows_seen"])
    assert detector.name == facts["spec"].partition(":")[0]
    if facts["feature_names"]:
        assert list(detector.feature_names) == facts["feature_names"]
    assert (detector.alarm and detector.alarm.row) == (facts["alarm"] and facts["alarm"][0])
    # The second could never apply beside the first, and is now refused there.
    chosen = [pair.split("=")[0] for pair in facts["spec"].partition(":")[2].split(",") if pair]
    for key in set(chosen) - ({"false_alarm_interval"} if "alpha" in chosen else set()):
        assert detector.get_params()[key] == facts["params"][key]

    assert not (detector.warning_detected and detector.alarm)

    detector.save(tmp_path / "again")
    again = load_detector(tmp_path / "again")
    assert again.spec == detector.spec
    if not detector.own_model:
        changed = rows(3, 400, True)
        assert feed(again, changed, facts["words"]) == feed(detector, changed, facts["words"])


@pytest.mark.parametrize("name", cases("", "numbers", "fitted", "filling", "tree", "labels"))
def test_a_detector_stays_quiet_on_stable_rows(name, opened):
    assert feed(opened(name), rows(2, 400), DETECTORS[name]["words"]) == []


@pytest.mark.parametrize(
    "name", cases("", "numbers", "fitted", "tree", "labels", "both", "subclass", "row-by-row")
)
def test_a_detector_keeps_its_reference(name, opened):
    """One that had lost it would take the changed rows for its reference, and raise no alarm."""
    facts = DETECTORS[name]
    alarms = feed(opened(name), rows(3, 400, True), facts["words"])
    assert alarms and alarms[0] <= facts["on_changed_rows"][0] + 100


@pytest.mark.parametrize(
    "name", [name for name in cases("numbers", "paper") if name.startswith(WINDOW_TESTS)]
)
def test_a_window_test_alarms_where_it_would_have(name, opened):
    """Its fitted model and its threshold carry over."""
    facts = DETECTORS[name]
    alarms = feed(opened(name), rows(3, 400, True), facts["words"])
    assert alarms[:1] == facts["on_changed_rows"][:1]


@pytest.mark.parametrize("name", cases("changing"))
def test_a_detector_keeps_its_window(name, opened):
    """The change had begun in this one's window, so it alarms before one that saw stable rows."""
    changed = rows(3, 400, True)
    assert feed(opened(name), changed)[0] < feed(opened(name.replace("-changing", "")), changed)[0]


@pytest.mark.parametrize("name", cases("filling"))
def test_a_detector_keeps_a_part_of_its_reference(name, opened):
    """It has its first statistic when one that saw the same 70 rows today has."""
    resumed = opened(name)
    fresh = resumed.clone()
    feed(fresh, rows(1, 70))
    tested = []
    for detector in (resumed, fresh):
        tested.append([])
        for seed in range(12):
            feed(detector, rows(10 + seed, 30))
            tested[-1].append(bool(np.isfinite(detector.statistic)))
    assert tested[0] == tested[1] and any(tested[0])


@pytest.mark.parametrize("name", cases("paper", "in-script"))
def test_a_published_rule_finds_the_change_that_it_found(name, opened):
    before = DETECTORS[name]["on_changed_rows"]
    assert feed(opened(name), rows(3, 400, True)) or not before


@pytest.mark.parametrize("name", [name for name in DETECTORS if name.startswith(TIMERS)])
def test_a_timer_keeps_its_time(name, opened):
    facts = DETECTORS[name]
    assert feed(opened(name), rows(2, 400), facts["words"]) == facts["on_stable_rows"]


def test_a_users_java_detector_goes_on(write, tmp_path):
    classpath = cli("jar", "--classpath").stdout.strip()
    jar, classes = tmp_path / "far-out.jar", tmp_path / "classes"
    subprocess.run(["javac", "-cp", classpath, "-d", classes, STORED / "FarOut.java"], check=True)
    subprocess.run(["jar", "--create", "--file", jar, "-C", classes, "."], check=True)
    script = """
        import sys
        sys.path.insert(0, sys.argv[1])
        from moadrift import load_detector
        from saved_streams import feed, rows
        load_detector(sys.argv[2]).save(sys.argv[2])
        detector = load_detector(sys.argv[2])
        print(detector.spec, feed(detector, rows(3, 400, True)))
    """
    saved, facts = write("own", FILES["own.java"]), FACTS["detectors"]["own.java"]
    said = python(script, STORED.parent, saved, MOADRIFT_JARS=str(jar))
    assert said == f"{facts['spec']} {facts['on_changed_rows']}"


def shown(frame, facts):
    return frame[["a", "b"]].to_numpy() if facts["kind"] == "array" else frame


@pytest.mark.parametrize("name", FACTS["live"])
def test_a_live_model_keeps_its_models_and_requests(name, opened):
    facts, live = FACTS["live"][name], opened(name)
    assert (live.refits, live.pending) == (facts["refits"], [*map(int, facts["pending"])])
    assert live.req_labels == pytest.approx(facts["req_labels"])
    for row, label in facts["given"].items():
        with pytest.raises(InputError):
            live.label(int(row), "up" if label == "down" else "down")
    frame = rows(5, 50, facts["changed"])
    step = live.push(shown(frame, facts))
    assert step.rows == range(facts["rows"], facts["rows"] + 50)
    if name.startswith(("live-frugal", "live-hdddm")) and facts["refits"]:
        # Today's budget handling has other models, which it fits on the same labels.
        assert (step.predictions == facts["predictions"]).mean() >= 0.85
        right = labels(frame) == step.predictions, labels(frame) == facts["predictions"]
        assert right[0].mean() >= right[1].mean() - 0.05
    else:
        assert step.predictions.tolist() == facts["predictions"]


@pytest.mark.parametrize("name", FACTS["live"])
def test_a_live_model_goes_on(name, opened, tmp_path):
    facts = FACTS["live"][name]
    opened(name).save(tmp_path / "again")
    live = load_live(tmp_path / "again")
    live.label({int(row): label for row, label in facts["pending"].items()})
    assert live.pending == []
    if "replace-" in name:
        assert live.refits > facts["refits"]
    if name.startswith(("live-md3", "live-studd")):
        return
    # A model may ask for rows that it saw before it was saved, whose labels are not at hand.
    refits, truth = live.refits, {}
    for seed in range(12):
        frame = rows(300 + seed, 50, facts["changed"] != (seed >= 6))
        step = live.push(shown(frame, facts))
        truth |= dict(zip(step.rows, labels(frame)))
        live.label({row: truth.get(row) for row in live.pending})
    assert live.refits > refits


@pytest.mark.parametrize("name", ["c2d2.python", "own-subclass.python", "frugal.java"])
def test_a_fresh_process_finds_the_classes_of_either_format(name, write):
    script = """
        import sys, moadrift
        sys.path.insert(0, sys.argv[1])
        detector = moadrift.load_detector(sys.argv[2])
        detector.save(sys.argv[2])
        print(detector.rows_seen)
    """
    path = write(name, FILES[name])
    for first_line in (b"format 1\n", b"format 2\n"):
        assert first_line in path.read_bytes()[:40]
        assert python(script, STORED.parent, path) == str(DETECTORS[name]["rows_seen"])


def test_a_detector_that_could_never_alarm_opens_with_a_shorter_interval(lang):
    """0.1.0 saved `ks:batch=10` after 35 standard normal rows of two features."""
    detector = load_detector(STORED / f"deaf.{lang}")
    assert (detector.spec, detector.rows_seen) == ("ks:batch=10,false_alarm_interval=10000", 35)
    assert detector.update_many(np.random.default_rng(1).normal(9, size=(15, 2))) == [49]
