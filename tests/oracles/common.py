import math

import numpy as np
from scipy import stats


class SplitMix:
    def __init__(self, seed=0):
        self.state = seed

    def uniform(self):
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return ((z ^ z >> 31) >> 11) / 2**53

    def below(self, bound):
        return int(self.uniform() * bound)

    def exponential(self):
        return -math.log(1 - self.uniform())

    def poisson(self):
        count, time = 0, self.exponential()
        while time < 1:
            count, time = count + 1, time + self.exponential()
        return count

    def shuffle(self, items, count):
        for i in range(count):
            other = i + self.below(len(items) - i)
            items[i], items[other] = items[other], items[i]


def min_max(reference):
    low, span = reference.min(axis=0), np.ptp(reference, axis=0)
    return lambda rows: (rows - low) / np.where(span > 0, span, 1)


def squared_distances(points, other):
    """Summed in order, because tied data has distances that differ only by rounding."""
    return np.cumsum((points - other) ** 2, axis=1)[:, -1]


def winner(labels, weights):
    return max(labels, key=lambda label: sum(w for x, w in zip(labels, weights) if x == label))


def change_point(window, alpha, guard, floor):
    """SAND's change test as published: the statistic and the split, or None."""
    x, size = np.array(window), len(window)
    if size >= 100 and x.mean() < floor:
        return x.mean(), size - 1

    def density(part, at):
        strength = part.mean() * (1 - part.mean()) / max(part.var(), 1e-6) - 1
        return stats.beta.logpdf(at, part.mean() * strength, (1 - part.mean()) * strength).sum()

    scores = {
        k: density(x[k:], x[k:]) - density(x[:k], x[k:])
        for k in range(100, size - 99)
        if x[k:].mean() <= 0.95 * x[:k].mean()
        and x[:k].mean() - x[k:].mean() >= guard * x.std() * math.sqrt(1 / k + 1 / (size - k))
    }
    best = max(scores, key=scores.get, default=None)
    return (scores[best], best) if scores and scores[best] >= -math.log(alpha) else None


def clamped(confidence):
    return 0.05 if confidence < 0.1 else min(confidence, 0.995)
