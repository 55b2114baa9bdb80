"""The detectors that compare a window of whole rows with a reference."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jpype import JArray
from moadrift import InputError, make_detector
from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.jvm import java, translated_errors
from moadrift.conformance.harness import assert_same_alarms
from moadrift.detectors import REGISTRY
from moadrift.detectors.competence import CompetenceDistance
from moadrift.families.window import WindowDetector
from moadrift.stats import calibration
from moadrift.stats.histograms import anderson_darling
from moadrift.stats.space.neighbour_graph import RadiusGraph
from moadrift.stats.space.scaler import Scaler
from scipy import stats as scipy_stats

NAMES = [
    name
    for name, each in REGISTRY.items()
    if issubclass(each, WindowDetector) and each.needs == "features"
]
REGIONAL = ["ldd", "competence", "density", "driftlens"]
ODD_VALUES = [np.nan, np.inf, -np.inf, 1e300, -1e300, 1e-320, -0.0]


def normal(rows, features, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, features))


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=12)
@given(
    sizes=st.tuples(st.integers(20, 90), st.integers(10, 90), st.integers(3, 130)),
    preset=st.sampled_from(["default", "paper"]),
    features=st.sampled_from([1, 2, 30]),
    seed=st.integers(0, 1000),
)
def test_twins_agree_at_any_sizes_and_blocks(name, sizes, preset, features, seed):
    reference, window, stride = sizes
    if name == "ibdd":
        window = reference
    window += 120 * (name == "abcd")
    random, rows = np.random.default_rng(seed), normal(600, features, seed).round(seed % 3)
    rows[300:] += 2
    odd = random.random(rows.shape) < 0.02
    rows[odd] = random.choice(ODD_VALUES, odd.sum())
    spec = f"{name}:preset={preset},reference_size={reference},window={window},stride={stride}"
    spec += ",false_alarm_interval=1000" * (preset == "default")
    if name == "qtewma":  # whose window is only that of the allowance for dependence
        spec = spec.replace(f"window={window}", "bins=8")
    in_parts = make_detector(spec)
    alarms = [x for part in np.array_split(rows, 1 + seed % 50) for x in in_parts.detect(part)]
    assert_same_alarms(alarms, make_detector(spec, "java").detect(rows))


@pytest.mark.parametrize("name", NAMES)
def test_rare_values_that_the_reference_lacks_are_no_change(name):
    rows = normal(30_000, 6)
    rows[:, :3] = rows[:, :3] > 3.1
    rows[:, 3:] = np.exp(4 * rows[:, 3:])
    assert make_detector(name, "java").update_many(rows) == []


@pytest.mark.parametrize(
    "name", ["d3", "hdddm", "kdq", "pcacd", "nndvi", "bndm", "mmd", "competence"]
)
def test_categories_are_not_taken_for_numbers(name, lang):
    """The mean of their indices stays the same."""
    random, words = np.random.default_rng(0), ["a", "b", "c"]
    drawn = np.r_[random.choice(words, 2000), random.choice(words, 1000, p=[0.1, 0.8, 0.1])]
    frame = pd.DataFrame({"word": pd.Categorical(drawn, words), "noise": normal(3000, 1)[:, 0]})
    assert 2000 <= make_detector(name, lang).update_many(frame)[0] < 2500


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("fitted", [0, 330, 2400])
def test_twins_agree_on_cycles_categories_and_gaps(name, fitted):
    random, rows = np.random.default_rng(fitted), normal(fitted + 2500, 4)
    rows[:, 0] += 2 * np.sin(np.arange(len(rows)) / 40)
    rows[:, 1:3] = random.zipf([1.3, 4], (len(rows), 2))
    rows[random.random(rows.shape) < [0, 0, 0.1, 0.1]] = np.nan
    rows[-1200:, [0, 3]] += 9
    found = []
    for lang in ("python", "java"):
        sizes = "reference_size=200,window=120,stride=40,false_alarm_interval=10000"
        detector = make_detector(f"{name}:{sizes}", lang)
        detector.declare_nominal([False, True, True, False])
        if fitted:
            detector.fit(rows[:fitted])
        found.append(detector.detect(rows[fitted:]))
    assert found[0]
    assert_same_alarms(*found)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("levels", [2, 40, 10_000])
def test_the_codes_of_categories_have_no_say(name, levels):
    """Half of the rows go over to a new category."""
    random = np.random.default_rng(levels)
    codes = random.integers(levels, size=3500)
    codes[2500:] = np.where(random.random(1000) < 0.5, codes[2500:], levels)
    found = []
    for names in (np.arange(levels + 1), random.permutation(levels + 1)):
        detector = make_detector(name, "java")
        detector.declare_nominal([True])
        found.append(detector.detect(names[codes][:, None] * 1.0))
    assert_same_alarms(*found)
    assert all(alarm.row >= 2500 for alarm in found[0])
    # These score each row by itself, and there nearly every row's category is new.
    if not (levels == 10_000 and name in ("abcd", "density", "ibdd", "ocdd", "qtewma", "spll")):
        assert found[0][0].row < 3000


@pytest.mark.parametrize("name", ["d3", "hdddm", "bndm", "kdq", "pcacd", "mmd", "nndvi"])
def test_gaps_are_not_taken_for_large_values(name):
    """They take the place of the outliers, which lie at the clip."""
    random, rows = np.random.default_rng(0), normal(3000, 1)
    odd = random.random(3000)
    rows[odd < np.where(np.arange(3000) < 2000, 0.1, 0.5)] = np.nan
    rows[:2000][odd[:2000] > 0.6] = 1e200
    assert 2000 <= make_detector(name).update_many(rows)[0] < 2500


@pytest.mark.parametrize("name", NAMES)
def test_a_fitted_table_counts_as_a_whole(name):
    random, table = np.random.default_rng(0), normal(6000, 4)
    table[3000:] += 3
    mixed = random.permutation(table)
    assert make_detector(name, "java").fit(table).update_many(mixed[:3000]) == []
    assert make_detector(name, "java").fit(mixed).update_many(3 * table[-1000:])


@pytest.mark.parametrize("period", [7, 24, 50, 100])
def test_ibdd_does_not_fall_in_and_out_of_step_with_a_cycle(period):
    rows = np.sin(2 * np.pi * np.arange(20_000) / period)[:, None] + 0.1 * normal(20_000, 3)
    assert make_detector("ibdd").update_many(rows) == []


@pytest.mark.parametrize("seed", range(5))
def test_abcd_names_no_feature_that_stayed(seed, lang):
    rows = normal(2500, 10, seed)
    rows[1000:, 7] += 3
    assert make_detector("abcd", lang).detect(rows)[0].features == (7,)


@pytest.mark.parametrize(
    "name", ["kdq", "pcacd", "nndvi", "spll", "csddm", "abcd", "mmd", *REGIONAL]
)
def test_a_change_of_correlation_alone(name):
    rows = normal(3000, 6)
    sign = np.where(np.arange(3000) < 2000, 1, -1)[:, None]
    rows[:, 1::2] = sign * 0.95 * rows[:, ::2] + (1 - 0.95**2) ** 0.5 * rows[:, 1::2]
    assert 2000 <= make_detector(name).update_many(rows)[0] < 2500


@pytest.mark.parametrize("name", ["hdddm", "bndm", "kswin", "abcd"])
def test_the_feature_that_moved_is_named(name, lang):
    rows = normal(3000, 10)
    rows[2000:, 7] += 4
    assert make_detector(name, lang).detect(rows)[0].features[0] == 7


@pytest.mark.parametrize("name", [x for x in NAMES if x not in ("d3", "kswin")])
def test_slow_drift_adds_up(name):
    rows = normal(20_000, 4) + np.linspace(0, 3, 20_000)[:, None]
    assert make_detector(name, "java").update_many(rows)


@pytest.mark.parametrize(
    ("name", "options", "params"),
    [
        ("ibdd", "-p paper -w 200", "preset=paper,window=200"),
        ("kswin", "-r 100", "reference_size=100"),
        ("abcd", "-w 100", "window=100"),
        ("hdddm", "-p paper -i 1000", "preset=paper,false_alarm_interval=1000"),
        ("ocdd", "-t 0.3 -e allow", "threshold=0.3,dependence=allow"),
        ("kdq", "-P 0.1", "persistence=0.1"),
        ("ibdd", "-m 3", "run=3"),
    ],
)
def test_settings_that_cannot_work_are_refused_in_the_same_words(name, options, params):
    plugin = java(f"{DETECTOR_PACKAGE}.{name.upper()}")()
    plugin.getOptions().setViaCLIString(options)
    with pytest.raises(InputError) as in_python:
        make_detector(f"{name}:{params}")
    with pytest.raises(InputError) as in_java, translated_errors():
        plugin.prepareForUse()
    assert str(in_python.value) == str(in_java.value)


@pytest.mark.parametrize("name", ["ocdd", "nndvi", "mmd", "ldd", "competence", "density"])
def test_a_reference_whose_pairs_cannot_be_held_is_refused(name, lang):
    with pytest.raises(InputError, match="at most 100,000,000 values"):
        make_detector(f"{name}:reference_size=20000", lang).update([0.0])


def test_competence_weighs_the_related_sets_of_its_papers_example():
    """The sets are {1, 2}, {1, 2, 3, 4} and twice {2, 3, 4}.

    Cases 1 and 4 weigh them 1/4, 1/2 and 1/4, and cases 2 and 3 weigh them 1/6, 5/12 and 5/12.
    """
    cases = np.array([[0.0], [1], [1.5], [1.75]])
    graph = RadiusGraph(cases[:2], 2, fitting=np.array([[0], [1.25]]), share=0.1)
    distance = CompetenceDistance(Scaler(cases), graph)
    distance.link(cases[2:])
    assert distance.of_picks(np.array([[0, 3]])) == pytest.approx([1 / 12 + 1 / 12 + 1 / 6])


@pytest.mark.parametrize(("spec", "is_found"), [("density", True), ("density:alpha=0.001", False)])
def test_only_the_calibrated_density_test_sees_rows_gather(spec, is_found, lang):
    rows = normal(2000, 4)
    rows[1000:] /= 3
    assert any(row >= 1000 for row in make_detector(spec, lang).update_many(rows)) == is_found


def test_driftlens_as_published_keeps_its_baseline_and_threshold(lang):
    rows = normal(1600, 4)
    rows[1000:1300] += 2
    spec = "driftlens:alpha=0.001,window=100,stride=100"
    alarms = make_detector(spec, lang).detect(rows)
    assert [alarm.row for alarm in alarms] == [1099, 1199, 1299]
    assert len({alarm.threshold for alarm in alarms}) == 1


@given(st.integers(1, 40), st.sampled_from(["full", "tied", "graded", "low", "equal", "zero"]))
def test_the_nuclear_norm_in_java_is_numpys(size, kind):
    full = normal(size, size, size)
    matrix = {
        "full": full,
        "tied": (full / 3).round(),
        "graded": full * np.logspace(0, -18, size),
        "low": full[:, :2] @ full[:2],
        "equal": 1e-9 * np.eye(size),
        "zero": 0 * full,
    }[kind]
    found = java("moadrift.stats.space.NuclearNorm").of(JArray.of(matrix))
    assert found == pytest.approx(np.linalg.norm(matrix, "nuc"), rel=1e-13, abs=0)


def test_anderson_darling_is_scipys_on_large_samples():
    samples = np.clip(normal(2, 4000) * 3 + [[10], [10.3]], 0, 19).astype(int)
    one, other = (np.bincount(each, minlength=20)[None, None] * 1.0 for each in samples)
    with pytest.warns(UserWarning):
        expected = scipy_stats.anderson_ksamp(samples).statistic
    assert anderson_darling.largest(one, other, 20)[0, 0] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("shape", [2, 10, 200])
def test_three_moments_reach_far_into_a_tail(shape):
    draws = scipy_stats.gamma.rvs(shape, size=200_000, random_state=0)
    limit = calibration.gamma_quantile(draws, calibration.z_quantile(1e-5))
    assert 0.4e-5 < scipy_stats.gamma.sf(limit, shape) < 2e-5
