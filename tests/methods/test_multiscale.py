import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from moadrift import load_detector, make_detector, read_stream
from scipy.signal import lfilter
from support import DEMO, shared

CHANGE = 1500


def detector(lang, spec="multiscale"):
    return make_detector(spec, lang)


def table(rows=2500, seed=0):
    random = np.random.default_rng(seed)
    numbers = {name: random.normal(100, 10, rows) for name in ("amount", "age", "score")}
    return pd.DataFrame(numbers | {"city": random.choice(["Oslo", "Rome", "Lima"], rows)})


def smooth(rows, seed=0, coefficient=0.98):
    noise = np.random.default_rng(seed).normal(size=(rows + 1000, 4))
    return lfilter([(1 - coefficient**2) ** 0.5], [1, -coefficient], noise, axis=0)[1000:]


def draws(values):
    return np.random.default_rng(1).random(len(values))


def summary(alarms):
    return [(a.row, a.start, [(c.name, c.kind, c.category) for c in a.changes]) for a in alarms]


# The column, its fault, and the kind, category, before and after that describe it.
FAULTS = {
    "shift": ("amount", lambda t: t.amount + 20, "level", None, 100, 120),
    "units": ("amount", lambda t: t.amount * 10, "level", None, 100, 1000),
    "wider": ("age", lambda t: 100 + 4 * (t.age - 100), "spread", None, 10, 40),
    "stuck": ("age", lambda t: 0 * t.age + 100, "stuck", None, 0, 1),
    "gaps": ("score", lambda t: t.score.mask(draws(t) < 0.9), "missing", None, 0, 0.9),
    "shares": (
        "city",
        lambda t: t.city.mask(draws(t) < 0.55, "Rome"),
        "category",
        "Rome",
        0.33,
        0.7,
    ),
    "new": ("city", lambda t: t.city.mask(draws(t) < 0.4, "Kyiv"), "new_category", "Kyiv", 0, 0.4),
    "linked": ("amount", lambda t: 0.95 * t.age + 0.31 * t.amount - 26, "relation", None, 0, 0.95),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_alarm_describes_a_change_and_one_its_end(fault, lang):
    column, spoil, kind, category, before, after = FAULTS[fault]
    rows = table(3500)
    rows[column] = rows[column].mask((rows.index >= CHANGE) & (rows.index < 2500), spoil(rows))
    alarm, back = detector(lang).detect(rows)
    change = alarm.changes[0]
    assert CHANGE <= alarm.row < CHANGE + 100
    assert abs(alarm.start - CHANGE) <= 20
    assert (change.name, change.kind, change.category) == (column, kind, category)
    step = abs(after - before)
    assert (change.before, change.after) == pytest.approx((before, after), abs=0.35 * step)
    assert 2500 <= back.row < 2700
    assert {change.kind for change in back.changes} == {"returned"}
    assert back.names == alarm.names


def test_a_few_values_far_outside_the_range(lang):
    rows = table()
    rows.loc[CHANGE::20, "amount"] = 9999
    [alarm] = detector(lang).detect(rows)
    [change] = alarm.changes
    assert (change.name, change.kind, change.after) == ("amount", "out_of_range", 9999)
    assert 115 < change.before < 140


def test_an_alarm_in_one_column_does_not_reset_the_others(lang):
    rows = table(4000, seed=1)
    rows.loc[CHANGE:, "age"] += 2.5
    alone = detector(lang).detect(rows)
    rows.loc[alone[0].row - 30 :, "amount"] += 50
    assert [a.names for a in alone] == [("age",)]
    first, second = detector(lang).detect(rows)
    assert (first.names[0], second.names) == ("amount", ("age",))
    assert (second.row, second.start) == (alone[0].row, alone[0].start)


def test_a_second_change_is_told_from_the_level_after_the_first(lang):
    rows = table(3500)
    rows.loc[CHANGE:, "amount"] *= 10
    rows.loc[2500:, "amount"] += 300
    _, second = detector(lang).detect(rows)
    assert second.changes[0][1:4] == ("level", pytest.approx(1000, 0.03), pytest.approx(1300, 0.1))


def test_a_gradual_change_is_one_change(lang):
    rows = table(6000)
    rows["amount"] += np.clip((rows.index - CHANGE) / 200, 0, 15)
    assert [alarm.names for alarm in detector(lang).detect(rows)] == [("amount",)]


def test_min_effect_ignores_only_smaller_changes(lang):
    rows = table(6000)
    rows.loc[CHANGE:, "amount"] += 3
    rows.loc[5000:, "age"] += 15
    assert [a.names for a in detector(lang).detect(rows)] == [("amount",), ("age",)]
    assert [a.names for a in detector(lang, "multiscale:min_effect=0.5").detect(rows)] == [("age",)]


def test_given_a_clock_each_hour_is_expected_to_be_like_itself(lang):
    at = pd.date_range("2024-01-01", periods=5000, freq="h")
    cycle = 50 * np.sin(2 * np.pi * at.hour / 24) - 40 * (at.day_of_week > 4)
    load = np.random.default_rng(0).normal(100 + cycle, 8)
    rows = pd.DataFrame({"at": at, "load": load + 15 * (np.arange(5000) >= 4000)})
    [alarm] = detector(lang).fit(rows[:3000]).detect(rows[3000:])
    assert 1000 <= alarm.row < 1030
    assert alarm.changes[0].after - alarm.changes[0].before == pytest.approx(15, abs=8)
    without = detector(lang).fit(rows[["load"]][:3000]).update_many(rows[["load"]][3000:])
    assert min(without, default=2000) > 1100


@pytest.mark.parametrize("fitted", [False, True])
@pytest.mark.parametrize(
    "fault", [lambda x: x[0], lambda x: x * 1000, lambda x: x + 5], ids=["stuck", "units", "step"]
)
def test_a_smooth_signal_is_quiet_and_its_faults_are_found(fault, fitted, lang):
    rows, watcher = smooth(16_000), detector(lang)
    rows[15_000:, 2] = fault(rows[15_000:, 2])
    if fitted:
        watcher.fit(rows[:5000])
    else:
        watcher.detect(rows[:5000])
    [alarm] = watcher.detect(rows[5000:])
    assert alarm.features[0] == 2
    assert 0 <= alarm.row - (10_000 if fitted else 15_000) < 500


@pytest.mark.parametrize("seed", range(3))
def test_a_lasting_shift_beside_a_cycle_is_one_alarm(seed, lang):
    rows = np.random.default_rng(seed).normal(size=(30_000, 3))
    rows[:, 0] = np.arange(30_000) % 900
    rows[20_000:, 1] += 1
    [alarm] = detector(lang).fit(rows[:18_000]).detect(rows[18_000:])
    assert (alarm.changes[0].feature, alarm.changes[0].kind) == (1, "level")


def test_a_change_of_units_shows_in_a_slow_column_that_has_drifted(lang):
    rows = smooth(66_000, coefficient=0.999) + 50
    rows[60_500:61_500, 1] = rows[60_500, 1]
    rows[61_500:, 1] = rows[61_500:, 1].round(1)
    rows[64_000:, 1] *= 10
    alarms = detector(lang).fit(rows[:60_000]).detect(rows[60_000:])
    assert [a.changes[0].kind for a in alarms if 4000 <= a.row < 4200] == ["level"]


def test_a_brief_gap_in_a_smooth_column_alarms_once_and_a_lasting_one_again(lang):
    rows = smooth(46_000)
    for gap in (slice(41_000, 41_060), slice(43_000, 43_060), slice(45_000, None)):
        rows[gap, 1] = np.nan
    alarms = detector(lang).fit(rows[:40_000]).detect(rows[40_000:])
    kinds = [(alarm.row // 250 * 250, alarm.changes[0].kind) for alarm in alarms]
    assert kinds == [(1000, "missing"), (1000, "returned"), (5000, "missing")]


def test_fewer_repeats_of_the_same_values_are_no_change(lang):
    values = np.random.default_rng(0).normal(size=(14_000, 2))
    rows = np.r_[values[:10_000].repeat(2, axis=0), values[10_000:]]
    assert detector(lang).fit(rows[:19_000]).detect(rows[19_000:]) == []


def test_a_return_gives_both_values_in_the_same_units(lang):
    rows = table(5000)
    rows.loc[CHANGE:3999, "amount"] += 20
    rows.loc[3000:3999, "amount"] = np.nan
    back = detector(lang).detect(rows)[-1].changes[0]
    assert back[1:4] == ("returned", pytest.approx(120, abs=7), pytest.approx(100, abs=2))


def test_a_column_that_is_a_function_of_another_is_quiet_until_it_is_not(lang):
    x = np.random.default_rng(0).normal(size=60_000)
    rows = np.c_[x, 1 / (1 + np.exp(-3 * x)), np.exp(x)]
    rows[59_000:, 1] = rows[:1000, 1]
    [alarm] = detector(lang).fit(rows[:3000]).detect(rows[3000:])
    assert (alarm.row // 100, 1 in alarm.features) == (560, True)


def test_a_new_cluster_in_a_tenth_of_the_rows_of_384_correlated_columns(lang):
    random = np.random.default_rng(0)
    clusters = random.integers(8, size=2500)
    clusters[CHANGE:][random.random(1000) < 0.1] = 8
    hidden = random.normal(size=(9, 20))[clusters] + random.normal(0, 0.7, (2500, 20))
    rows = hidden @ random.normal(size=(20, 384)) + random.normal(0, 1.3, (2500, 384))
    assert detector(lang).update_many(rows)[0] >= CHANGE


def test_the_demo_has_a_change_and_a_return(lang):
    alarms = detector(lang).detect(read_stream(DEMO).iloc[:, :-1])
    assert [alarm.changes[0].kind for alarm in alarms] == ["level", "returned"]
    assert [alarm.start for alarm in alarms] == pytest.approx([1500, 2800], abs=5)


def test_abrupt_insects(lang):
    rows = read_stream(shared("data/abrupt-insects.arff.gz")).iloc[:, :-1]
    starts = [alarm.start for alarm in detector(lang).detect(rows)]
    assert starts == pytest.approx([1775, 3550], abs=50)


def eventful(seed):
    """A clock, words, gaps and a smooth signal, with changes that come and go."""
    rows = table(3000, seed).assign(load=smooth(3000, seed)[:, 0])
    rows.insert(0, "at", pd.date_range("2024-01-01", periods=3000, freq="h"))
    rows["age"] += 20 * (rows["at"].dt.hour < 12)
    rows.loc[1300:1900, "amount"] *= 10
    rows.loc[2200::2, "city"] = "Kyiv"
    rows.loc[2600:, "load"] = np.nan
    return rows


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(1, 2999), st.permutations(["python", "java"]))
def test_either_twin_resumes_the_other_s_file(tmp_path_factory, seed, cut, langs):
    rows, path = eventful(seed), tmp_path_factory.mktemp("saved") / "detector"
    first = detector(langs[0]).fit(rows[:400])
    expected, cut = first.copy().detect(rows[400:]), max(cut, 401)
    alarms = first.detect(rows[400:cut])
    first.save(path)
    resumed = load_detector(path, lang=langs[1])
    alarms += resumed.detect(rows[cut:])
    assert resumed.lang == langs[1]
    assert len(expected) >= 3
    assert summary(alarms) == summary(expected)
    values = [[x for a in each for c in a.changes for x in c[2:4]] for each in (alarms, expected)]
    assert values[0] == pytest.approx(values[1])
    assert b"pickle" not in path.read_bytes()


def test_the_state_stops_growing(lang, tmp_path):
    watcher, sizes = detector(lang), []
    for seed in range(2):
        watcher.detect(np.random.default_rng(seed).normal(size=(50_000, 10)))
        watcher.save(tmp_path / "detector")
        sizes.append((tmp_path / "detector").stat().st_size)
    assert max(sizes) < 400_000
