"""The kinds of model that users bring: each predicts as it would alone, and is really refitted."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from moadrift import InputError, Live, evaluate
from moadrift.bridge.jvm import java
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBClassifier

TRAIN = 300
RANDOM = np.random.default_rng(0)
ROWS = RANDOM.normal(size=(1200, 3))
FRAME = pd.DataFrame(ROWS, columns=["flow rate", "b", "c"]).assign(
    site=pd.Categorical(RANDOM.choice(["x", "y"], 1200))
)
# The rule turns round after training. The class 1 then has one row, and later none.
CLASSES = 2 * ((ROWS[:, 0] > 0) != (np.arange(1200) >= TRAIN))
CLASSES[[*range(0, TRAIN, 20), TRAIN + 5]] = 1
WORDS = np.array(["up", "rare", "down"])[CLASSES]


def encoding():
    columns = make_column_transformer((OneHotEncoder(), ["site"]), remainder="passthrough")
    return make_pipeline(columns, LogisticRegression())


def served(model, rows, labels):
    """The refits, and the accuracy on the last hundred rows."""
    live = Live(model, rows[:TRAIN], labels[:TRAIN], "periodic")
    for start in range(TRAIN, len(rows), 100):
        step = live.push(rows[start : start + 100])
        live.label(step.wanted, labels[step.wanted])
    return live.refits, np.mean(step.predictions == labels[-100:])


@pytest.mark.parametrize("spec", ["never", "md3", "bdcp", "frugal"])
def test_a_prediction_is_the_models_own_whatever_watches_it(spec):
    labels = (ROWS[:, 0] + np.random.default_rng(1).normal(size=1200) > 0).astype(int)
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.9)
    options = {"budget": 0} if spec == "frugal" else {}
    result = evaluate((ROWS, labels), spec, model=model, train=TRAIN, **options)
    own = model.fit(ROWS[:TRAIN], labels[:TRAIN]).predict(ROWS[TRAIN:])
    assert (result.refits, result.accuracy) == (0, np.mean(own == labels[TRAIN:]))


@pytest.mark.parametrize(
    "model",
    [
        GridSearchCV(encoding(), {"logisticregression__class_weight": [{"rare": 2}]}, cv=2),
        CalibratedClassifierCV(encoding(), cv=3),
        VotingClassifier([("one", encoding()), ("two", encoding())], voting="soft"),
        LGBMClassifier(
            n_estimators=20, objective="multiclass", class_weight={"rare": 2}, n_jobs=1, verbose=-1
        ),
    ],
    ids=["search", "calibrator", "vote", "lightgbm"],
)
def test_a_model_of_frames_is_refitted_on_windows_that_lack_a_class(model):
    refits, accuracy = served(model.fit(FRAME[:TRAIN], WORDS[:TRAIN]), FRAME, WORDS)
    assert refits == 3 and accuracy > 0.9


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(class_weight={"rare": 2}),
        XGBClassifier(n_estimators=5, n_jobs=1),
        make_pipeline(StandardScaler(), XGBClassifier(n_estimators=5, n_jobs=1)),
    ],
    ids=["weights", "xgboost", "xgboost-inside"],
)
def test_an_evaluation_refits_on_words(model):
    result = evaluate((ROWS, WORDS), "periodic", model=model, train=TRAIN)
    # The first model is wrong on a third of the rows.
    assert result.refits == 3 and result.accuracy > 0.6


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_a_booster_that_stopped_early_is_refitted(library):
    rows, labels = FRAME[:TRAIN], CLASSES[:TRAIN]
    settings = {"n_estimators": 20, "early_stopping_rounds": 2, "n_jobs": 1}
    if library == "xgboost":
        model = XGBClassifier(enable_categorical=True, **settings)
    else:
        model = LGBMClassifier(verbose=-1, **settings)
    refits, accuracy = served(model.fit(rows, labels, eval_set=[(rows, labels)]), FRAME, CLASSES)
    assert refits == 3 and accuracy > 0.9


@pytest.mark.parametrize("spec", ["periodic", "sampled", "frugal"])
def test_a_frozen_model_is_never_counted_as_refitted(spec, caplog):
    """It knows a class that the training rows lack."""
    fitted = GaussianNB().fit(ROWS, np.where(ROWS[:, 1] > 1.5, "late", WORDS))
    labels = np.where((ROWS[:, 1] > 1.5) & (np.arange(1200) > TRAIN), "late", WORDS)
    options = {"budget": 1} if spec == "frugal" else {}
    result = evaluate((ROWS, labels), spec, model=FrozenEstimator(fitted), train=TRAIN, **options)
    assert result.accuracy == np.mean(fitted.predict(ROWS[TRAIN:]) == labels[TRAIN:])
    assert result.refits == 0 and caplog.text.count("the model is frozen") == 1


def test_after_a_failed_refit_the_latest_model_goes_on(caplog):
    class NeedsTheRareClass(GaussianNB):
        def fit(self, rows, labels):
            if "rare" not in labels:
                raise ValueError("no rare row")
            return super().fit(rows, labels)

    model = NeedsTheRareClass().fit(ROWS[:TRAIN], WORDS[:TRAIN])
    refits, accuracy = served(model, ROWS, WORDS)
    assert refits == 1 and accuracy > 0.9
    assert "no rare row" in caplog.text


@pytest.mark.parametrize(
    "model", ["multitarget.BasicMultiTargetRegressor", "multilabel.trees.ISOUPTree"]
)
def test_moas_multi_target_learners_are_refused(model):
    with pytest.raises(InputError, match="expected a model of one target"):
        evaluate((ROWS, WORDS), "never", model=f"moa:{model}")


@pytest.mark.parametrize(
    "model",
    [
        "meta.AdaptiveRandomForest -s 2 -j 2",
        "meta.TemporallyAugmentedClassifier -l (meta.AdaptiveRandomForest -s 2 -j 2)",
        "meta.minibatch.OzaBagMB -s 2 -c 2",
    ],
)
def test_moas_models_leave_no_threads(model):
    assert evaluate((ROWS, WORDS), "periodic", model=f"moa:{model}", train=TRAIN).refits == 3
    for thread in java("java.lang.Thread").getAllStackTraces().keySet():
        if str(thread.getName()).startswith("pool-"):
            thread.join(5000)
            assert not thread.isAlive()


@pytest.mark.parametrize(
    ("model", "handling"),
    [
        ("forest", None),
        (GaussianNB(), "incremental"),
        (LGBMClassifier(n_estimators=10, verbose=-1), None),
        (make_pipeline(StandardScaler(), LogisticRegression()), None),
    ],
)
def test_a_model_does_not_depend_on_the_order_of_categories(model, handling):
    random = np.random.default_rng(0)
    codes = random.integers(30, size=900)
    frame = pd.DataFrame({"x": random.normal(size=900), "shop": [f"s{code}" for code in codes]})
    frame["class"] = np.where(random.random(900) < 0.2 + 0.02 * codes, "yes", "no")
    orders = (random.permutation(frame.shop.unique()) for _ in range(3))
    tables = (frame.assign(shop=pd.Categorical(frame.shop, order)) for order in orders)
    results = (evaluate(x, "never", model=model, train=TRAIN, handling=handling) for x in tables)
    assert len({(result.accuracy, result.log_loss) for result in results}) == 1


def test_a_linear_model_gets_indicators_unless_it_encodes_categories_itself():
    shops = np.random.default_rng(0).choice(list("abcdef"), 900, p=np.arange(1, 7) / 21)
    frame = pd.DataFrame({"shop": shops, "class": np.isin(shops, list("ace"))})
    for model in (LogisticRegression(), make_pipeline(OneHotEncoder(), LogisticRegression())):
        assert evaluate(frame, "never", model=model, train=TRAIN).accuracy == 1
