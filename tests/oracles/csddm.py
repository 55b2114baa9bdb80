import math
from functools import partial

import numpy as np

from .windows import above, additive_alarms, bins, centres, coordinates, nearest, scaler

SPECS = [
    "csddm",
    "csddm:preset=paper,threshold=4",
    "csddm:preset=paper,window=100,components=0.5,stride=7",
]
ROWS = slice(2300, 3600)
TOLERANCE = 0.005  # a row may fall into the next bin of a component


def fit(rows, components, clusters, **_):
    of = coordinates(rows, math.ceil(components * rows.shape[1]))
    reference = np.array([of(row) for row in rows])
    means, scaled = centres(reference, clusters), scaler(reference)

    def code(row):
        point = of(row)
        return [nearest(point, means), *bins(scaled(point), 20)]

    return code


def anderson_darling(*samples):
    """Scholz and Stephens' equation 7, standardised as for large samples."""
    values, tied = np.unique(np.concatenate(samples), return_counts=True)
    size, total = tied.sum(), 0
    middles = tied.cumsum() - tied / 2
    for sample in samples if len(values) > 1 and all(map(len, samples)) else ():
        own = (sample < values[:, None]).sum(axis=1) + (sample == values[:, None]).sum(axis=1) / 2
        spreads = middles * (size - middles) - size * tied / 4
        total += (tied * (size * own - len(sample) * middles) ** 2 / spreads).sum() / len(sample)
    return (total * (size - 1) / max(1, size) ** 2 - 1) / math.sqrt(2 * (math.pi**2 / 3 - 3))


def largest(past, codes, clusters):
    return max(
        anderson_darling(past[past[:, 0] == cluster, column], codes[codes[:, 0] == cluster, column])
        for cluster in range(clusters)
        for column in range(1, codes.shape[1])
    )


def distance(past, codes, weight, clusters, window, **_):
    """A bootstrap sample is smaller than a window, and is repeated to be as large."""
    return largest(past, np.resize(codes, (window, codes.shape[1])), clusters)


def published(past, rng, clusters, threshold, **_):
    return lambda codes: above(largest(past, codes, clusters), threshold)


alarms = partial(additive_alarms, fit, distance, published, "threshold")
