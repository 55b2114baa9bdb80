"""`monitor` as users call it."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, monitor
from scipy.special import expit
from scipy.stats import ks_2samp
from sklearn import metrics as sk
from support import cli

MODEL = {"prediction": "predicted", "score": "p", "target": "actual"}
EACH = {"on time": "q", "late": "p"}
DAY = 288


def log(rows, seed=0, first="2026-01-05", zone=None, shift=0.0):
    """Five-minute rows. The scores are true, and only `x` has a bearing on the label."""
    random = np.random.default_rng(seed)
    x = random.normal(size=rows) + shift
    return pd.DataFrame(
        {
            "at": pd.date_range(first, periods=rows, freq="5min", tz=zone),
            "x": x + random.normal(size=rows),
            "other": random.normal(100, 10, rows),
            "kind": random.choice(["a", "b", "c"], rows, p=[0.6, 0.3, 0.1]),
            "p": expit(3 * x),
            "predicted": np.where(x > 0, "late", "on time"),
            "actual": np.where(random.random(rows) < expit(3 * x), "late", "on time"),
        }
    )


REFERENCE = log(3000, seed=100, first="2025-12-01")


def few(table, share):
    known = np.random.default_rng(5).random(len(table)) < share
    return table.assign(actual=table.actual.where(known))


def broken(table, start, end=None):
    """The labels are shuffled for a time, which no column shows."""
    table = table.copy()
    table.loc[start:end, "actual"] = table.actual.loc[start:end].to_numpy()[::-1]
    return table


def assert_same(one, other):
    for name in ("alarms", "columns", "performance"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), rtol=1e-6)
    assert one.summary == other.summary


def test_a_large_change_is_told_before_a_slight_one_that_overlaps_a_fall():
    rows = broken(log(12_000), 3000, 5000)
    rows["other"] += 1.5
    rows.loc[9000:, "kind"] = "c"
    report = monitor(rows, reference=REFERENCE, time="at", every="day", **MODEL)
    assert report.alarms.set_index("column").effect["other"] == "harmful"
    assert "kind: " in report.summary[1]
    assert "other: " in report.summary[2]


@pytest.mark.parametrize("state", [None, "state"])
def test_exports_that_overlap_count_each_row_and_each_late_label_once(tmp_path, state):
    rows, folder = log(3000), tmp_path / "exports"
    folder.mkdir()
    for end in (1500, 2200, 3000):
        labels = rows.actual.where(rows.index < (end - 400 if end < 3000 else end))
        rows.assign(actual=labels)[end - 1500 : end].to_parquet(folder / f"{end}.parquet")
    options = {"reference": REFERENCE, "time": "at", "every": "day", **MODEL}
    whole = monitor(rows, **options)
    assert_same(monitor(folder, state=state and tmp_path / state, **options), whole)


def test_each_period_s_differences_match_their_definitions():
    rows = log(3000)
    rows.loc[1000:, "other"] += 8
    rows.loc[2000:2199, "kind"] = "new"
    rows.loc[2500:2799, "other"] = np.nan
    report = monitor(rows, reference=REFERENCE, every=1000, ignore=["actual"])
    lines = report.columns.set_index(["column", "period"])
    for period, part in rows.groupby(rows.index // 1000 * 1000):
        other, kind, present = (
            lines.loc["other", period],
            lines.loc["kind", period],
            part.other.dropna(),
        )
        exact = ks_2samp(present, REFERENCE.other).statistic
        assert exact - 1 / 30 <= other.distance <= exact + 1e-12
        outside = ~present.between(REFERENCE.other.min(), REFERENCE.other.max())
        assert (other.missing, other.unseen) == (part.other.isna().mean(), outside.sum() / 1000)
        shares = (x.kind.value_counts(normalize=True) for x in (part, REFERENCE))
        assert kind.distance == pytest.approx(
            next(shares).sub(next(shares), fill_value=0).abs().sum() / 2
        )
        assert kind.unseen == (part.kind == "new").mean()
    assert lines.drifted["other"].tolist()[1:] == [True, True]
    assert not lines.drifted["x"].any()
    assert report.performance.empty


def test_a_log_that_drifted_before_its_first_row_and_the_model_s_outputs():
    report = monitor(log(2000, shift=1), reference=REFERENCE, every=1000, **MODEL)
    assert set(report.drifted[None]) == {"x", "p", "predicted"}
    assert report.alarms.row[0] < 100


def test_steady_data_raises_nothing():
    report = monitor(few(log(20_000), 0.02), reference=REFERENCE, every="day", **MODEL)
    assert report.alarms.empty and not report.columns.drifted.any() and not report.alarmed
    assert report.summary[0] == "The data does not differ from the reference now."


def test_harmless_and_harmful_drift_are_told_apart():
    rows = broken(log(16_000), 12_000)
    rows.loc[2000:7999, "other"] += 30
    rows.loc[12_000:, "kind"] = "c"
    report = monitor(few(rows, 0.25), reference=REFERENCE, every=2000, **MODEL)
    first, second, fall = report.alarms.itertuples()
    assert (first.column, first.effect, second.column, second.effect) == (
        *("other", "harmless", "kind", "harmful"),
    )
    assert (first.start, first.end, first.after) == pytest.approx((2000, 8000, 130), rel=0.01)
    assert (fall.kind, fall.column, fall.start) == ("performance", "accuracy", 12_000)
    assert fall.after == pytest.approx(0.5, abs=0.05)
    assert report.performance.worse.tolist() == [False] * 6 + [True] * 2
    tolerant = monitor(few(rows, 0.25), reference=REFERENCE, every=2000, tolerance=0.4, **MODEL)
    assert not tolerant.performance.worse.any()

    blind = monitor(rows.drop(columns="actual"), reference=REFERENCE, every=2000, **MODEL)
    assert set(blind.alarms.effect) == {"unverified"}
    assert "They cannot see" in blind.summary[-1]


def test_small_periods_raise_no_alarm_by_luck():
    report = monitor(log(3000), reference=REFERENCE, every=20, **MODEL)
    assert report.performance.estimate.min() < 0.7 and report.alarms.empty


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda x: x, MODEL),
        (lambda x: x, {"score": "p", "target": "actual"}),
        (lambda x: x.assign(q=1 - x.p), MODEL | {"score": EACH, "positive": "late"}),
        (lambda x: x, MODEL | {"score": {"late": "p"}}),
        (lambda x: x.assign(p=np.maximum(x.p, 1 - x.p)), MODEL | {"positive": "late"}),
        (lambda x: x.assign(p=np.log(x.p / (1 - x.p))), MODEL),
        (lambda x: x.assign(predicted=x.p > 0.5, actual=(x.actual == "late") * 1.0), MODEL),
        (lambda x: x.rename(columns={"actual": "label"}), {"score": "p"}),
    ],
    ids=["one", "no-prediction", "each", "one-named", "confidence", "margin", "flags", "auto"],
)  # fmt: skip
def test_the_ways_to_log_two_classes_agree(change, options):
    rows = log(1000)
    names = ["accuracy", "f1", "roc_auc"]
    report = monitor(change(rows), reference=change(REFERENCE), every=1000, metric=names, **options)
    late, said = rows.actual == "late", rows.predicted == "late"
    wanted = [
        sk.accuracy_score(late, said),
        sk.f1_score(late, said),
        sk.roc_auc_score(late, rows.p),
    ]
    assert report.performance.estimate.tolist() == pytest.approx(wanted, abs=1e-3)
    assert report.performance.label_free.tolist() == pytest.approx(wanted, abs=0.04)


def test_new_classes_and_gaps_in_the_log():
    rows = log(1000)
    rows.loc[:99, "actual"] = "lost"
    rows.loc[50:149, "predicted"] = ["lost", "early"] * 50
    rows.loc[200:299, "predicted"] = None
    rows.loc[300:399, "p"] = np.nan
    report = monitor(rows, reference=REFERENCE, every=1000, **MODEL)
    [line] = report.performance.itertuples()
    assert "classes that the reference lacks: 'lost', 'early'" in repr(report)
    served = rows.dropna(subset="predicted")
    assert (line.rows, line.estimate) == (900, (served.actual == served.predicted).mean())


def test_a_blank_label_has_not_come_and_a_reference_needs_no_times():
    rows, options = few(log(1000), 0.1), {"reference": REFERENCE.drop(columns="at"), "time": "at"}
    report = monitor(rows.fillna({"actual": ""}), **options, **MODEL)
    assert report.performance.labelled.sum() == rows.actual.count()
    assert report.performance.rows.tolist() == [DAY, DAY, DAY, 1000 - 3 * DAY]


def test_a_regressor_whose_errors_depend_on_a_category():
    def regressed(table, seed):
        noise = np.random.default_rng(seed).normal(size=len(table)) * np.where(
            table.kind == "c", 5, 1
        )
        return table.drop(columns="p").assign(predicted=table.x, actual=table.x + noise)

    rows = regressed(log(2000).assign(kind=["a"] * 1000 + ["c"] * 1000), 1)
    options = {"prediction": "predicted", "target": "actual", "every": 1000}
    report = monitor(rows.drop(columns="actual"), reference=regressed(REFERENCE, 0), **options)
    true = (rows.actual - rows.predicted).abs().groupby(rows.index // 1000).mean()
    assert report.performance.estimate.tolist() == pytest.approx(true.tolist(), rel=0.2)
    assert report.performance[["metric", "worse"]].to_numpy().tolist() == [
        ["mae", False],
        ["mae", True],
    ]


def test_each_key_has_its_own_reference_and_performance():
    def stores(table):
        table = table.assign(store=np.resize(["north", "south", "west"], len(table)))
        return table.assign(other=table.other + 50 * (table.store == "west"))

    rows = stores(log(9000))
    hit = (rows.store == "south") & (rows.index >= 6000)
    rows.loc[hit, "other"] += 30
    rows.loc[hit, "actual"] = "late"
    report = monitor(rows, reference=stores(REFERENCE), by="store", every=3000, **MODEL)
    assert report.drifted == {"south": ["other"]}
    far = report.columns[report.columns.distance > 0.2]
    assert far[["key", "period", "column"]].to_numpy().tolist() == [["south", 6000, "other"]]
    right = (rows.actual == rows.predicted).groupby([rows.store, rows.index // 3000]).mean()
    assert report.performance.estimate.tolist() == pytest.approx(right.tolist())
    assert report.performance.key[report.performance.worse].tolist() == ["south"]
    assert report.overall_performance.estimate.tolist() == pytest.approx(
        right.unstack().mean().tolist()
    )


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    ("zone", "first", "hours"),
    [
        ("Europe/Berlin", "2026-03-28", [24, 23, 24]),
        ("America/New_York", "2026-10-31", [24, 25, 24]),
        ("America/Santiago", "2026-09-05", [24, 23, 24]),  # its clocks skip midnight
    ],
)
def test_days_are_local_across_daylight_saving(zone, first, hours, as_text):
    rows = log(12 * sum(hours), first=first, zone=zone)
    rows["at"] = rows["at"].map(pd.Timestamp.isoformat) if as_text else rows["at"]
    lines = monitor(rows, reference=REFERENCE, time="at", every="day", **MODEL).performance
    assert (lines.rows / 12).tolist() == hours
    assert lines.period.dt.date.tolist() == pd.date_range(first, periods=3).date.tolist()


@pytest.mark.parametrize(("every", "code"), [("day", "D"), ("week", "W"), ("month", "M")])
def test_unordered_repeated_and_absent_times_and_empty_periods(every, code):
    rows = log(4000)
    random = np.random.default_rng(0)
    rows["at"] += pd.to_timedelta(random.integers(-30, 30, 4000) + 2400 * (rows.index > 2000), "h")
    rows["at"] = rows["at"].dt.floor("D").mask(rows.index % 100 == 99)
    report = monitor(rows, reference=REFERENCE, time="at", every=every, **MODEL)
    wanted = (rows.actual == rows.predicted).groupby(rows["at"].ffill().dt.to_period(code)).mean()
    wanted = wanted.reindex(pd.period_range(wanted.index[0], wanted.index[-1]))
    assert wanted.isna().any()
    assert report.performance.period.tolist() == wanted.index.start_time.tolist()
    assert report.performance.estimate.tolist() == pytest.approx(wanted.tolist(), nan_ok=True)
    assert report.alarms.empty


def test_a_column_that_disappears_and_one_that_appears(tmp_path):
    rows = log(2000)
    rows[:1000].to_csv(tmp_path / "1.csv", index=False)
    rows[1000:].drop(columns="other").assign(new=1).to_csv(tmp_path / "2.csv", index=False)
    report = monitor(tmp_path, reference=REFERENCE, every=1000, **MODEL)
    assert report.alarms[["column", "kind", "after"]].to_numpy().tolist() == [
        ["other", "missing", 1]
    ]
    assert report.columns.query("column == 'other'").missing.tolist() == [0, 1]


@pytest.mark.parametrize("by", [None, "kind"])
def test_nightly_runs_with_late_labels_equal_one_long_run(by, tmp_path):
    rows = few(broken(log(9 * DAY), 5 * DAY), 0.3)
    rows.loc[4 * DAY + 50 :, "other"] += 30
    options = {"reference": REFERENCE, "time": "at", "every": "day", "by": by} | MODEL
    nights = [rows[start : start + 650] for start in range(0, len(rows), 650)]
    for night, earlier in zip([*nights, nights[-1]], [None, *nights]):
        unlabelled = night.drop(columns="actual")
        report = monitor(unlabelled, labels=earlier, state=tmp_path / "state", **options)
    whole = monitor(rows, **options)
    assert set(whole.alarms.kind) == {"level", "performance"}
    assert_same(report, whole)
    assert_same(monitor(nights[-1], labels=rows, state=tmp_path / "state", **options), whole)


def test_a_growing_log_whose_labels_are_filled_in_later(tmp_path):
    rows, path = few(log(8 * DAY), 0.3), tmp_path / "log.csv"
    options = {"reference": REFERENCE, "time": "at", "every": "day"} | MODEL
    for days in (3, 6, 8):
        so_far = rows[: days * DAY]
        so_far.assign(actual=so_far.actual[: -2 * DAY]).to_csv(path, index=False)
        report = monitor(path, state=tmp_path / "state", **options)
    assert report.performance.labelled[:6].all()
    assert_same(report, monitor(path, **options))


def test_memory_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("moadrift.streams.table.VALUES_PER_BATCH", 50_000)

    def peak(rows):
        log(rows).drop(columns="at").to_parquet(tmp_path / "log.parquet", row_group_size=10_000)
        tracemalloc.start()
        monitor(
            tmp_path / "log.parquet",
            reference=REFERENCE.drop(columns="at"),
            every=rows // 4,
            **MODEL,
        )
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1000)
    assert peak(400_000) < peak(200_000) + 800_000  # one number a row would take 1,600,000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"every": "fortnight"}, "every must be day, week, month or a number"),
        ({"reference": REFERENCE[:63]}, "expected a reference of at least 64 rows, found 63"),
        ({"every": 0}, "every must be"),
        (MODEL | {"metric": "auc"}, "no metric 'auc'; expected one of accuracy"),
        (MODEL | {"metric": "mae"}, "mae cannot apply to a classifier"),
        (MODEL | {"score": "q"}, "no column 'q'"),
        (MODEL | {"score": "kind"}, "'kind': expected numbers"),
        (MODEL | {"score": None, "metric": "roc_auc"}, "needs the model's scores"),
        (MODEL | {"prediction": "kind"}, "expected the same classes"),
        (MODEL | {"positive": "early"}, "expected a positive class among"),
        (MODEL | {"tolerance": -1}, "tolerance must be"),
        (MODEL | {"labels": REFERENCE, "every": 100}, "later labels need"),
        ({"prediction": "predicted"}, "expected labels in the reference"),
        ({"metric": "f1"}, "a metric needs the model's outputs"),
        ({"tolerance": 0.1}, "a tolerance needs the model's outputs"),
    ],
)
def test_what_cannot_work_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        monitor(log(100), **{"reference": REFERENCE} | options)


def test_the_command(tmp_path):
    REFERENCE.assign(q=1 - REFERENCE.p).to_csv(tmp_path / "reference.csv", index=False)

    def run(rows):
        rows.assign(q=1 - rows.p).to_csv(tmp_path / "log.csv", index=False)
        return cli(
            *("monitor", tmp_path / "log.csv", "--reference", tmp_path / "reference.csv"),
            *("--out", tmp_path / "out", "--time", "at", "--every", "day", "--class", "actual"),
            *("--score", "late=p", "--score", "on time=q", "--metric", "recall", "--metric", "f1"),
            *("--positive", "late", "--exit-code", "--json"),
            ok=False,
        )

    assert run(log(3)).returncode == 4
    done = run(rows := broken(log(6 * DAY), 3 * DAY))
    said = json.loads(done.stdout)
    assert done.returncode == 3
    assert said["summary"][0].startswith("The model is worse, although no column differs")
    assert {(x["column"], x["time"]) for x in said["alarms"]} == {
        (name, "2026-01-08T23:55:00") for name in ("recall", "f1")
    }
    written = pd.read_csv(tmp_path / "out" / "performance.csv")
    first = rows[:DAY]
    assert written.estimate[0] == sk.recall_score(first.actual, first.predicted, pos_label="late")
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert names == {"report.html", "alarms.csv", "columns.csv", "performance.csv"}
