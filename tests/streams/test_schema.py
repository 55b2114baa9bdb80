"""Roles and codes, for rows in memory."""

import json
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from moadrift import InputError, Schema, make_detector
from moadrift.core.contract import Alarm, Change
from moadrift.core.detector import Detector
from scipy.sparse import csr_array, csr_matrix
from support import step, step_frame

ROWS = 1200
RANDOM = np.random.default_rng(0)
COUNT = np.arange(ROWS)
HOURS = pd.date_range("2026-03-01", periods=ROWS, freq="h")


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("n", COUNT, "identifier"),
        ("order_id", RANDOM.permutation(ROWS), "identifier"),
        ("session_id", COUNT // 3, "identifier"),
        ("store_id", COUNT % 5, "category"),
        ("token", [f"{x:x}" for x in RANDOM.integers(1 << 60, size=ROWS)], "identifier"),
        ("postcode", [f"AB{x} 1CD" for x in RANDOM.integers(10_000, size=ROWS)], "category"),
        ("remark", [f"the parcel number {x} came late" for x in COUNT // 1.2], "text"),
        ("version", RANDOM.choice(["1.2.3", "1.10.0"], ROWS), "category"),
        ("when", HOURS, "time"),
        ("when", HOURS.strftime("%d/%m/%Y"), "time"),
        ("date", COUNT // 48 / 1000, "time"),
        ("created_at", 1.7e9 + COUNT // 7, "time"),
        ("x", 1.7e12 + COUNT * 500, "time"),
        ("elapsed_s", COUNT * 0.1, "time"),
        ("elapsed_s", RANDOM.random(ROWS), "number"),
        ("response_time", RANDOM.random(ROWS), "number"),
        ("revenue", RANDOM.uniform(1e9, 2e9, ROWS), "number"),
        ("wear", COUNT * 0.1, "number"),
        ("wait", pd.to_timedelta(RANDOM.random(ROWS), "s"), "number"),
        ("price", [Decimal("1.5"), Decimal("2.25")] * (ROWS // 2), "number"),
        ("flag", COUNT % 2 == 0, "category"),
        ("rooms", [2, 3, "5more"] * (ROWS // 3), "category"),
        ("size", pd.cut(RANDOM.random(ROWS), 3), "category"),
        ("anomaly", COUNT % 2, "target"),
        ("errors", COUNT % 2, "number"),
        ("vector", list(RANDOM.random((ROWS, 3))), "embedding"),
        ("basket", [[1], [1, 2]] * (ROWS // 2), "text"),
    ],
)
def test_roles_are_the_same_for_a_frame_and_for_single_rows(name, values, role):
    frame = pd.DataFrame({"load": RANDOM.normal(size=ROWS), name: values})
    whole, singly = Recorder(), Recorder()
    whole.update_many(frame)
    for row in frame.to_dict("records"):
        singly.update(row)
    assert whole.schema.roles == singly.schema.roles == {"load": "number", name: role}
    if name != "size":  # whose declared order single rows cannot show
        np.testing.assert_allclose(singly.seen, whole.seen, atol=1e-6)
    assert singly.setting.nominal == whole.setting.nominal


class Recorder(Detector):
    reads_clock = True

    def start(self, setting):
        self.setting, self.seen = setting, []

    def scan(self, block):
        self.seen += block.rows.tolist()


def test_a_plain_array_has_only_features():
    rows = np.column_stack([COUNT, 1.7e9 + COUNT])
    np.testing.assert_array_equal(Schema().encode(rows), rows)


@pytest.mark.parametrize(
    "form",
    [
        pl.from_pandas,
        lambda frame: pl.from_pandas(frame).lazy(),
        lambda frame: pl.from_pandas(frame).with_columns(pl.col("word").cast(pl.Categorical)),
        pa.table,
        pa.RecordBatch.from_pandas,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype({"n": "Sparse[float]", "word": "category"}),
        lambda frame: frame.convert_dtypes().to_dict("list"),
        lambda frame: frame.itertuples(index=False),
        lambda frame: frame.to_records(index=False),
    ],
)
def test_every_frame_gives_the_same_numbers_first_or_later(form):
    frame = pd.DataFrame(
        {"n": [1, None, 3], "word": ["NA", "na", None], "flag": [True, False, True]}
    )
    expected = [[1, 0, 0], [np.nan, 1, 1], [3, np.nan, 0]]
    np.testing.assert_array_equal(Schema().encode(form(frame)), expected)
    np.testing.assert_array_equal(Schema().fit(frame).encode(form(frame)), expected)


@pytest.mark.parametrize("sparse", [csr_array, csr_matrix])
def test_sparse_rows(sparse, monkeypatch):
    monkeypatch.setattr("moadrift.core.schema.tables.DENSE_VALUES", 1000)
    expected, singly = make_detector("iks").update_many(step()), make_detector("iks")
    assert make_detector("iks").update_many(sparse(step())) == expected != []
    rows = sparse(step()[: expected[0] + 1])
    singly.update_many(rows[:-1])
    assert singly.update(rows[-1])


def test_a_columns_type_may_differ_from_the_references():
    schema = Schema().fit(pd.DataFrame({"k": pd.Categorical(["7", "8"]), "b": [True, False]}))
    later = pd.DataFrame({"b": [0, 1], "k": [8.0, None]})
    np.testing.assert_array_equal(schema.encode(later), [[1, 1], [np.nan, 0]])
    coded = schema.by_feature(schema.encode(later))
    assert schema.fields[0].decode(coded["k"]).tolist() == ["8", None]


def test_numbers_as_text_are_refused():
    with pytest.raises(InputError, match=r"feature 'a'.*numbers as text"):
        make_detector("iks").update_many(step_frame().astype(str))


def test_refused_rows_leave_no_trace():
    detector = Recorder()
    detector.update({"a": 1.5, "b": None})
    with pytest.raises(InputError, match="feature 'a': expected numbers, found 'oops'"):
        detector.update({"a": "oops", "b": "word"})
    detector.update({"a": 2.5, "b": 7})
    np.testing.assert_array_equal(detector.seen, [[1.5, np.nan], [2.5, 7]])


def test_alarms_speak_of_the_columns_as_given():
    frame = pd.DataFrame({"id": COUNT, "v": [[0.0, 1.0]] * ROWS, "k": ["a", "b"] * (ROWS // 2)})
    changes = Change(1, "level", 0, 1), Change(2, "share", 0.5, 0.9, 1)
    alarm = Schema().fit(frame).describe(Alarm(5, 1, 1, (2, 1, 0), changes=changes))
    assert (alarm.features, alarm.names) == ((2, 1), ("k", "v"))
    assert [(x.feature, x.name, x.category) for x in alarm.changes] == [
        (1, "v[1]", None),
        (2, "k", "b"),
    ]


def test_a_raw_log_gives_the_alarms_of_its_features(lang):
    features = step_frame()
    log = features.assign(at=pd.date_range("2026-01-01", periods=2000), id=range(2000))
    found = make_detector("iks", lang).detect(log[["id", "at", *features]])
    expected = make_detector("iks", lang).detect(features)
    assert [(x.row, x.names) for x in found] == [(x.row, x.names) for x in expected] != []
    assert found[0].features == tuple(2 + position for position in expected[0].features)


LOCAL = pd.date_range("2026-03-28", periods=100, freq="h", tz="Europe/Berlin")
WALL = LOCAL.tz_localize(None)


@pytest.mark.parametrize(
    "times",
    [LOCAL, WALL, LOCAL.astype(str), WALL.strftime("%d.%m.%Y %H:%M"), WALL.as_unit("ms").asi8],
)
def test_a_detector_that_reads_the_clock_gets_local_time(times):
    detector = Recorder()
    born = pd.Timestamp("1980-01-01") + pd.to_timedelta(RANDOM.integers(999, size=100), "D")
    detector.update_many(pd.DataFrame({"born": born, "at": times, "x": 0.5}))
    assert detector.setting.clock and detector.setting.nominal == (False,)
    expected = [(each - datetime(1970, 1, 1)).total_seconds() for each in WALL]
    np.testing.assert_array_equal(np.array(detector.seen)[:, 1], expected)


def test_a_day_that_could_be_a_month_is_no_clock():
    detector = Recorder()
    detector.update_many(pd.DataFrame({"at": WALL.strftime("%d/%m/%Y"), "x": 0.5}))
    assert not detector.setting.clock


def test_a_guess_can_be_overruled_and_the_choice_outlives_a_reset():
    detector = Recorder()
    detector.schema = Schema({"zip": "category"}, ignore=["b"])
    detector = detector.clone()
    detector.update_many(pd.DataFrame({"zip": [90210, 10001, 90210], "b": 0.5}))
    assert (detector.seen, detector.setting.nominal) == ([[0], [1], [0]], (True,))


def test_a_models_outputs_are_seen_again_with_their_rows():
    class Watching(Recorder):
        needs = "model"

        def scan(self, block):
            self.seen += np.column_stack([block.rows, block.predictions]).tolist()

    detector = Watching()
    for n in range(40):
        detector.update({"n": n, "x": n / 3}, n % 2)
    assert detector.seen == [[n / 3, n % 2] for n in range(40)]


@pytest.mark.parametrize("cut", [5, 1100])
def test_a_schema_is_plain_data(cut):
    frame = pd.DataFrame({"n": COUNT, "at": HOURS, "k": COUNT % 3 == 0, "v": [[1, 2]] * ROWS})
    first, whole = Recorder(), Recorder()
    first.update_many(frame[:cut])
    stored, first._schema = json.dumps(first.schema.to_data()), Schema()
    first.schema.__setstate__(json.loads(stored))
    first.update_many(frame[cut:])
    whole.update_many(frame)
    assert first.seen == whole.seen
