"""Detectors as their users call them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from moadrift import InputError, load_detector, make_detector
from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.crossing import doubles
from moadrift.bridge.java_detector import java_twin
from moadrift.bridge.jvm import java
from moadrift.bridge.options import from_cli
from moadrift.core.params import declared_params
from moadrift.detectors import IKS, REGISTRY
from scipy.stats import ks_2samp, rankdata
from support import python, step

ODD_VALUES = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, 2.0, 1e-300, -1e300]


@given(arrays(float, (30, 2), elements=st.sampled_from(ODD_VALUES), fill=st.nothing()))
def test_iks_is_exact_under_ties_and_ranks_missing_values_last(lang, rows):
    ranks = np.nan_to_num(rankdata(rows, axis=0, nan_policy="omit"), nan=99)
    detector = make_detector("iks:preset=paper,feature=-1,window=15,alpha=1.5e-6", lang)
    assert detector.update_many(rows[:29]) == []
    detector.update(rows[29])
    assert detector.statistic == pytest.approx(ks_2samp(ranks[:15], ranks[15:]).statistic.max())


def test_the_newest_row_is_in_the_test(lang):
    detector = make_detector("iks:window=5,alpha=0.05", lang)
    assert detector.update_many([0] * 5 + [1] * 5) == [9]
    assert detector.statistic == 1


def test_the_flag_is_true_on_the_alarm_row_only_under_every_name(lang):
    detector, flagged = make_detector("iks", lang), []
    for row, values in enumerate(step(rows=5000)):
        detector.add_element(values)
        assert detector.drift_detected == detector.detected_change()
        assert detector.warning_detected == detector.detected_warning()
        assert not (detector.warning_detected and detector.drift_detected)
        flagged += [row] * detector.drift_detected
    assert flagged == detector.clone().update_many(step(rows=5000))
    assert flagged
    assert all(1000 < row < 2000 for row in flagged)


@pytest.mark.parametrize("shift", [3, 0.5, 0])
def test_twins_and_moa_itself_agree_over_many_seeds(shift):
    for seed in range(20):
        rows = step(seed, shift or 1)
        rows = rows if shift else rows.round()
        plugin = from_cli("IKS -w 100 -a 0.01", f"{DETECTOR_PACKAGE}.ChangeDetector")
        plugin.prepareForUse()
        in_moa = [
            i for i, row in enumerate(rows) if (plugin.input(doubles(row)), plugin.getChange())[1]
        ]
        for lang in ("java", "python"):
            assert make_detector("iks:window=100,alpha=0.01", lang).update_many(rows) == in_moa


def test_rises_falls_and_changes_of_spread_are_found(lang):
    values = np.random.default_rng(0).normal(size=4000)
    values[1000:2000] += 5
    values[3000:] *= 5
    assert {row // 1000 for row in make_detector("iks", lang).update_many(values)} == {1, 2, 3}


def test_the_feature_that_moved_is_named(lang):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 10))).add_prefix("f")
    frame.loc[1000:, "f7"] += 2
    detector = make_detector("iks", lang)
    named = {detector.feature_names[i] for alarm in detector.detect(frame) for i in alarm.features}
    assert named == {"f7"}


def test_named_columns_are_matched_by_name(lang):
    frame = pd.DataFrame(step(shift=0)[:, :2] + [0, 100], columns=["a", "b"])
    detector = make_detector("iks", lang)
    assert detector.update_many(frame[:500]) == []
    assert detector.update_many(frame.loc[500:999, ["b", "a"]]) == []
    assert not any(detector.update({"b": b, "a": a}) for a, b in frame[1000:1500].to_numpy())
    assert not any(detector.update(row) for _, row in frame.loc[1500:, ["b", "a"]].iterrows())
    with pytest.raises(ValueError, match="expected the columns a, b, got a, z"):
        detector.update({"a": 0, "z": 0})


def test_every_form_of_rows_gives_the_same_alarms(lang):
    rows = step()
    expected = make_detector("iks", lang).update_many(rows)
    frozen = np.asfortranarray(rows)
    frozen.flags.writeable = False
    frame = pd.DataFrame(rows, columns=list("abc"))
    for form in (
        frozen,
        rows.tolist(),
        iter(rows),
        frame.astype("Float64"),
        frame.to_dict("records"),
    ):
        assert make_detector("iks", lang).update_many(form) == expected


def test_words_are_categories_and_a_new_one_is_a_change(lang):
    colours = np.random.default_rng(0).choice(["red", "green", None], 2000)
    colours[1000::2] = "blue"
    frame = pd.DataFrame({"size": step(shift=0)[:, 0], "colour": colours})
    alarms = make_detector("iks", lang).detect(frame)
    assert 1000 < alarms[0].row < 1500
    assert alarms[0].features == (1,)
    singly = make_detector("iks", lang)
    flagged = [i for i, row in enumerate(frame.to_dict("records")) if singly.update(row)]
    assert flagged == [alarm.row for alarm in alarms]


@pytest.mark.parametrize("cell", ["oops", "1.5", pd.Timestamp("2020-01-01")])
def test_a_word_among_numbers_is_refused(cell):
    detector = make_detector("iks")
    detector.update({"a": 1.0, "b": 2.0})
    with pytest.raises(InputError, match="feature 'b': expected numbers"):
        detector.update({"a": 1.0, "b": cell})
    assert detector.rows_seen == 1


def test_a_given_reference_replaces_the_first_rows(lang):
    rows = step()
    assert make_detector("iks", lang).fit(rows[:1000]).update_many(rows[1000:])[0] < 100


def test_a_model_detector_says_what_it_lacks(lang):
    with pytest.raises(InputError, match="studd needs each row's prediction"):
        make_detector("studd", lang).update([1.0, 2.0])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("ikss", "unknown detector 'ikss'; expected one of .*iks"),
        ("iks:window", "expected name=value"),
        ("iks:window=9,window=9", "given twice"),
        ("iks:window=5", "can never reach the level"),
        ("iks:feature=3", "below the stream's 3 features"),
        ("no.such.Detector", "cannot import"),
    ],
)
def test_wrong_specs(lang, spec, message):
    with pytest.raises(InputError, match=message):
        make_detector(spec, "python" if "." in spec else lang).update_many(step())


def test_a_window_too_large_to_hold_is_refused(lang):
    with pytest.raises(InputError, match="at most 100,000,000 values"):
        make_detector("iks:window=1000000", lang).update(np.zeros(101))


def test_given_values_override_the_preset_in_any_order():
    assert IKS(preset="paper").get_params().items() >= {"window": 100, "feature": 0}.items()
    for options in ("IKS -w 200 -p paper", "IKS -p paper -w 200"):
        plugin = from_cli(options, f"{DETECTOR_PACKAGE}.ChangeDetector")
        assert (plugin.window.intValue(), plugin.feature.intValue()) == (200, 0)
    assert make_detector(" IKS : Window = 200, preset=PAPER").spec == "iks:preset=paper,window=200"


@st.composite
def detectors(draw):
    detector = draw(st.sampled_from(list(REGISTRY.values())))
    choices = {
        name: st.sampled_from(param.choices)
        if param.choices
        else st.integers(int(param.low), int(param.high))
        if isinstance(param.default, int)
        else st.floats(param.low, param.high)
        for name, param in declared_params(detector).items()
    }
    try:
        return detector(**draw(st.fixed_dictionaries({}, optional=choices)))
    except InputError:
        return detector()


@given(detectors())
def test_specs_and_moa_option_strings_round_trip(detector):
    assert make_detector(detector.spec).get_params() == detector.get_params()
    rebuilt = from_cli(str(java_twin(detector)), f"{DETECTOR_PACKAGE}.ChangeDetector")
    for option in rebuilt.getOptions().getOptionArray():
        name = str(option.getName())
        param = declared_params(type(detector))[name]
        assert param.checked(name, str(option.getValueAsCLIString())) == getattr(detector, name)


@given(st.text("iks:=,.window10 -e", max_size=20))
def test_any_text_is_a_detector_or_a_clear_error(text):
    try:
        assert make_detector(text).name in REGISTRY
    except InputError as refusal:
        assert str(refusal)


def test_saved_detectors_go_on_in_another_process(tmp_path):
    rows, predictions = step(), step()[:, 0] > step()[:, 1] + step()[:, 2] / 3
    np.savez(tmp_path / "rest", rows=rows[950:], predictions=predictions[950:])
    expected = []
    for spec, model in [("iks", None), ("studd", "forest"), ("studd", "hoeffding-tree")]:
        for lang in ("java", "python"):
            detector = make_detector(spec, lang, model=model)
            detector.update_many(rows[:950], predictions[:950])
            detector.save(tmp_path / f"{len(expected)}.saved")
            expected.append((detector.detect(rows[950:], predictions[950:]), detector.statistic))
    script = """
        import sys, pathlib, numpy, moadrift
        rest = numpy.load(sys.argv[1] + "/rest.npz")
        loaded = map(moadrift.load_detector, sorted(pathlib.Path(sys.argv[1]).glob("*.saved")))
        print([(each.detect(**rest), each.statistic) for each in loaded])
    """
    assert python(script, tmp_path) == str(expected)
    assert expected[0][0]


def test_a_file_that_is_not_a_saved_detector(write, tmp_path):
    with pytest.raises(InputError, match="expected a file that starts"):
        load_detector(write("notes", "hello"))
    make_detector("iks").save(tmp_path / "whole")
    with pytest.raises(InputError, match="cut off"):
        load_detector(write("half", (tmp_path / "whole").read_bytes()[:-20]))


def test_every_detector_that_moa_finds_has_a_python_twin_and_the_reverse():
    wanted = java(f"{DETECTOR_PACKAGE}.RowChangeDetector").class_
    found = java("moa.core.AutoClassDiscovery").findClassesOfType("moa", wanted)
    in_java = {str(each.getSimpleName()) for each in found} - {"PythonDetector"}
    assert in_java == {detector.__name__ for detector in REGISTRY.values()}


def test_moas_estimation_predicts_the_next_value():
    plugin = from_cli("IKS -w 100", f"{DETECTOR_PACKAGE}.ChangeDetector")
    estimates = [plugin.getEstimation()]
    for level in (10, 50):
        for value in level + np.random.default_rng(0).normal(size=600):
            plugin.input(float(value))
        estimates.append(plugin.getEstimation())
    assert estimates == pytest.approx([0, 10, 50], abs=0.2)
