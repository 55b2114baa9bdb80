"""A fitted model in live use."""

import pickle

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, Live, MoaError, evaluate, load_detector, load_live
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from support import python

TRAIN = 200
RANDOM = np.random.default_rng(0)
SHIFT = 2 * (np.arange(1500) // 400)
ROWS = RANDOM.normal(size=(1500, 3)) + SHIFT[:, None]
LABELS = np.where(ROWS[:, 0] + 0.3 * RANDOM.normal(size=1500) > SHIFT, "up", "down")
FRAME = pd.DataFrame(ROWS, columns=["a", "b", "c"]).assign(
    town=np.where(SHIFT > 2, "new", RANDOM.choice(["north", "south", "west"], 1500))
)


def started(detector="frugal", model=None, rows=ROWS, **options):
    fitted = (model or GaussianNB()).fit(rows[:TRAIN], LABELS[:TRAIN])
    return Live(fitted, rows[:TRAIN], LABELS[:TRAIN], detector, **options)


def served(live, start=TRAIN, stop=1500, rows=ROWS, labels=LABELS):
    """Pushes twenty rows at a time, and labels what is wanted at once."""
    predictions = []
    for first in range(start, stop, 20):
        step = live.push(rows[first : first + 20])
        live.label(step.wanted, labels[step.wanted])
        predictions += step.predictions.tolist()
    return predictions


@pytest.mark.parametrize(
    ("spec", "lang", "delay"),
    [
        ("frugal", "java", 0),
        ("frugal", "python", 25),
        ("sampled", "java", 30),
        ("iks:window=100", "python", 150),
    ],
)
def test_it_agrees_with_an_evaluation_with_that_delay(spec, lang, delay):
    model = DecisionTreeClassifier(max_depth=3, random_state=0)
    options = {"handling": "replace"} if spec.startswith("iks") else {}
    result = evaluate((ROWS, LABELS), spec, lang, model, train=TRAIN, label_delay=delay, **options)
    live, steps = started(spec, model, lang=lang, **options), []
    for row in ROWS[TRAIN:]:
        steps.append(live.push(row))
        if len(steps) > delay and (due := steps[-1 - delay].wanted):
            live.label(due, LABELS[due])
    accuracy = np.mean([step.predictions[0] for step in steps] == LABELS[TRAIN:])
    assert (accuracy, live.req_labels) == (result.accuracy, result.req_labels)
    assert [alarm.row for step in steps for alarm in step.alarms] == result.alarms
    assert live.refits == result.refits > 1


def test_the_fitted_model_predicts_until_it_is_beaten_and_is_never_changed():
    # Fitted on other rows than it is given, so that fitting it again would show.
    model = RandomForestClassifier(10, random_state=0).fit(ROWS[900:], LABELS[900:])
    before = pickle.dumps(model)
    live = Live(model, ROWS[:TRAIN], LABELS[:TRAIN])
    step = live.push(ROWS[TRAIN:700])
    assert (step.rows, live.refits) == (range(TRAIN, 700), 0)
    assert step.predictions.tolist() == model.predict(ROWS[TRAIN:700]).tolist()
    live.label(step.wanted, LABELS[step.wanted])
    flipped = np.where(LABELS == "up", "down", "up")
    assert served(live, 700, labels=flipped) != model.predict(ROWS[700:]).tolist()
    assert pickle.dumps(model) == before


@pytest.mark.filterwarnings("error")
def test_arrays_frames_and_dicts_are_the_same_rows():
    numbers = FRAME[["a", "b", "c"]]
    forms = [numbers, numbers[["c", "a", "b"]], numbers.to_dict("records"), ROWS.tolist()]
    expected = served(started(), stop=800)
    assert all(served(started(rows=numbers), stop=800, rows=rows) == expected for rows in forms)
    live = started(rows=numbers)
    singles = [numbers.iloc[TRAIN], dict(numbers.iloc[TRAIN + 1]), list(ROWS[TRAIN + 2])]
    assert [live.push(row).predictions.item() for row in singles] == expected[:3]
    assert live.push(ROWS[:0]).rows == range(TRAIN + 3, TRAIN + 3)


def encoding(**options):
    columns = make_column_transformer((OneHotEncoder(**options), ["town"]), remainder="passthrough")
    return make_pipeline(columns, GaussianNB(var_smoothing=0.01))


@pytest.mark.parametrize("form", ["frame", "dicts"])
def test_new_categories_and_classes_are_learnt_also_after_resuming(form):
    rows = FRAME if form == "frame" else FRAME.to_dict("records")
    by_dicts = make_pipeline(DictVectorizer(sparse=False), GaussianNB(var_smoothing=0.01))
    model = encoding(handle_unknown="ignore") if form == "frame" else by_dicts
    labels = np.where(SHIFT > 2, "sideways", LABELS)
    live = started(model=model, rows=rows)
    served(live, stop=600, rows=rows, labels=labels)
    live = pickle.loads(pickle.dumps(live))
    assert set(served(live, 600, 1100, rows, labels)[-100:]) == {"sideways"}


def test_rows_that_are_refused_change_nothing():
    live, other = (started(model=encoding(), rows=FRAME) for _ in range(2))
    for rows, message in [
        (FRAME[1000:1001], "cannot predict these rows.*unknown categories"),
        (FRAME[:1].assign(a=np.nan), "cannot predict these rows.*NaN"),
        (ROWS[:2], "expected rows of 4 features, got 3"),
    ]:
        with pytest.raises(InputError, match=message):
            live.push(rows)
    assert served(live, stop=600, rows=FRAME) == served(other, stop=600, rows=FRAME)


def test_labels_come_in_any_order_twice_or_never():
    live = started()
    first, second, third, *rest = live.push(ROWS[TRAIN:900]).wanted
    live.label(rest[::-1], LABELS[rest[::-1]])
    live.label({rest[0]: LABELS[rest[0]]})
    live.label(third, None)
    assert live.pending == [first, second]
    for row, label, message in [
        (5, "up", "row 5: expected a row that was pushed, found a training row"),
        (900, "up", "has not been pushed"),
        (rest[0], "other", "a second that differs"),
        (first, "other", "a second that differs"),
        (second, 1, "the same type as"),
        (second, 0.5, "a word or a whole number"),
        ("x", "up", "expected row numbers"),
    ]:
        with pytest.raises(InputError, match=message):
            live.label([first, row], ["up", label])
    assert live.pending == [first, second]
    live.label(pd.Series({first: "up", second: "down"}))
    assert (live.labels_taken, live.pending, live.classes) == (len(rest) + 2, [], ["down", "up"])


def test_replace_refits_on_half_of_a_request_and_never_goes_back():
    live = started("periodic")
    older, newer = (live.push(ROWS[start : start + TRAIN]).wanted for start in (200, 400))
    refits = []
    for rows in (newer[:99], newer[99:150], newer[150:], older):
        live.label(rows, LABELS[rows])
        refits.append(live.refits)
    assert refits == [0, 1, 2, 2]
    expected = GaussianNB().fit(ROWS[newer], LABELS[newer]).predict(ROWS[600:700])
    assert live.push(ROWS[600:700]).predictions.tolist() == expected.tolist()


@pytest.mark.parametrize("spec", ["frugal", "sampled", "iks:window=100"])
def test_memory_is_flat_when_labels_never_come(spec, caplog):
    live = started(spec, patience=3000)
    first, sizes = live.push(ROWS).wanted[0], []
    for _ in range(6):
        live.push(np.tile(ROWS, (5, 1)))
        sizes.append(len(pickle.dumps(live)))
    assert sizes[-1] < 1.05 * sizes[1]
    assert live.refits == 0
    latest = live.pending[-1]
    live.label([first, latest], ["up", "up"])
    assert f"not using the labels of rows {first}: raise `patience`" in caplog.text
    assert latest not in live.pending


def test_it_is_resumed_in_another_process_with_its_open_requests(tmp_path, lang):
    live = started(lang=lang)
    served(live, stop=600)
    live.push(ROWS[600:700])
    live.save(tmp_path / "saved")
    np.savez(tmp_path / "data", rows=ROWS, labels=LABELS)
    script = """
        import sys, numpy, moadrift
        live, data = moadrift.load_live(sys.argv[1]), numpy.load(sys.argv[2])
        live.label(live.pending, data["labels"][live.pending])
        print(live.push(data["rows"][700:]).predictions.tolist(), live.pending)
    """
    printed = python(script, tmp_path / "saved", tmp_path / "data.npz")
    assert live.pending
    live.label(live.pending, LABELS[live.pending])
    assert printed == f"{live.push(ROWS[700:]).predictions.tolist()} {live.pending}"
    with pytest.raises(InputError, match="found b'moadrift live model, format"):
        load_detector(tmp_path / "saved")
    (tmp_path / "cut").write_bytes((tmp_path / "saved").read_bytes()[:200])
    with pytest.raises(InputError, match="cut off"):
        load_live(tmp_path / "cut")


def test_a_refit_that_fails_stops_nothing(caplog):
    live = started("periodic:every=100", KNeighborsClassifier(190))
    assert len(served(live, stop=800, labels=np.where(ROWS[:, 1] % 1 < 0.5, LABELS, None))) == 600
    assert caplog.text.count("a refit failed and is not counted") == 1


def test_a_call_that_was_cut_short_is_not_built_upon():
    class Interrupted:
        def update(self, row):
            if row[0] > 5:
                raise KeyboardInterrupt
            return False

    live = started(Interrupted)
    with pytest.raises(KeyboardInterrupt):
        live.push(ROWS)
    with pytest.raises(MoaError, match="cut short"):
        live.push(ROWS[0])


def test_what_cannot_run_live_is_refused():
    with pytest.raises(InputError, match="not fitted"):
        Live(LogisticRegression(), ROWS, LABELS)
    with pytest.raises(InputError, match="got 1500 rows and 3 labels"):
        Live(GaussianNB().fit(ROWS, LABELS), ROWS, LABELS[:3])
    with pytest.raises(InputError, match="neither live"):
        started("sand")
