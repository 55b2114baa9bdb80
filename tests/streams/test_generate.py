"""Generated streams hold the drift that they record, and no other."""

import shlex

import numpy as np
import pytest
from moadrift import InputError, read_stream
from moadrift.streams.generate.moa_concepts import GENERATORS
from moadrift.streams.generate.recipe import KINDS, Recipe
from moadrift.streams.generate.signals import Signal
from scipy.stats import ks_2samp
from sklearn.tree import DecisionTreeClassifier
from support import ROOT, cli


@pytest.fixture
def generate(tmp_path):
    def generated(*arguments, **settings):
        Recipe(*arguments, **settings).save(tmp_path / "a.arff.gz")
        frame = read_stream(tmp_path / "a.arff.gz")
        numbers = frame.apply(lambda x: x.cat.codes if x.dtype == "category" else x)
        return numbers.to_numpy(float), frame.attrs

    return generated


def differing(first, second):
    return np.flatnonzero(ks_2samp(first[:, :-1], second[:, :-1]).pvalue < 1e-5).tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_the_drift_is_where_and_what_the_file_says(generate, kind):
    rows, truth = generate(kind, 9000, [3000, 6000], recurring=True)
    first, second, third = np.split(rows, truth["change_points"])
    assert differing(first, third) == differing(second[:1500], second[1500:]) == []
    if kind == "correlation":
        assert differing(first, second) == []
        correlations = [np.corrcoef(part[:, 0], part[:, 1])[0, 1] for part in (first, second)]
        assert correlations == pytest.approx([0, np.tanh(1)], abs=0.06)
    elif kind in GENERATORS:
        assert bool(differing(first, second)) == truth["visible_to_features"]
        model = DecisionTreeClassifier(min_samples_leaf=10, random_state=0)
        model.fit(first[:, :-1], first[:, -1])
        same, changed = (model.score(part[:, :-1], part[:, -1]) for part in (third, second))
        assert same > changed + 0.02
        assert not np.array_equal(first[:50], third[:50])
    else:
        assert [f"f{i}" for i in differing(first, second)] == truth["moved_features"]


@pytest.mark.parametrize(
    ("signal", "lag", "expected"),
    [("autoregressive", 10, 0.95**10), ("cycle", 144, -0.8), ("bursts", 10, 0.8 * 0.95**10)],
)
def test_a_signal_is_standardised_and_autocorrelated_across_blocks(signal, lag, expected):
    drawn = Signal(signal, 20, np.random.default_rng(0))
    rows = np.concatenate([drawn.take(7) for _ in range(3000)])
    moments = rows.mean(), rows.std(), (rows[lag:] * rows[:-lag]).mean()
    assert moments == pytest.approx((0, 1, expected), abs=0.04)


def test_a_shift_happens_within_a_signal(generate):
    rows, _ = generate("mean", 6000, [3000], size=3.0, signal="bursts")
    assert rows[3000:, 0].mean() - rows[:3000, 0].mean() == pytest.approx(3, abs=0.5)
    assert np.corrcoef(rows[1:, 9], rows[:-1, 9])[0, 1] > 0.6
    with pytest.raises(InputError, match="signal cannot apply to sea"):
        Recipe("sea", 100, [], signal="cycle")


@pytest.mark.parametrize("kind", ["mean", "sine"])
def test_a_gradual_change_stays_inside_its_recorded_span(generate, kind):
    rows, truth = generate(kind, 3000, [1000], width=500, size=100)
    assert (truth["change_points"], truth["width"]) == ([1000], 500)
    # Sine's second concept reverses the labels of its first.
    mark = (
        rows[:, 0] > 50 if kind == "mean" else (rows[:, 1] < np.sin(rows[:, 0])) ^ (rows[:, -1] > 0)
    )
    is_new = mark != mark[0]
    assert not is_new[:1000].any()
    assert is_new[1500:].all()
    assert 0 < is_new[1000:1250].mean() < 0.4 < 0.6 < is_new[1250:1500].mean() < 1


@pytest.mark.parametrize("changes", [[0], [100], [60, 40], [40, 45], [95]])
def test_change_points_that_do_not_fit(changes):
    with pytest.raises(InputError, match="rising change points"):
        Recipe("mean", 100, changes, width=10)


@pytest.mark.parametrize("path", sorted((ROOT / "arff").glob("*.arff")), ids=lambda path: path.name)
def test_the_shipped_streams_come_from_the_command_in_their_first_line(path):
    text = path.read_text()
    assert cli(*shlex.split(text.partition("\n")[0])[2:]).stdout == text
