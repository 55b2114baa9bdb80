import numpy as np
from scipy import special, stats

from .windows import (
    SMALL,
    above,
    additive_alarms,
    coordinates,
    halves,
    mean_difference,
    scaler,
    window_alarms,
)

SPECS = ["density", f"density:{SMALL},components=3", "density:preset=paper,reference_size=100"]
ROWS = slice(2300, 3400)
TOLERANCE = 0.01  # the product rounds the weights in each round of EM


def log_kernels(centres, covariances, rows):
    """By kernel and row."""
    offsets = rows - centres[:, None]
    squares = (offsets @ np.linalg.inv(covariances) * offsets).sum(axis=2)
    return -(squares + np.linalg.slogdet(2 * np.pi * covariances)[1][:, None]) / 2


def covariances_of(points):
    offsets, own = points - points[:, None], np.eye(len(points), dtype=bool)
    weights, likelihoods = ~own / (len(points) - 1), []
    while True:
        covariances = (weights[:, :, None] * offsets).swapaxes(1, 2) @ offsets
        covariances += np.eye(points.shape[1]) / 512
        logs = np.where(own, -np.inf, log_kernels(points, covariances, points))
        likelihoods.append(special.logsumexp(logs, axis=0, b=1 / (len(points) - 1)).sum())
        settled = len(likelihoods) > 1 and abs(likelihoods[-1] / likelihoods[-2] - 1) < 0.01
        if settled or len(likelihoods) > 40:
            return covariances
        weights = special.softmax(special.log_softmax(logs, axis=0), axis=1)


def fit(rows, components, **_):
    of = coordinates(rows, min(components, rows.shape[1]))
    points = np.array([of(row) for row in rows])
    covariances = covariances_of(points)
    inverses, sizes = np.linalg.inv(covariances), np.linalg.slogdet(2 * np.pi * covariances)[1]

    def log_density(row):
        offsets = of(row) - points
        squares = np.einsum("ki,kij,kj->k", offsets, inverses, offsets)
        return np.logaddexp.reduce(-(squares + sizes) / 2) - np.log(len(points))

    return log_density


def published(reference, rng, alpha, window, **params):
    first, second = halves(reference)
    scaled, size = scaler(first), len(second)
    score = fit(scaled(first), **params)
    past = np.array([score(row) for row in scaled(second)])
    variances = [past[[rng.below(size) for _ in past]].var(ddof=1) for _ in range(100)]
    betas = alpha * np.array([0.25, 0.5, 0.75])
    spreads = np.sqrt((window + window**2 / size) * np.percentile(variances, 100 * (1 - betas)))
    critical = stats.norm.ppf(alpha - betas, scale=spreads).max()
    return (
        lambda row: score(scaled(row)),
        lambda scores: above(window / size * past.sum() - scores.sum(), -critical),
    )


def alarms(block, **params):
    if params["alpha"]:
        return window_alarms(published, block, **params)
    return additive_alarms(fit, mean_difference, None, "alpha", block, **params)
