import math
from collections import Counter
from itertools import combinations

import numpy as np
from moadrift.stats.calibration import alpha_per_test, gamma_quantile, z_quantile

from oracles.common import SplitMix

SPECS = ["lcode", "lcode:preset=paper,trees=3,reference_size=150"]
ROWS = slice(2300, 3500)


def binning(reference, trimmed):
    inner, edges = math.isqrt(len(reference)) - 2, []
    for column in reference.T:
        values = sorted(column)[trimmed : len(column) - trimmed]
        values = sorted(set(values)) if len(set(values)) <= inner else values
        cuts = [values[math.ceil(k * len(values) / inner) - 1] for k in range(1, inner + 1)]
        edges.append((values[0], np.array(cuts)))
    return lambda rows: np.column_stack(
        [(x >= low) + (x[:, None] > cuts).sum(axis=1) for x, (low, cuts) in zip(rows.T, edges)]
    )


def grow(bins, one_hot, rng, depth=0):
    """A leaf is its class shares; a node is its feature, its cut, its left share and two trees."""
    if depth == 4 or one_hot.sum(axis=0).max() == len(bins):
        return one_hot.mean(axis=0)
    features, tried = list(range(bins.shape[1])), math.isqrt(bins.shape[1])
    rng.shuffle(features, tried)
    splits = [(f, cut) for f in features[:tried] for cut in np.unique(bins[:, f])[:-1]]
    if not splits:
        return one_hot.mean(axis=0)

    def purity(split):
        left = bins[:, split[0]] <= split[1]
        return sum((one_hot[side].sum(axis=0) ** 2).sum() / side.sum() for side in (left, ~left))

    feature, cut = max(splits, key=purity)
    left = bins[:, feature] <= cut
    sides = [grow(bins[side], one_hot[side], rng, depth + 1) for side in (left, ~left)]
    return feature, cut, left.mean(), *sides


def expectation(tree, bins, known):
    if not isinstance(tree, tuple):
        return tree
    feature, cut, share, left, right = tree
    goes_left = bins[:, [feature]] <= cut if feature in known else np.full((len(bins), 1), share)
    return goes_left * expectation(left, bins, known) + (1 - goes_left) * expectation(
        right, bins, known
    )


def shapley(forest, bins):
    """By the definition: each feature's mean gain over all orders in which features get known."""
    width = bins.shape[1]
    sets = [frozenset(x) for size in range(width + 1) for x in combinations(range(width), size)]
    worth = {x: sum(expectation(tree, bins, x) for tree in forest) / len(forest) for x in sets}
    values = [
        sum(
            (worth[x | {f}] - worth[x]) / width / math.comb(width - 1, len(x))
            for x in sets
            if f not in x
        )
        for f in range(width)
    ]
    return np.round(np.stack(values, axis=1) * 2**30) / 2**30


def first_alarm(rows, said, rng, trees, fading, stride, false_alarm_interval, sensitivity, **_):
    size = len(said)
    bins = binning(rows[:size], trimmed=0 if sensitivity else 1)(rows)
    one_hot = said[:, None] == np.array([label for label, _ in Counter(said).most_common()])
    forest = []
    for _ in range(trees):
        sample = [rng.below(size) for _ in range(size)]
        forest.append(grow(bins[sample], one_hot[sample], rng))
    shap = shapley(forest, bins)
    low, high = shap[:size].min(), shap[:size].max()
    shares = np.abs(shap[:size]).sum(axis=(0, 2)) / np.abs(shap[:size]).sum()
    watched = [f for f, share in enumerate(shares) if shares[shares > share].sum() <= 0.99]
    bins, shap = bins[:, watched], shap[:, watched]
    places = np.clip(1 + np.floor((shap - low) * 48 / (high - low)), 0, 49) - (shap == high)
    seen = places[..., None] == np.arange(50)
    overall = seen[:size].mean(axis=0)

    def distances(gap):
        return np.abs(gap.cumsum(axis=-1)).mean(axis=-1) * (high - low) / 48

    def like(row, otherwise):
        """The SHAP histograms of the reference's rows in this row's bins."""
        alike = (bins[:size] == bins[row]).T
        least = 1 if sensitivity else 2
        return np.array(
            [
                seen[:size][x, f].mean(axis=0) if x.sum() >= least else otherwise[f]
                for f, x in enumerate(alike)
            ]
        )

    observed = expected = overall * (not sensitivity)
    limit, earlier = math.inf, []
    if not sensitivity:
        gaps = np.array([seen[row] - like(row, overall) for row in range(size)])
        gaps *= 1 + 1 / (bins[:size, None] == bins[:size]).sum(axis=1)[..., None, None]
        count = round(1 / (1 / size + fading / 2))
        picks = [[rng.below(size) for _ in range(count)] for _ in range(300)]
        draws = np.array([distances(gaps[each].mean(axis=0)).max() for each in picks])
        alpha = alpha_per_test(false_alarm_interval, stride, 1 / fading, 1)
        limit = max(1e-4, gamma_quantile(draws, z_quantile(alpha)))
    for t, row in enumerate(range(size, len(rows)), 1):
        weight = max(fading, 1 / t) if sensitivity else fading
        observed = (1 - weight) * observed + weight * seen[row]
        expected = (1 - weight) * expected + weight * like(row, expected)
        if t % stride == 0:
            if sensitivity and t > math.sqrt(size):
                limit = max(1e-4, (np.mean(earlier, 0) + sensitivity * np.std(earlier, 0)).max())
            earlier.append(distances(observed - expected))
            if earlier[-1].max() > limit:
                return row, earlier[-1].max()
    return None


def alarms(block, reference_size, **params):
    start, rng = 0, SplitMix()
    while len(block) - start > reference_size:
        said = block.predictions[start : start + reference_size]
        if len(set(said)) == 1:
            for _ in range(params["trees"] * reference_size):
                rng.uniform()
            start += reference_size
        elif found := first_alarm(block.rows[start:], said, rng, **params):
            yield start + found[0], found[1]
            start += found[0] + 1
        else:
            return
