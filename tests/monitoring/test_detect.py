"""`detect` as a job: a reference, dates, keys, a state, exit codes and a long-lived pipe."""

import gzip
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from moadrift import InputError, Schema, make_detector
from moadrift.cli import app
from moadrift.core.schema.tables import as_columns
from moadrift.monitoring import shelf
from moadrift.monitoring.timeline import Timeline
from moadrift.monitoring.watch import Watch
from scipy.signal import lfilter
from support import MOADRIFT, started, wait_until
from typer.testing import CliRunner

STORES = ["north", "south", "west"]
BY_STORE = ["--by", "store", "--time", "at"]


def sales(rows=4500, seed=0, drift=(2000, 3500), stores=STORES):
    """A row a minute. The south's amounts are ten times as large for a while."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"at": pd.date_range("2026-03-01", periods=rows, freq="min")})
    frame["store"] = random.choice(stores, rows)
    frame["amount"] = random.normal(100, 10, rows)
    frame["paid"] = random.choice(["Card", "Cash"], rows)
    frame.loc[frame.index.isin(range(*drift)) & (frame.store == "south"), "amount"] *= 10
    return frame.round({"amount": 2})


def south(**keywords):
    return sales(stores=["south"], **keywords).drop(columns="store")


@pytest.fixture
def save(tmp_path):
    def save(frame, name="log.csv"):
        path = tmp_path / name
        frame.to_parquet(path) if name.endswith("parquet") else frame.to_csv(path, index=False)
        return path

    return save


def run(*arguments):
    twin = [] if "--lang" in arguments else ["--lang", "python"]
    return CliRunner().invoke(app, ["detect", *map(str, arguments), *twin], catch_exceptions=False)


def alarms(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


def kinds(found):
    return [(alarm["changes"][0]["name"], alarm["changes"][0]["kind"]) for alarm in found]


THERE_AND_BACK = [("amount", "level"), ("amount", "returned")]


def test_a_reference_shows_a_log_that_has_drifted_from_its_first_row(save):
    log, training = save(south(rows=1000, drift=(0, 1000))), south(seed=1, drift=(0, 0))
    assert alarms(log) == []
    (found,) = alarms(
        log, "--reference", save(training.drop(columns="at"), "a.parquet"), "--time=at"
    )
    assert (found["start"], found["start_time"]) == (0, "2026-03-01T00:00:00")


def test_the_plot_of_a_detector_that_cannot_tell_what_differs_now_gives_no_all_clear(save):
    log = save(south(drift=(2000, 4500)))
    run(log, "--detector=iks", "--plot", plot := log.with_suffix(".html"))
    assert "in 4,500 rows." in plot.read_text() and "does not differ" not in plot.read_text()


def test_an_alarm_speaks_in_dates_and_units(save):
    line = run(save(south()), "--time", "at").stdout.splitlines()[0]
    assert line.startswith("2026-03-02 09:2")
    assert "  amount: level 100 → " in line
    assert line.endswith(" since 09:20")


@pytest.mark.parametrize("form", ["typed", "offsets", "utc", "counts"])
def test_zones_and_a_change_of_daylight_saving(save, form):
    """Berlin's clocks go back between the start and the alarm."""
    frame = south(rows=2100)
    back = pd.Timestamp("2026-10-25 01:00", tz="UTC")
    utc = pd.Series(back + pd.to_timedelta(frame.index - 2001, "min"))
    local = utc.dt.tz_convert("Europe/Berlin")
    written = {"typed": local, "offsets": local.astype(str), "utc": utc.astype(str)}
    frame["at"] = written.get(form, (utc - pd.Timestamp(0, tz="UTC")) // pd.Timedelta("1ms"))
    log = save(frame, "log.parquet" if form == "typed" else "log.csv")
    (found,) = alarms(log, "--time", "at")
    shown = local if form in ("typed", "offsets") else utc
    assert found["time"] == shown[found["row"]].isoformat()
    assert found["start_time"] == shown[2000].isoformat()
    if shown is local:
        assert run(log, "--time", "at").stdout.endswith("since 2026-10-25 02:59+02:00\n")


def test_hours_are_compared_in_the_references_zone(save):
    at = pd.date_range("2026-01-05", periods=6000, freq="10min", tz="Asia/Tokyo")
    load = 5 * (at.hour >= 12) + np.random.default_rng(0).normal(size=len(at))
    frame = pd.DataFrame({"at": at, "load": load})
    training, log = save(frame[:4000], "training.parquet"), frame[4000:]
    watch = Watch(Schema(), as_columns(pd.read_parquet(training)), time="at")
    in_utc = watch.prepare(as_columns(log.assign(at=log["at"].dt.tz_convert("UTC"))))
    assert (in_utc.clock // 3600 % 24 == log["at"].dt.hour).all()


def test_unordered_repeated_and_absent_times_and_empty_days(save, caplog):
    frame, random = south(), np.random.default_rng(0)
    frame["at"] = frame["at"].dt.floor("10min") + pd.to_timedelta(random.integers(0, 3, 4500), "h")
    frame.loc[1500:, "at"] += pd.Timedelta(days=40)
    frame.loc[700:720, "at"] = pd.NaT
    found = alarms(save(frame), "--time", "at")
    assert kinds(found) == THERE_AND_BACK
    for alarm in found:
        times = frame["at"][[alarm["row"], alarm["start"]]]
        assert [alarm["time"], alarm["start_time"]] == [each.isoformat() for each in times]
    assert "'at' goes back at times" in caplog.text


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (lambda x: x[::-1], ["--time=at"], "expected the oldest rows first"),
        (
            lambda x: x.assign(at="01/02/2026"),
            ["--time=at"],
            "line 2, column 'at': expected a time",
        ),
        (lambda x: x, ["--time=when"], "no column 'when'"),
        (lambda x: x, ["--by=shop"], "no column 'shop'"),
        (lambda x: x, ["--by=at", "--time=at"], "both the time and the key"),
        (lambda x: x, ["--scheduler=unused"], "cannot apply without --by"),
    ],
)
def test_a_mistake_is_named(save, change, arguments, message):
    with pytest.raises(InputError, match=message):
        run(save(change(sales(300))), *arguments)


@pytest.mark.parametrize("spec", ["multiscale", "iks:window=100"])
@pytest.mark.parametrize("memory", [shelf.MEMORY_BYTES, 1])
def test_each_key_gets_the_alarms_of_a_detector_of_its_own(monkeypatch, spec, memory):
    monkeypatch.setattr(shelf, "MEMORY_BYTES", memory)
    frame, training = sales().drop(columns="at"), sales(1500, 1, (0, 0)).drop(columns="at")
    training = training[training.store != "west"]
    expected = []
    for store, own in frame.groupby("store"):
        detector = make_detector(spec + ":false_alarm_interval=1e8" * (spec == "multiscale"))
        if store != "west":
            detector.fit(training[training.store == store].drop(columns="store"))
        found = detector.detect(own.drop(columns="store"))
        expected += [(own.index[x.row], store, x.start and own.index[x.start]) for x in found]
    watch = Watch(Schema(), as_columns(training), by="store", detector=spec)
    found = [x for at in range(0, 4500, 700) for x in watch.push(as_columns(frame[at : at + 700]))]
    assert [(x.row, x.key, x.start) for x in found] == sorted(expected) != []


def test_many_autocorrelated_keys_share_one_false_alarm_interval():
    noise = np.random.default_rng(0).normal(size=(800, 100, 3))
    frame = pd.DataFrame(lfilter([1], [1, -0.5], noise, axis=0).reshape(-1, 3), columns=[*"abc"])
    table = as_columns(frame.assign(sensor=frame.index % 100))
    watch = Watch(Schema(), by="sensor", detector="multiscale:false_alarm_interval=20000")
    assert sum(alarm.is_drift for alarm in watch.push(table)) <= len(frame) / 20_000


def test_idle_keys_leave_memory(monkeypatch):
    monkeypatch.setattr(shelf, "MEMORY_BYTES", 1_000_000)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9000, 10))).add_prefix("x")
    frame["key"], watch = frame.index % 30, Watch(Schema(), by="key")
    for part in (frame[:6000], frame[6000:]):  # the detectors grow tenfold in the second
        watch.push(as_columns(part))
    assert 1 <= sum(map(watch.shelf.holds, range(30))) <= 5


def test_a_reference_with_no_keys_serves_them_all(save):
    log, training = save(sales(900, drift=(0, 900))), save(south(seed=1, drift=(0, 0)), "a.csv")
    assert [x["key"] for x in alarms(log, *BY_STORE, "--reference", training)] == ["south"]


def test_keys_stay_as_they_are_written(save):
    keys = ["aB", "Ab", "NA", "", "007", "7", "9007199254740993", "9007199254740992"]
    frame = pd.DataFrame({"id": keys * 300, "x": np.random.default_rng(0).normal(size=2400)})
    frame.loc[2200:, "x"] += 50
    found = alarms(save(frame), "--by", "id")
    assert sorted(str(alarm["key"]) for alarm in found) == sorted(keys)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 30_000), min_size=1, max_size=6), st.floats(0, 1))
def test_a_timeline_finds_a_row_to_a_hundredth_of_its_age(sizes, share):
    thinned, whole = Timeline(), Timeline()
    for size in sizes:
        for each in (thinned, whole):
            each.add(np.tile(each.size + np.arange(size), (3, 1)).T)
        thinned.thin()
    now = whole.size - 1
    place = int(share * now)
    assert thinned.find(place, now)[0] == whole.find(place, now)[0]
    assert 0 <= place - thinned.find(place, now)[0] <= (now - place) / 128
    assert len(thinned.places) < 1600


# The state.


@pytest.mark.parametrize(
    ("arguments", "cuts"),
    [
        (BY_STORE, [1, 40, 700, 2003, 2004, 3490]),
        (["--time=at", "--ignore=store"], [300, 1001, 2500]),
        (["--detector=iks:window=100", "--by=store"], [150, 2100]),
        (["--by=store", "--lang=java"], [2010]),
    ],
)
def test_nightly_runs_give_the_alarms_of_one_long_run(save, tmp_path, arguments, cuts):
    frame, found = sales(), []
    frame.loc[cuts[-1] :, "paid"] = frame.paid.str.lower()
    for first, end in zip([0, *cuts], [*cuts, None]):
        found += alarms(save(frame[first:end]), *arguments, "--state", tmp_path / "state")
    assert found == alarms(save(frame), *arguments) != []


def test_rows_that_were_given_before_are_not_counted_again(save, tmp_path, caplog):
    frame, state = sales(), ["--state", tmp_path / "state"]
    first = save(frame[:2500], "first.csv")
    whole = alarms(save(frame), *BY_STORE)
    found = alarms(first, first, *BY_STORE, *state)
    packed = tmp_path / "renamed.gz"
    packed.write_bytes(gzip.compress(first.read_bytes()))
    for again in (first, packed, save(frame[:2500].iloc[:, ::-1], "reordered.csv")):
        assert ": 0 alarms in 0 rows, 2,500 so far" in run(again, *state).stderr
    grown = run(save(frame), *state, "--json")
    assert "2,000 rows, 4,500 so far" in grown.stderr
    assert found + list(map(json.loads, grown.stdout.splitlines())) == whole
    assert "passed over 2,500 rows" in caplog.text
    assert "in 550 rows" in run(save(pd.concat([frame[:50], sales(550, 1)])), *state).stderr


@pytest.mark.parametrize("arguments", [BY_STORE, []])
def test_exports_that_overlap_give_the_alarms_of_one_long_run(save, tmp_path, arguments):
    frame, found = sales(), []
    for first, end in [(0, 700), (300, 2100), (2099, 3000), (1500, 2900), (1000, 4500)]:
        found += alarms(save(frame[first:end]), *arguments, "--state", tmp_path / "state")
    assert found == alarms(save(frame), *arguments) != []


def test_a_row_that_was_logged_late_into_an_overlap_is_new(save, tmp_path):
    frame, state = sales(3000), ["--state", tmp_path / "state"]
    run(save(frame[:2000].drop([1000, 1500, 1990])), *state)
    assert "1,003 rows, 3,000 so far" in run(save(frame[1000:]), *state).stderr


@pytest.mark.parametrize("dated", [False, True])
def test_rows_that_are_equal_by_chance_are_new(save, tmp_path, dated):
    frame, state = sales(3000)[["at", "store", "paid"]], ["--state", tmp_path / "state"]
    frame = frame.assign(at=frame["at"].dt.date) if dated else frame.drop(columns="at")
    run(save(frame[:2000]), *state)
    assert "1,000 rows, 3,000 so far" in run(save(frame[2000:]), *state).stderr
    # So is a file that only begins like an earlier one.
    assert "in 450 rows" in run(save(pd.concat([frame[:50], frame[900:1300]])), *state).stderr


def test_a_run_that_fails_counts_for_nothing(save, tmp_path):
    frame, state = sales().astype({"amount": object}), ["--state", tmp_path / "state"]
    good, bad = save(frame[:3000], "a.csv"), frame[3000:].copy()
    bad.loc[4000, "amount"] = "oops"
    with pytest.raises(InputError, match="line 1002, column 'amount'"):
        run(good, save(bad), *BY_STORE, *state)
    assert kinds(alarms(good, save(frame[3000:]), *BY_STORE, *state)) == THERE_AND_BACK


def test_a_state_keeps_its_settings_and_its_reference(save, tmp_path):
    state, training = ["--state", tmp_path / "state"], save(sales(seed=1, drift=(0, 0)), "a.csv")
    run(save(sales(30)), "--reference", training, *BY_STORE, *state)
    log = save(sales(200, 2, (0, 200)))
    for other in (["--by=paid"], ["--detector=iks"], ["--ignore=paid"], ["--reference", log]):
        with pytest.raises(InputError, match=r"it began with .*, and cannot go on with --"):
            run(log, *other, *state)
    assert [x["key"] for x in alarms(log, "--detector=MULTISCALE", *state)] == ["south"]


def test_what_is_no_state_is_refused_and_left_alone(save, tmp_path):
    log, other, damaged = save(sales(300)), tmp_path / "other.db", tmp_path / "state"
    with closing(sqlite3.connect(other)) as database:
        database.execute("CREATE TABLE job (x)")
    run(log, "--state", damaged)
    with closing(sqlite3.connect(damaged)) as database, database:
        database.execute("UPDATE job SET packed = zeroblob(99)")
    for path in (log, other, damaged):
        before = path.read_bytes()
        with pytest.raises(InputError, match=r"expected a (whole saved )?state"):
            run(log, "--state", path)
        assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="forks, and writes to /dev/full")
def test_kills_full_disks_and_rival_runs_lose_no_alarm(save, tmp_path):
    frame = sales()
    for night in range(3):
        save(frame[1500 * night :][:1500], f"night{night}.csv")
    expected = run(save(frame), *BY_STORE, "--json").stdout.splitlines()
    command = [sys.executable, Path(__file__).with_name("mishaps.py"), tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    for name, (_, lines) in found.items():
        assert list(dict.fromkeys(lines)) == expected, name
    assert -signal.SIGKILL in found["killed"][0]
    assert found["full"][0] == [1, 1, 1]
    assert found["mute"][0] == [0, 1, 0, 0]
    assert found["rivals"] == [[0] * 6, expected]


def test_a_column_that_disappears_or_appears(save, tmp_path, caplog):
    frame, state = south(drift=(0, 0)), ["--state", tmp_path / "state"]
    parts = [frame[:1500], frame[1500:3000].drop(columns="paid"), frame[3000:].assign(extra=1)]
    nights = [save(part, f"{number}.csv") for number, part in enumerate(parts)]
    found = [alarm for night in nights for alarm in alarms(night, *state)]
    assert kinds(found) == [("paid", "missing"), ("paid", "returned")]
    assert found == alarms(*nights)
    assert "1.csv: it lacks 'paid'" in caplog.text
    assert "2.csv: not watching 'extra'" in caplog.text
    with pytest.raises(InputError, match="expected the columns amount, paid"):
        run(save(pd.DataFrame({"other": [1, 2]})), *state)


def test_a_night_with_no_rows_is_no_fault(save, tmp_path):
    frame, state = south(), ["--state", tmp_path / "state", "--exit-code"]
    empty = save(frame[:0], "empty.csv")
    assert run(empty, *state).exit_code == 4
    assert run(save(frame[:1500]), *state).exit_code == 0
    assert run(empty, *state).exit_code == 0
    assert kinds(alarms(empty, save(frame[1500:]), empty, *state)) == THERE_AND_BACK


@pytest.mark.parametrize("lang", ["python", "java"])
def test_exit_codes(save, tmp_path, lang):
    frame, cuts = south(), [0, 100, 1500, 2500, 3000, 4000, 4500]
    arguments = ["--state", tmp_path / "state", "--exit-code", "--lang", lang]
    codes = [run(save(frame[a:b]), *arguments).exit_code for a, b in pairwise(cuts)]
    assert codes == [4, 0, 3, 3, 0, 0]
    training = ["--reference", save(frame[:1500], "training.csv"), "--exit-code"]
    assert [run(save(frame[1500:end]), *training).exit_code for end in (1505, 1600)] == [4, 0]
    assert (run(save(frame), "--exit-code").exit_code, run(save(frame)).exit_code) == (3, 0)


# Pipes and clusters.


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_a_pipe_outlives_bad_rows_and_a_stop(save, tmp_path, form):
    frame, state = sales(), tmp_path / "state"
    frame["at"] = frame["at"].astype(str)
    if form == "csv":
        lines = frame[:2500].to_csv(index=False).splitlines()
        bad = [
            "2026-03-01,west",
            '2026-03-01,"west,1,Card',
            "2026-03-01,west,oops,Card",
            "x,west,1,",
        ]
    else:
        lines = frame[:2500].to_json(orient="records", lines=True).splitlines()
        bad = ['{"at": ', "[]", lines[0].replace('"amount":', '"amount":"oops","y":')]
        bad += [lines[0].replace("2026-03", "x")]
    for number, line in enumerate(bad):
        lines.insert(200 + 500 * number, line)
    command = [*MOADRIFT, "detect", "-", *BY_STORE, "--json", "--state", state]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with started(command, text=True, **pipes) as process:
        process.stdin.write("\n".join(lines) + "\n")
        process.stdin.flush()
        found = [json.loads(process.stdout.readline())]
        wait_until(lambda: saved_rows(state) == 2500, "an idle pipe's state was not saved")
        process.terminate()
        assert process.wait(timeout=60) == 128 + signal.SIGTERM
        said = process.stderr.read()
    assert "1 alarms in 2,500 rows, 3 keys; 4 bad rows skipped" in said
    assert all(f"standard input, line {201 + 500 * number}" in said for number in range(4))
    found += alarms(save(frame[2500:]), "--state", state)
    assert found == alarms(save(frame), *BY_STORE)


def saved_rows(state):
    with closing(sqlite3.connect(state)) as database:
        tables = database.execute("SELECT 1 FROM sqlite_master").fetchone()
        return tables and shelf.unpack(*database.execute("SELECT packed FROM job").fetchone()).rows


def test_a_real_scheduler_gives_the_same_alarms(save, tmp_path, monkeypatch):
    monkeypatch.setattr("moadrift.monitoring.cluster.TASK_KEYS", 1)
    frame, address_file = sales(), tmp_path / "scheduler.json"
    shared = [*BY_STORE, "--reference", save(sales(900, 1), "training.csv")]
    local = ["--no-dashboard", "--host=127.0.0.1", f"--scheduler-file={address_file}"]
    scheduler = ["distributed.cli.dask_scheduler", "--port=0", "--dashboard-address=127.0.0.1:0"]
    worker = ["distributed.cli.dask_worker", "--nthreads=2", "--no-nanny"]
    with ExitStack() as stack:
        for command in (scheduler, worker):
            command = [sys.executable, "-m", *command, *local]
            stack.enter_context(started(command, stderr=subprocess.DEVNULL))
        wait_until(
            lambda: address_file.exists() and "}" in address_file.read_text(), "no scheduler"
        )
        there = ["--scheduler", json.loads(address_file.read_text())["address"]]
        state = ["--state", tmp_path / "state"]
        found = alarms(save(frame[:2500]), *shared, *there, *state)
    found += alarms(save(frame[2500:]), *state)
    assert found == alarms(save(frame), *shared)
    assert kinds(found) == THERE_AND_BACK


# The schema's part.


@pytest.mark.parametrize("spec", ["multiscale", "iks:window=100"])
def test_words_in_a_column_that_was_empty_are_no_numbers(spec):
    """Only the order of the first two words differs, which decides their codes."""

    def detected(first_words, size):
        random = np.random.default_rng(0)
        words = [*first_words, *random.choice(["a", "b"], 998), *random.choice(["c", "d"], 1000)]
        frame = pd.DataFrame({"x": random.normal(size=3200), "fault": [None] * 1200 + words})
        detector = make_detector(spec)
        return [x for at in range(0, 3200, size) for x in detector.detect(frame[at : at + size])]

    found = detected("ab", 3200)
    assert repr(found) == repr(detected("db", 3200)) == repr(detected("ab", 100))
    assert {(x.row // 100, x.names) for x in found} == {(12, ("fault",))}
    assert {change.kind for change in found[0].changes} <= {"missing"}


def test_python_s_note_on_a_clock_is_true(caplog):
    make_detector("multiscale").detect(south(rows=50))
    assert caplog.messages == ["the data: 'at' is read as the time of each row"]
    make_detector("iks").detect(south(rows=50))
    assert "left out 'at' (time); the option `columns`" in caplog.messages[1]
