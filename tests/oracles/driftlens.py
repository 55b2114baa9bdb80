import numpy as np

from .common import SplitMix
from .windows import SMALL, additive_alarms, coordinates, halves, principal_axes, scaler

SPECS = [
    "driftlens",
    f"driftlens:{SMALL},components=3",
    "driftlens:preset=paper,reference_size=400,window=50,stride=50,components=4,samples=200",
    "driftlens:preset=paper,reference_size=400,window=50,stride=10,alpha=0.3,samples=100",
]
ROWS = slice(2300, 3400)
TOLERANCE = 1e-3


def frechet(one, other, weight=1, **_):
    """Each row of the other counts `weight` times."""
    size = weight * len(other)
    first, second = np.cov(one.T), np.cov(other.T, bias=True) * size / (size - 1)
    root = np.sqrt(np.linalg.eigvals(first @ second).astype(complex)).real.sum()
    return np.linalg.norm(one.mean(0) - other.mean(0)) + np.trace(first + second) - 2 * root


def fit(rows, components, **_):
    return coordinates(rows, min(components, rows.shape[1]))


def published(rows, reference_size, window, stride, components, alpha, samples, **_):
    baseline, held = halves(rows[:reference_size])
    scaled, rng = scaler(baseline), SplitMix()
    axes = principal_axes(scaled(baseline), min(components, rows.shape[1]))[1]
    baseline, held, rows = (scaled(each) @ axes.T for each in (baseline, held, rows))
    windows = (held[[rng.below(len(held)) for _ in range(window)]] for _ in range(samples))
    draws = np.array([frechet(baseline, each) for each in windows])
    limit = draws[draws < np.quantile(draws, 1 - alpha)].max()
    for end in range(reference_size + window, len(rows) + 1, stride):
        if (distance := frechet(baseline, rows[end - window : end])) > limit:
            yield end - 1, distance


def alarms(block, **params):
    if params["alpha"]:
        return published(block.rows, **params)
    return additive_alarms(fit, frechet, None, "alpha", block, **params)
