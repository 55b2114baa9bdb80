"""What the window tests share, a row at a time, on independent rows of numbers.

Only scaled values are rounded as the product's are, so that they fall in the same bins. Quantiles
are SciPy's. At the default interval the resamples are not the product's. At a short one they must
be, since there the draws decide which rows alarm.
"""

from collections import deque

import numpy as np
from moadrift.stats.space.exact import on_grid
from scipy import optimize, stats
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from .common import SplitMix

SMALL = "reference_size=200,window=50,false_alarm_interval=3000,dependence=ignore"


def scaler(reference):
    """For numeric features with no missing value."""
    ordered = np.sort(reference, axis=0)
    low, high = ordered[len(reference) // 100], ordered[-1 - len(reference) // 100]
    span = np.where(high > low, high - low, np.nan)
    return lambda rows: np.where(
        high > low, on_grid(np.clip((rows - (low + high) / 2) / span, -1, 1)), (rows != low) - 0.5
    )


def bins(scaled, count):
    return np.clip(np.floor((scaled + 0.5) * count), 0, count - 1).astype(int)


def counts(codes, cells):
    return np.array([np.bincount(column, minlength=cells) for column in codes.T])


def principal_axes(rows, components):
    """The mean, and as many axes as scikit-learn takes `components` to mean."""
    return rows.mean(axis=0), PCA(components, svd_solver="full").fit(rows).components_


def coordinates(rows, components):
    """Gives the projections, then the distance from their subspace."""
    mean, axes = principal_axes(rows, components)

    def of(row):
        along = axes @ (row - mean)
        return np.append(along, np.linalg.norm(row - mean - along @ axes).round(9))

    return of


def centres(rows, clusters):
    seeds = [rows[SplitMix().below(len(rows))]]
    while len(seeds) < clusters:
        seeds.append(rows[((rows[:, None] - seeds) ** 2).sum(axis=2).min(axis=1).argmax()])
    return KMeans(clusters, init=np.array(seeds), n_init=1, tol=0).fit(rows).cluster_centers_


def nearest(row, centres):
    return ((row - centres) ** 2).sum(axis=1).argmin()


def subset(rng, pool, count):
    items = list(range(pool))
    rng.shuffle(items, count)
    return items[:count]


def level(span, tests=1, *, reference_size, window, stride, false_alarm_interval, **_):
    """Solves for the level at which clumps of crossings come as rarely as asked."""
    share = stride / (false_alarm_interval - max(reference_size, window) + stride) / tests

    def excess(alpha):
        clump = 1 + max(0, span - stride) / stride / max(2, stats.norm.isf(alpha)) ** 2
        return alpha / (1 - tests * alpha) - share * clump

    return optimize.brentq(excess, 1e-12, 0.4, xtol=1e-15)


def gamma_quantile(draws, alpha):
    return stats.pearson3.isf(alpha, max(0, stats.skew(draws)), np.mean(draws), np.std(draws))


def permutation_threshold(statistic, values, alpha):
    """`statistic` takes an array whose lines are permutations of the values."""
    orders = np.random.default_rng(0).permuted(np.tile(values, (400, 1)), axis=1)
    return gamma_quantile(statistic(orders), alpha)


def halves(reference):
    odd = np.arange(len(reference)) * 10 // len(reference) % 2 == 1
    return reference[~odd], reference[odd]


def window_alarms(prepare, block, reference_size, window, stride, **params):
    """`prepare` takes a reference, and gives the function that codes a row and the one that tests
    the window's codes. That returns the statistic if it alarms."""
    rng = SplitMix(1 if params["false_alarm_interval"] == 10_000_000 else 0)
    latest, reference, test = deque(maxlen=window), [], None
    params |= {"reference_size": reference_size, "window": window, "stride": stride}
    for number, row in enumerate(block.rows):
        latest.append(row)
        if len(reference) < reference_size:
            reference.append(row)
            continue
        if test is None:
            code, test = prepare(np.array(reference), rng, **params)
            codes, seen = deque(maxlen=window), 0
        codes.append(code(row))
        seen += 1
        due = seen >= window and (seen - window) % stride == 0
        if due and (statistic := test(np.array(codes))) is not None:
            yield number, statistic
            reference, test = list(latest)[-reference_size:], None


def additive_alarms(fit, distance, published, rule, block, **params):
    """`fit` gives the function that codes a scaled row, and `distance` compares two sets of codes,
    counting each of the second `weight` times. `published` gives the test of that rule."""

    def prepare(reference, rng, **params):
        fitting, held = (reference, reference) if params[rule] else halves(reference)
        scaled = scaler(fitting)
        code = fit(scaled(fitting), **params)
        past = np.array([code(row) for row in scaled(held)])
        if params[rule]:
            return lambda row: code(scaled(row)), published(past, rng, **params)
        test = Calibrated(distance, past, rng, params)
        return lambda row: test.remember(code(scaled(row))), test

    return window_alarms(prepare, block, **params)


class Calibrated:
    def __init__(self, distance, past, rng, params):
        self.measure, self.params = distance, params
        self.rng, self.window, self.later = rng, params["window"], []
        self.alpha = level(self.window, **params)
        self.scores = past.dtype == float and past.ndim == 1
        self.guard = self.alpha * (4 if self.scores else 1)
        self.compare_with(past)

    def distance(self, one, other, weight=1):
        return self.measure(one, other, weight, whole_past=self.past, **self.params)

    def remember(self, code):
        self.later.append(code)
        return code

    def quantile(self, draws, alpha):
        power = 2 if self.scores else 1
        return gamma_quantile(np.array(draws) ** power, alpha) ** (1 / power)

    def compare_with(self, past):
        self.past = past
        size = round(1 / (1 / len(past) + 1 / self.window))
        samples = (past[[self.rng.below(len(past)) for _ in range(size)]] for _ in range(300))
        draws = [self.distance(past, sample, self.window / size) for sample in samples]
        self.threshold = self.quantile(draws, self.alpha)

    def __call__(self, codes):
        statistic = self.distance(self.past, codes)
        if statistic > self.threshold:
            pool = np.concatenate([self.past, codes])
            splits = (subset(self.rng, len(pool), len(codes)) for _ in range(300))
            draws = [self.distance(np.delete(pool, each, axis=0), pool[each]) for each in splits]
            self.threshold = max(self.threshold, self.quantile(draws, self.guard))
            if statistic > self.threshold:
                return statistic
        left, self.later = self.later[: -self.window], self.later[-self.window :]
        if len(self.past) < 10 * self.window and len(left) >= len(self.past):
            self.compare_with(np.concatenate([self.past, left]))
        else:
            self.later = left + self.later
        return None


def mean_difference(past, codes, weight, **_):
    return abs(codes.mean() - past.mean())


def above(statistic, threshold):
    return statistic if statistic > threshold else None
