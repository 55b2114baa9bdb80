"""What `Live` promises a service: no harm, ids, any label, scores, export and threads."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, Live, load_live
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import get_scorer, recall_score
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from support import python

TRAIN, ROWS = 1000, 7000
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(ROWS, 3))
CHANGED = np.arange(ROWS) >= 2000
SIGNAL = np.where(CHANGED, X[:, 1], X[:, 0])
NUMBERS = 10 + 3 * SIGNAL + 2 * CHANGED + RANDOM.normal(size=ROWS)
CLASSES = (RANDOM.random(ROWS) < expit(4 * SIGNAL)).astype(int)


def started(model, labels, rows=X, train=TRAIN, **options):
    return Live(model.fit(rows[:train], labels[:train]), rows[:train], labels[:train], **options)


def served(live, labels, rows=X, start=TRAIN, stop=None, size=200):
    """Gives the predictions. Each push's wanted labels come after the next push."""
    predictions, wanted = [], []
    for first in range(start, stop or len(labels), size):
        step = live.push(rows[first : first + size])
        live.label(wanted, labels[wanted])
        predictions, wanted = [*predictions, *step.predictions], step.wanted
    return np.array(predictions)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("weights", [None, "balanced"])
def test_a_good_model_is_left_alone_while_the_features_drift(seed, weights):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(12_000, 4)) + np.linspace(0, 2, 12_000)[:, None] * [0, 0, 1, 1]
    labels = (random.random(12_000) < expit(2 * rows[:, :2].sum(axis=1) - 4)).astype(int)
    model = LogisticRegression(class_weight=weights)
    live = started(model, labels, rows, 4000, detector="frugal", seed=seed)
    assert (served(live, labels, rows, 4000, size=500) == model.predict(rows[4000:])).all()
    assert live.refits > 0


def test_the_original_serves_again_when_the_old_concept_returns():
    rows = np.random.default_rng(1).normal(size=(11_000, 3))
    away = np.arange(11_000) // 3000 == 1
    labels = (rows[:, 0] > 0) != away
    model = LogisticRegression()
    live = started(model, labels, rows)
    assert (served(live, labels, rows, stop=6000)[-500:] == labels[5500:6000]).mean() > 0.9
    assert not live.original_serves
    assert (served(live, labels, rows, 6000)[-500:] == model.predict(rows[-500:])).all()
    assert live.original_serves


class OwnThreshold(ClassifierMixin, BaseEstimator):
    def fit(self, rows, labels):
        self.inner_ = LogisticRegression().fit(rows, labels)
        self.classes_ = self.inner_.classes_
        return self

    def predict_proba(self, rows):
        return self.inner_.predict_proba(rows)

    def predict(self, rows):
        return self.classes_[1 * (self.predict_proba(rows)[:, 1] >= 0.1)]


@pytest.mark.parametrize(
    "model",
    [
        FixedThresholdClassifier(LogisticRegression(), threshold=0.1),
        OwnThreshold(),
        LogisticRegression(class_weight={1: 9}),
    ],
    ids=["threshold", "own", "weights"],
)
def test_what_takes_over_keeps_the_models_threshold_and_weights(model):
    """A threshold of one half would find 86% of the positives."""
    live = started(model, CLASSES, budget=0.3)
    predictions = served(live, CLASSES)[-2000:]
    assert not live.original_serves and live.scores.index.name == "balanced_accuracy"
    assert recall_score(CLASSES[-2000:], predictions) > 0.94
    assert (predictions == CLASSES[-2000:]).mean() > 0.65


@pytest.mark.parametrize(
    ("model", "labels", "options"),
    [
        (GaussianNB(), CLASSES, {}),
        (GaussianNB(), CLASSES, {"metric": "f1"}),
        (GaussianNB(), CLASSES, {"metric": "neg_log_loss"}),
        (LinearRegression(), NUMBERS, {}),
        (LinearRegression(), NUMBERS, {"metric": "neg_root_mean_squared_error"}),
        (LinearRegression(), NUMBERS, {"detector": "periodic"}),
    ],
    ids=["accuracy", "f1", "log-loss", "absolute", "squared", "replace"],
)
def test_it_gains_on_the_metric_and_its_scores_say_how_much(model, labels, options):
    live, steps = started(model, labels, **options), []
    for first in range(TRAIN, ROWS, 200):
        steps.append(live.push(X[first : first + 200]))
        live.label(steps[-1].wanted, labels[steps[-1].wanted])
    scores = live.scores
    scorer, own = get_scorer(scores.index.name), "log" in scores.index.name
    made = np.concatenate([x.probabilities if own else x.predictions for x in steps])
    truth = scorer._sign * scorer._score_func(labels[TRAIN:], made)
    alone = scorer(model, X[TRAIN:], labels[TRAIN:])
    assert truth > alone + 0.1 * abs(alone)
    assert scores.low["served"] < truth < scores.high["served"]
    assert scores.low["original"] < alone < scores.high["original"]
    assert scores.low["gain"] > 0 and scores.labelled["served"] == live.labels_taken


def test_the_recent_score_covers_rows_whose_labels_have_not_come():
    live = started(GaussianNB(), CLASSES)
    served(live, CLASSES, stop=6000)
    accuracy = (live.push(X[6000:]).predictions == CLASSES[6000:]).mean()
    own = live.scores.loc["served"]
    assert own.recent_low < accuracy < own.recent_high < 1


def test_a_metric_that_does_not_suit_is_refused():
    for model, labels, metric, message in [
        (GaussianNB(), CLASSES, "luck", "a scikit-learn scorer's name"),
        (GaussianNB(), CLASSES, "r2", "a metric for a classifier"),
        (LinearRegression(), NUMBERS, "accuracy", "a metric for a regressor"),
        (GaussianNB(), np.array(["a", "b"])[CLASSES], "f1", "cannot score this model"),
        (RidgeClassifier(), CLASSES, "neg_log_loss", "cannot score this model"),
    ]:
        with pytest.raises(InputError, match=message):
            started(model, labels, metric=metric)


FRAME = pd.DataFrame(X, columns=list("abc")).assign(
    site=RANDOM.choice(["north", "south"], ROWS),
    order_id=[f"order-{i}" for i in range(ROWS)],
    at=pd.date_range("2026-01-01", periods=ROWS, freq="min", tz="Europe/Berlin"),
)


def hours(frame):
    return frame["at"].dt.hour.to_frame()


def of_frames(model):
    parts = ("passthrough", list("abc")), (OneHotEncoder(), ["site"])
    return make_pipeline(
        make_column_transformer(*parts, (FunctionTransformer(hours), ["at"])), model
    )


@pytest.mark.parametrize(
    ("model", "labels", "rows", "options"),
    [
        (LogisticRegression(class_weight="balanced"), CLASSES, X, {}),
        (RidgeClassifier(), CLASSES, csr_matrix(X), {}),
        (GaussianNB(), np.where(CHANGED & (X[:, 2] > 1), -1, CLASSES), X, {}),
        (of_frames(GaussianNB()), np.array(["up", "down"])[CLASSES], FRAME, {}),
        (LinearRegression(), NUMBERS, X, {}),
        (GaussianNB(), CLASSES, X, {"detector": "periodic"}),
    ],
    ids=["weights", "sparse", "new-class", "frame", "regressor", "replace"],
)
def test_an_export_predicts_as_it_does(model, labels, rows, options, caplog):
    live = started(model, labels, rows, **options)
    assert type(live.export()) is type(model)
    served(live, labels, rows, stop=5000)
    exported = pickle.loads(pickle.dumps(live.export()))
    step = live.push(rows[5000:])
    assert type(exported) is not type(model) and "refit" not in caplog.text
    assert exported.predict(rows[5000:]).tolist() == pytest.approx(step.predictions.tolist())
    assert exported.score(rows[5000:], labels[5000:]) > 0.6
    assert hasattr(exported, "predict_proba") == (step.probabilities is not None)
    if step.probabilities is not None:
        shares = pd.DataFrame(step.probabilities, columns=live.classes)[exported.classes_]
        assert exported.predict_proba(rows[5000:]) == pytest.approx(shares.to_numpy())


def test_an_export_needs_no_java(tmp_path):
    live = started(GaussianNB(), CLASSES)
    served(live, CLASSES, stop=4000)
    (tmp_path / "model").write_bytes(pickle.dumps(live.export()))
    script = """
        import pickle, sys
        model = pickle.load(open(sys.argv[1], "rb"))
        print(model.predict([[3, -3, 0], [-3, 3, 0]]), "jpype" in sys.modules)
    """
    assert python(script, tmp_path / "model") == "[0 1] False"


def test_the_detector_watches_no_identifier_and_names_what_moved():
    rows = FRAME.assign(b=FRAME.b + 5 * CHANGED)
    live = started(of_frames(GaussianNB()), CLASSES, rows)
    [alarm] = live.push(rows[TRAIN:3000]).alarms
    assert alarm.names == ("b",) and abs(alarm.start - 2000) < 20


def test_ids_stand_for_rows_also_after_saving(tmp_path):
    live, numbered = (started(GaussianNB(), CLASSES) for _ in range(2))
    truth = pd.Series(CLASSES, FRAME.order_id)
    for first in range(TRAIN, 4000, 500):
        part = slice(first, first + 500)
        step, same = live.push(X[part], ids=FRAME.order_id[part]), numbered.push(X[part])
        assert step.wanted == live.pending == FRAME.order_id[same.wanted].tolist()
        assert (step.predictions == same.predictions).all()
        live.save(tmp_path / "saved")
        live = load_live(tmp_path / "saved")
        live.label(truth[step.wanted])
        numbered.label(same.wanted, CLASSES[same.wanted])
    for call, message in [
        (lambda: live.push(X[:1]), "expected ids"),
        (lambda: live.push(X[:2], ids=["new"]), "an id for each of 2 rows"),
        (lambda: live.push(X[:1], ids="order-3999"), "a new id for each row"),
        (lambda: live.label("unheard-of", 1), "the id of a row that was pushed"),
        (lambda: live.label(step.wanted[0], 7), f"row '{step.wanted[0]}': expected one label"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    assert live.push(X[0], ids="new").rows == range(4000, 4001) and live.classes == [0, 1]


def test_labels_that_nobody_asked_for_are_used_and_counted():
    live = started(GaussianNB(), CLASSES, budget=0)
    for first in range(TRAIN, 4000, 200):
        step = live.push(X[first : first + 200])
        live.label(step.rows[::4], CLASSES[step.rows[::4]])
    assert (live.req_labels, live.labels_taken) == (0, 750)
    assert (step.predictions == CLASSES[step.rows]).mean() > 0.75


def test_the_latest_label_is_trusted_only_as_far_as_its_delay_allows():
    """Classes come in runs of 50 rows, which the features do not show."""
    random = np.random.default_rng(2)
    labels = np.r_[random.integers(2, size=TRAIN), random.integers(2, size=120).repeat(50)]
    accuracies = []
    for size in (10, 500):
        live = started(GaussianNB(), labels, budget=0)
        predictions = []
        for first in range(TRAIN, 4000, size):
            step = live.push(X[first : first + size])
            live.label(step.rows[4::5], labels[step.rows[4::5]])
            predictions += list(step.predictions)
        accuracies.append(np.mean(predictions == labels[TRAIN:4000]))
    assert accuracies[0] > 0.75 and accuracies[1] < 0.6


@pytest.mark.parametrize("detector", ["frugal", "periodic"])
def test_a_large_push_asks_for_no_label_that_has_expired(detector, caplog):
    live = started(GaussianNB(), CLASSES, detector=detector, patience=100)
    wanted = live.push(X[TRAIN:]).wanted
    assert wanted == live.pending and wanted[0] < 2000
    live.label(wanted, CLASSES[wanted])
    assert live.labels_taken == len(wanted) and "patience" not in caplog.text


def test_threads_share_one():
    live = started(GaussianNB(), CLASSES)

    def serve(first):
        step = live.push(X[first : first + 20], ids=range(first, first + 20))
        live.label(step.wanted, CLASSES[step.wanted])
        return step

    with ThreadPoolExecutor(4) as pool:
        steps = list(pool.map(serve, range(TRAIN, 5000, 20)))
    assert sorted(row for step in steps for row in step.rows) == list(range(TRAIN, 5000))
    assert live.labels_taken == sum(len(step.wanted) for step in steps) and live.pending == []
    assert (steps[-1].predictions == CLASSES[4980:5000]).mean() > 0.6


def test_while_the_model_serves_a_row_costs_one_call_of_it(monkeypatch):
    live, calls = started(GaussianNB(), CLASSES), []
    own = GaussianNB._joint_log_likelihood
    monkeypatch.setattr(GaussianNB, "_joint_log_likelihood", lambda *x: calls.append(1) or own(*x))
    for row in X[TRAIN : TRAIN + 50]:
        live.push(row)
    assert len(calls) == 50
