"""Categories, references and refusals of the methods that watch a model or bring their own."""

import numpy as np
import pytest
from moadrift import InputError, make_detector, run_moa_task
from moadrift.bridge.loop import Loop
from moadrift.core.config import LoopOptions
from moadrift.core.contract import Block, Setting
from moadrift.core.learners import as_learner
from moadrift.registry import find_detector

TREE = "sklearn:tree.DecisionTreeClassifier"


def coded_stream(levels, rows=3000):
    """A number and a category. The class follows the category, and from the middle the number."""
    random = np.random.default_rng(levels)
    number, codes = random.normal(size=rows), random.integers(0, levels, rows)
    late = np.arange(rows) >= rows // 2
    classes = np.where(late, number > 0, codes % 3 == 0).astype(float)
    return np.c_[number + 2 * late, codes], classes


def renamed(rows):
    names = np.random.default_rng(1).permutation(int(rows[:, 1].max()) + 1)
    return np.c_[rows[:, 0], names[rows[:, 1].astype(int)]]


def watched(spec, lang, rows, classes):
    detector = make_detector(spec, lang, model=TREE)
    detector.declare_nominal([False, True])
    found = [(alarm.row, alarm.statistic) for alarm in detector.detect(rows, classes)]
    return [*found, (-1, detector.statistic)]


@pytest.mark.parametrize("levels", [7, 600])
@pytest.mark.parametrize("spec", ["studd", "c2d2:batch=500"])
def test_renaming_categories_changes_nothing_in_either_twin(spec, levels):
    rows, classes = coded_stream(levels)
    expected = watched(spec, "python", rows, classes)
    assert len(expected) > 1 or (spec, levels) == ("studd", 600)
    for lang in ("python", "java"):
        np.testing.assert_allclose(watched(spec, lang, renamed(rows), classes), expected, 1e-9)


@pytest.mark.parametrize("spec", ["sand", "pinage"])
def test_renaming_categories_changes_no_prediction(spec):
    def predicted(rows, lang):
        setting = Setting((False, True), as_learner(TREE))
        loop = Loop(find_detector(spec), lang, setting, LoopOptions(train=500))
        return loop.push(Block(rows, classes)).predictions.tolist()

    rows, classes = coded_stream(7, 2000)
    expected = predicted(rows, "python")
    assert predicted(renamed(rows), "python") == predicted(renamed(rows), "java") == expected


def stable_stream(levels, rows):
    random = np.random.default_rng(0)
    number = random.normal(size=rows)
    _, first_rows, codes = np.unique(random.integers(0, levels, rows), True, True)
    in_order_of_appearance = np.argsort(np.argsort(first_rows))[codes]
    return np.c_[number, in_order_of_appearance], number + random.normal(size=rows) > 0


@pytest.mark.parametrize("levels", [300, 10_000])
def test_many_stable_categories_are_no_drift(levels):
    assert watched("studd", "python", *stable_stream(levels, 10_000))[:-1] == []
    # 400 tests at a level of 1 in 20 give 20 alarms, give or take 4.4.
    alarms = watched("c2d2:shuffles=19", "python", *stable_stream(levels, 401_000))[:-1]
    assert 7 <= len(alarms) <= 33


def test_c2d2_takes_its_reference_from_the_whole_table(lang):
    rows = np.random.default_rng(0).normal(size=(10_000, 2))
    labels = np.r_[rows[:5000, 0], rows[5000:, 1]] > 0
    mixed = np.random.default_rng(1).permutation(10_000)[:1000]

    def alarms(chosen):
        detector = make_detector("c2d2:form=labels", lang).fit(rows, labels=labels)
        return detector.update_many(rows[chosen], labels=labels[chosen])

    assert (alarms(mixed), alarms(slice(9000, None))) == ([], [999])


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("c2d2:score=signed", "C2D2 -c signed", "score cannot apply with form=predictions"),
        ("c2d2:preset=paper,shuffles=9", "C2D2 -p paper -s 9", "shuffles cannot apply"),
        ("pinage:drift=0.8", "Pinage -d 0.8", "drift must be at most warning, 0.75, got 0.8"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(spec, options, message):
    with pytest.raises(InputError, match=message):
        make_detector(spec)
    with pytest.raises(InputError, match=message):
        run_moa_task(f"EvaluateUnsupervisedDrift -i 600 -d ({options})")
