"""The loop, against a plain transcription and against the published figures."""

import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from moadrift import InputError, evaluate, make_detector, read_stream
from moadrift.detectors import IKS, Alarm, Detector
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from support import DEMO, TREE, shared, step_frame


def scripted(rows, needs="features"):
    class Scripted(Detector):
        def learn(self, reference):
            self.seen = getattr(self, "seen", len(reference))

        def scan(self, block):
            hit = next((i for i in range(len(block)) if self.seen + i in rows), None)
            self.seen += len(block) if hit is None else hit + 1
            return None if hit is None else Alarm(hit, 1, 0)

    Scripted.needs = needs
    return Scripted


def plain_loop(rows, labels, alarms, train, cooldown):
    def fitted(end):
        known = [i for i in range(end - train, end) if not np.isnan(labels[i])]
        return KNeighborsClassifier(1).fit(rows[known], labels[known]).predict(rows)

    model, predictions, requested, refits, pending = fitted(train), [], set(), [], False
    for row in range(train, len(rows)):
        predictions.append(model[row])
        pending = pending or row in alarms
        if pending and (not refits or row - refits[-1] >= cooldown):
            requested |= set(range(max(train, row + 1 - train), row + 1))
            model, pending = fitted(row + 1), False
            refits.append(row)
    return np.array(predictions), len(requested), len(refits)


@settings(max_examples=30)
@given(
    alarms=st.sets(st.integers(30, 199), max_size=15),
    cooldown=st.integers(0, 60),
    block=st.sampled_from([1, 7, 64, None]),
    needs=st.sampled_from(["features", "model", "labels"]),
)
def test_the_loop_does_what_a_plain_one_does(alarms, cooldown, block, needs):
    random = np.random.default_rng(1)
    rows, labels = random.normal(size=(200, 2)), random.integers(3, size=200).astype(float)
    labels[::9] = np.nan
    result = evaluate(
        (rows, labels),
        scripted(alarms, needs),
        model=KNeighborsClassifier(1),
        train=30,
        cooldown=cooldown,
        block=block,
    )
    predictions, requested, refits = plain_loop(rows, labels, alarms, 30, cooldown)
    scored = ~np.isnan(labels[30:])
    pair = labels[30:][scored], predictions[scored]
    assert (result.alarms, result.refits, result.rows) == (sorted(alarms), refits, 200)
    assert result.req_labels == (1 if needs == "labels" else requested / 170)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(*pair))
    assert result.f1 == pytest.approx(metrics.f1_score(*pair, average="macro"))
    assert result.kappa == pytest.approx(metrics.cohen_kappa_score(*pair))
    assert result.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(*pair))
    repeats = (pair[0][1:] == pair[0][:-1]).sum() / result.scored
    assert result.kappa_temporal == pytest.approx((result.accuracy - repeats) / (1 - repeats))


@pytest.mark.parametrize("needs", ["features", "model", "labels"])
def test_no_label_is_obtained_without_being_counted(needs):
    """Spies record all that they are handed. The first feature tells which row it belongs to."""
    random = np.random.default_rng(0)
    rows = np.column_stack([np.arange(3000) + 0.5, random.normal(size=3000)])
    labels = random.integers(7001, 7005, size=3000)
    exposed, predicted = set(), set(range(500))

    def expose(block_rows):
        ids = set(block_rows[:, 0].astype(int))
        assert ids <= predicted, "a label came before its row was predicted"
        exposed.update(ids)

    class SpyModel(ClassifierMixin, BaseEstimator):
        def fit(self, features, y):
            assert features.shape[1] == 2
            self.label_ = y[0]
            expose(features)
            return self

        def predict(self, features):
            assert features.shape[1] == 2
            predicted.update(features[:, 0].astype(int))
            return np.full(len(features), self.label_)

    class SpyDetector(scripted({700, 720, 2100}, needs)):
        def learn(self, reference):
            self.look(reference)
            super().learn(reference)

        def scan(self, block):
            self.look(block)
            return super().scan(block)

        def look(self, block):
            assert block.rows.shape[1] == 2
            assert (block.labels is not None) == (needs == "labels")
            if block.labels is not None:
                expose(block.rows)

    result = evaluate((rows, labels), SpyDetector, model=SpyModel())
    assert len(exposed - set(range(500))) == round(result.req_labels * 2500)
    assert result.req_labels == (1 if needs == "labels" else (451 + 500) / 2500)


def test_a_feature_detector_is_blind_to_the_labels(lang):
    frame = read_stream(DEMO)
    shuffled = frame.assign(**{"class": frame["class"].sample(frac=1, random_state=0).to_numpy()})
    first, second = (evaluate(each, "iks", lang, TREE, cooldown=0) for each in (frame, shuffled))
    assert first.alarms == second.alarms
    assert first.refits == first.detections > 0


@pytest.mark.parametrize("spec", ["iks", "studd"])
def test_twins_agree_on_abrupt_insects_at_every_block_size(spec):
    path = shared("data/abrupt-insects.arff.gz")
    # A small forest, because one of 100 trees takes half a minute a run at block 1.
    results = [
        evaluate(path, spec, lang, RandomForestClassifier(10), block=block, rows=2100)
        for lang in ("java", "python")
        for block in (1, 7, None)
    ]
    assert results[0].alarms
    assert all(result.agrees_with(results[0]) for result in results)


def test_published_figures_on_abrupt_insects():
    path = shared("data/abrupt-insects.arff.gz")
    assert evaluate(path, "never").accuracy == pytest.approx(0.65, abs=0.01)
    periodic = evaluate(path, "periodic")
    assert periodic.accuracy == pytest.approx(0.79, abs=0.01)
    assert periodic.alarms == list(range(999, 5325, 500))
    alarms = evaluate(path, "iks").alarms
    assert all(any(at <= row < at + 300 for row in alarms) for at in (1775, 3550))
    assert 1775 < evaluate(path, "studd").alarms[0] < 2500


def test_time_goes_to_the_role_that_spent_it():
    class SlowModel(GaussianNB):
        def fit(self, features, y):
            time.sleep(0.3)
            return super().fit(features, y)

    class SlowDetector(scripted({1000})):
        def scan(self, block):
            alarm = super().scan(block)
            time.sleep(1.0 if alarm else 0)
            return alarm

    result = evaluate(step_frame(), SlowDetector, model=SlowModel())
    assert result.r_dd >= 1.0 > result.r_handle >= 0.3 > max(result.r_predict, result.r_bridge) > 0
    assert result.r_sum == pytest.approx(result.r_predict + result.r_dd + result.r_handle)
    assert result.rro == pytest.approx(result.r_sum / (result.r_sum - result.r_dd))
    assert result.dd_us_per_row == pytest.approx(1e6 * result.r_dd / 1500)
    assert (result.m_peak_mb, result.ram_hours) == (None, None)


def test_peak_memory_is_the_runs_own_and_grows_with_the_window():
    ballast = np.ones(100_000_000)
    rows = np.random.default_rng(0).normal(size=(600, 401)).round()
    small, large = (
        evaluate(rows, f"iks:window={window}", model=TREE, memory=True) for window in (100, 20_000)
    )
    assert 50 < small.m_peak_mb < ballast.nbytes / 2**20
    assert large.m_peak_mb > small.m_peak_mb + 100
    assert small.ram_hours == pytest.approx(small.m_peak_mb / 1024 * small.r_sum / 3600)


def test_a_seed_fixes_the_result():
    model = RandomForestClassifier(5)
    accuracies = [evaluate(DEMO, "iks", model=model, seed=seed).accuracy for seed in (7, 7, 8)]
    assert accuracies[0] == accuracies[1] != accuracies[2]
    assert not hasattr(model, "estimators_")


def test_users_own_detectors():
    class ReturnsFlag:
        def __init__(self):
            self.armed = True

        def update(self, row):
            fires = self.armed and row.mean() > 2.5
            self.armed &= not fires
            row[:] = 0
            return fires

    class LikeRiver(ReturnsFlag):
        def update(self, row):
            self.drift_detected = super().update(row)

    class Narrow(IKS):
        pass

    frame = step_frame()
    first = int(np.argmax(frame[["a", "b", "c"]].mean(axis=1) > 2.5))
    expected = evaluate(frame, scripted({first}), model=GaussianNB())
    for detector in (ReturnsFlag, ReturnsFlag(), LikeRiver):
        assert evaluate(frame, detector, model=GaussianNB()).agrees_with(expected)
    ours = evaluate(frame, "iks:window=50", model=TREE)
    assert evaluate(frame, Narrow(window=50), model=TREE).agrees_with(ours)
    in_java = evaluate(frame, make_detector("iks:window=50", "java"), model=TREE)
    assert (in_java.lang, in_java.detector, in_java.alarms) == ("java", ours.detector, ours.alarms)
    with pytest.raises(InputError, match="no Java twin"):
        evaluate(frame, Narrow, lang="java")


@pytest.mark.parametrize("where", ["detector", "model"])
def test_a_python_exception_comes_back_as_itself(where):
    raised = ZeroDivisionError("mine")

    def fail(*arguments):
        raise raised

    detector = type("Failing", (), {"update": fail}) if where == "detector" else "iks"
    model = type("Failing", (GaussianNB,), {"predict": fail} if where == "model" else {})
    with pytest.raises(ZeroDivisionError) as caught:
        evaluate(DEMO, detector, model=model())
    assert caught.value is raised


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        "sklearn:sklearn.svm.LinearSVC",
        "sklearn:tree.DecisionTreeClassifier",
        "moa:bayes.NaiveBayes",
        "moa:meta.AdaptiveRandomForest -s 5",
        "moa:lazy.kNN",
        "moa:meta.OzaBag",
    ],
    ids=str,
)
def test_any_classifier_copes_with_missing_infinite_and_unseen_values(model):
    frame = step_frame().assign(colour=["red", "green"] * 500 + ["blue"] * 1000)
    frame.loc[::50, "c"], frame.loc[7::50, "c"] = np.nan, np.inf
    result = evaluate(frame, "periodic", model=model, class_column="kind")
    assert result.accuracy > 0.6
    assert evaluate(frame, "studd", model=model, class_column="kind").rows == 2000


def test_a_window_of_one_class_is_fitted():
    frame = step_frame().assign(kind=["up"] * 1000 + ["down"] * 1000)
    assert evaluate(frame, "periodic", model=LogisticRegression()).accuracy == pytest.approx(2 / 3)


def test_an_estimator_sees_the_users_own_labels():
    frame = step_frame()
    for labels, constant in [(frame.kind, "up"), (np.where(frame.kind == "up", -1, 5), -1)]:
        model = DummyClassifier(strategy="constant", constant=constant)
        result = evaluate(frame.assign(kind=labels), "never", model=model)
        assert result.accuracy == (frame.kind[500:] == "up").mean()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "tree"}, "unknown model 'tree'; expected forest"),
        ({"model": "moa:trees.Oak"}, "(?s)Class not found: trees.Oak.*trees.HoeffdingTree"),
        ({"model": "moa:trees.HoeffdingTree -Z 1"}, "(?s)Unknown option: -Z.*gracePeriod"),
        ({"model": "moa:trees.FIMTDD"}, "the model is a regressor"),
        ({"model": LinearRegression()}, "the model is a regressor"),
        ({"model": "sklearn:no.Such"}, "cannot import"),
        ({"train": 0}, "train must be a whole number from 1"),
        ({"train": 4000}, "mean-shift.arff: expected more than the 4000 rows.*found 4000"),
        ({"handling": "ignore"}, "handling must be one of default, replace"),
        ({"lang": "rust"}, "java or python"),
        ({"class_column": "f2"}, r"line 15, column 'f2': expected a class, found the continuous"),
        ({"class_column": "none"}, "needs a class column"),
        ({"class_column": "y"}, "no column 'y'; expected one of f0"),
    ],
)
def test_wrong_settings(settings, message):
    with pytest.raises(InputError, match=message):
        evaluate(DEMO, "iks", **{"model": TREE} | settings)


def test_whole_numbers_that_rarely_repeat_are_not_classes():
    frame = step_frame().assign(kind=np.random.default_rng(0).integers(100_000, size=2000))
    with pytest.raises(InputError, match=r"row 2\d\d, column 'kind'.*continuous"):
        evaluate(frame, "iks")


def test_rows_without_labels():
    frame = step_frame()
    frame.loc[500:, "kind"] = None
    result = evaluate(frame, "iks", model=TREE)
    assert result.alarms == evaluate(step_frame(), "iks", model=TREE).alarms
    assert (result.accuracy, result.f1, result.refits) == (None, None, 0)
    with pytest.raises(InputError, match="none of the first 500 rows has a label"):
        evaluate(pd.concat([frame[500:], frame]), "iks", model=TREE)


def test_a_result_records_what_ran():
    result = evaluate(DEMO, "iks", "python", TREE, seed=3)
    assert (result.stream, result["lang"], result.block, result.cooldown) == (
        str(DEMO), "python", 4096, 250
    )  # fmt: skip
    assert result.versions["moa"] == "2024.07.0"
    assert (
        result.stream_hash == evaluate(read_stream(DEMO), "never", model=TREE, block=7).stream_hash
    )
    assert result.stream_hash != evaluate(DEMO, "never", model=TREE, rows=3999).stream_hash


@pytest.mark.parametrize("model", ["fast-forest", "moa:trees.BatchForest"])
def test_the_other_forests_are_seeded_and_about_as_accurate(model):
    frame = read_stream(shared("data/abrupt-insects.arff.gz"))
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.01)
    first, again, other = (evaluate(frame, "periodic", model=model, seed=x) for x in (0, 0, 1))
    assert first.accuracy == again.accuracy != other.accuracy
    assert first.accuracy > evaluate(frame, "periodic").accuracy - 0.03
    assert first.r_handle > first.r_predict


def test_replace_trains_on_the_rows_since_a_change_and_again_as_more_arrive():
    sizes = []

    class Watched(GaussianNB):
        def fit(self, rows, labels):
            sizes.append((len(rows), (rows[:, 1] > 5).mean()))
            return super().fit(rows, labels)

    changed = np.arange(2000) >= 1000
    rows = np.random.default_rng(0).normal(size=(2000, 2)) + 10 * changed[:, None]
    result = evaluate((rows, rows[:, 0] > 10 * changed), "multiscale", model=Watched())
    assert len(result.alarms) == 1 and result.refits > 2 and result.accuracy > 0.9
    assert sizes[-1][0] == 500 and min(share for _, share in sizes[1:]) > 0.9


def test_the_detector_gets_the_clock_and_the_model_does_not(lang):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"at": pd.date_range("2026-01-05", periods=6000, freq="10min")})
    frame["load"] = 50 * np.sin(2 * np.pi * frame["at"].dt.hour / 24) + random.normal(size=6000)
    frame.loc[5000:, "load"] += 6
    frame["class"] = frame.load > 0
    options = {"train": 4032, "model": GaussianNB()}
    alone = make_detector("multiscale").fit(frame[:4032]).update_many(frame[4032:])
    result, never = evaluate(frame, lang=lang, **options), evaluate(frame, "never", **options)
    assert result.alarms == [4032 + row for row in alone]
    assert 5000 <= result.alarms[0] < 5020
    assert (result.curve[:5], result.stream_hash) == (never.curve[:5], never.stream_hash)
    assert evaluate(frame, lang=lang, handling="budget", **options).alarms == result.alarms
