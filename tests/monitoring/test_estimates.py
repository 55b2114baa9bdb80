"""Estimates of performance, against scikit-learn and against simulations whose truth is known."""

from functools import partial

import numpy as np
import pytest
from moadrift.performance import tracking
from moadrift.performance.estimates import estimates
from moadrift.performance.metrics import METRICS
from moadrift.performance.outcomes import Classification, Regression
from moadrift.performance.selection import label_rates
from moadrift.performance.tally import Outputs
from scipy.special import softmax
from sklearn import metrics as sk

SIZE = 1000


def classified(seed, periods, classes=2, confused=0.0, sharpness=2.0):
    """A model whose scores are overconfident. A share `confused` of the labels are random."""
    random = np.random.default_rng(seed)
    logits = random.normal(size=(periods * SIZE, classes)) * sharpness + np.linspace(1, 0, classes)
    labels = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    lost = random.random(len(labels)) < np.broadcast_to(confused, periods).repeat(SIZE)
    labels = np.where(lost, random.integers(classes, size=len(labels)), labels)
    return Outputs(logits.argmax(axis=1) * 1.0, labels * 1.0, softmax(2 * logits, axis=1))


def regressed(seed, periods, shift=0.0, noise=1.0):
    random = np.random.default_rng(seed)
    x = random.normal([0, shift], 1, (periods * SIZE, 2))
    errors = random.normal(size=len(x)) * (0.5 + (x[:, 1] > 0)) * noise
    return Outputs(x[:, 0], x[:, 0] + errors, None, x)


def estimated(name, reference, production, chance=1.0):
    classes = 0 if reference.scores is None else reference.scores.shape[1]
    outcomes = Classification(reference, classes, 256) if classes else Regression(reference)
    rows = len(production.labels)
    known = np.random.default_rng(7).random(rows) < chance
    shown = production._replace(labels=np.where(known, production.labels, np.nan))
    [before] = outcomes.tally(reference, np.zeros(len(reference.labels), int), 1)
    tallies = outcomes.tally(shown, np.arange(rows) // SIZE, rows // SIZE)
    return estimates(METRICS[name], tallies, before, 1 if classes == 2 else None)


def true(name, outputs):
    def of(part):
        binary = part.scores is not None and part.scores.shape[1] == 2
        if name == "roc_auc":
            scores = part.scores[:, 1] if binary else part.scores
            return sk.roc_auc_score(part.labels, scores, multi_class="ovr")
        average = "binary" if binary else "macro"
        return {
            "accuracy": sk.accuracy_score,
            "balanced_accuracy": sk.balanced_accuracy_score,
            "precision": partial(sk.precision_score, average=average),
            "recall": partial(sk.recall_score, average=average),
            "f1": partial(sk.f1_score, average=average),
            "mae": sk.mean_absolute_error,
            "rmse": sk.root_mean_squared_error,
        }[name](part.labels, part.predictions)

    rows = np.arange(len(outputs.labels)).reshape(-1, SIZE)
    return np.array([of(outputs.of(each)) for each in rows])


def inside(found, truth):
    return ((found.low <= truth) & (truth <= found.high)).mean()


SHARES = [(x, classes) for x in METRICS for classes in (2, 4) if not METRICS[x].is_error]


@pytest.mark.parametrize(("name", "classes"), SHARES)
def test_with_every_label_it_is_the_metric_itself(name, classes):
    production = classified(1, 3, classes, confused=[0, 0.5, 1])
    found = estimated(name, classified(0, 2, classes), production)
    tolerance = 1e-3 if name == "roc_auc" else 1e-9
    for values in found[:3]:
        assert values == pytest.approx(true(name, production), abs=tolerance)


@pytest.mark.parametrize(("name", "classes"), SHARES)
def test_with_no_labels_it_follows_harder_inputs(name, classes):
    reference, production = classified(0, 10, classes), classified(1, 12, classes, sharpness=1)
    found, truth = estimated(name, reference, production, 0), true(name, production)
    assert true(name, reference).mean() - truth.mean() > 0.06
    assert found.estimate.mean() == pytest.approx(truth.mean(), abs=0.02)
    assert inside(found, truth) >= 0.75


@pytest.mark.parametrize(("name", "classes"), SHARES)
def test_few_labels_find_a_loss_that_scores_hide(name, classes):
    production = classified(1, 30, classes, confused=np.repeat([0, 0.7, 0.2], 10))
    found = estimated(name, classified(0, 4, classes), production, 0.05)
    truth = true(name, production)
    assert np.abs(found.estimate - truth).mean() < np.abs(found.label_free - truth).mean() / 2
    assert inside(found, truth) >= 0.8


def test_one_bad_period_in_a_quiet_year_is_not_smoothed_away():
    production = classified(1, 52, 4, confused=np.arange(52) == 30)
    found = estimated("accuracy", classified(0, 4, 4), production, 0.04)
    truth = true("accuracy", production)
    assert found.estimate[30] == pytest.approx(truth[30], abs=0.17)  # 2.5 errors of its 40 labels
    assert found.high[30] < np.delete(truth, 30).min()
    assert np.abs(np.delete(found.estimate - truth, 30)).mean() < 0.025


@pytest.mark.parametrize("confused", [0, 0.5])
@pytest.mark.parametrize("chosen", ["doubtful", "predicted"])
def test_labels_chosen_by_the_outputs_do_not_bias_it(chosen, confused):
    production = classified(1, 40, confused=confused)
    favoured = production.scores.max(axis=1) < 0.8
    favoured = favoured if chosen == "doubtful" else production.predictions == 1
    found = estimated("accuracy", classified(0, 8), production, np.where(favoured, 0.4, 0.03))
    truth = true("accuracy", production)
    assert found.estimate.mean() == pytest.approx(truth.mean(), abs=0.025)
    assert inside(found, truth) >= 0.9


@pytest.mark.parametrize("confused", [0, 0.5])
def test_labels_of_doubtful_rows_alone_vouch_for_no_others(confused):
    production = classified(1, 10, confused=confused)
    doubtful = production.scores.max(axis=1) < 0.6
    assert (production.labels == production.predictions)[doubtful].mean() < 0.6
    found = estimated("accuracy", classified(0, 8), production, doubtful)
    assert found.estimate == pytest.approx(found.label_free, abs=0.02)
    assert found.covered.max() < 0.2
    assert inside(found, true("accuracy", production)) == 1


def test_the_interval_widens_where_labels_have_yet_to_come():
    production = classified(1, 12, confused=0.6)
    found = estimated("accuracy", classified(0, 4), production, 0.1 * (np.arange(12_000) < 8000))
    assert (np.diff((found.high - found.low)[7:]) > 0).all()
    assert inside(found, true("accuracy", production)) >= 0.9
    assert (found.estimate[8:] < found.label_free[8:] - 0.1).all()


@pytest.mark.parametrize("name", ["mae", "rmse"])
def test_a_regressor_s_errors(name):
    reference, harder, noisier = (
        regressed(0, 5),
        regressed(1, 6, shift=2),
        regressed(1, 20, noise=2),
    )
    assert estimated(name, reference, harder).estimate == pytest.approx(true(name, harder))
    assert estimated(name, reference, harder, 0).estimate == pytest.approx(true(name, harder), 0.1)
    found = estimated(name, reference, noisier, 0.03)
    assert found.estimate == pytest.approx(true(name, noisier), 0.25)
    assert inside(found, true(name, noisier)) >= 0.9


def test_random_labels_get_equal_weights():
    random = np.random.default_rng(0)
    rows = random.poisson(60, (30, 1, 2, 16))
    rates = label_rates(rows, random.binomial(rows, 0.02))
    assert np.ptp(rates, axis=(1, 2, 3)).max() < 1e-12


def test_the_chain_equals_a_sum_over_all_paths():
    random = np.random.default_rng(0)
    first, likelihoods = np.split(random.random((3, len(tracking.ERRORS))) ** 8, [1])
    wanted = np.zeros_like(likelihoods)
    for step in map(tracking._moves, tracking.SIZES):
        for size in tracking.SIZES:
            passing = tracking._moves(size)
            both = size * (first[0] @ step)[:, None] * step  # of the two levels
            seen = passing @ likelihoods.T
            wanted += [both @ seen[:, 1] @ passing, seen[:, 0] @ both @ passing]
    wanted /= wanted.sum(axis=1, keepdims=True)
    assert tracking.priors(first[0], likelihoods) == pytest.approx(wanted)
