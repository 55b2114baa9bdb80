"""Row by row, with plain clustering and the plain change test. New classes are tested apart."""

import math
from collections import Counter

import numpy as np

from .common import SplitMix, change_point, clamped, min_max, squared_distances, winner

SPECS = [
    "sand",
    "sand:preset=paper,models=3,window=400,stride=50,rounds=2",
]
ROWS = slice(2150, 3400)


def seeds(points, labels, clusters, random):
    counts = Counter(label for label in labels if label is not None)
    clusters = max(clusters, len(counts))
    quotas = {None: 0} | {c: max(1, clusters * counts[c] // len(points)) for c in sorted(counts)}
    spare = None if None in labels else min(sorted(counts), key=counts.get)
    quotas[spare] += max(0, clusters - sum(quotas.values()))
    for label, quota in quotas.items():
        members = points[[each == label for each in labels]]
        chosen = [members[random.below(len(members))]] if min(quota, len(members)) else []
        while len(chosen) < min(quota, len(members)):
            chosen.append(
                members[np.min([squared_distances(members, x) for x in chosen], axis=0).argmax()]
            )
        yield from chosen


def cluster(points, labels, clusters, rounds, random):
    centres = np.array(list(seeds(points, labels, clusters, random)))
    held, home, order = [Counter() for _ in centres], {}, list(range(len(points)))

    def entropy(label, counts):
        counts = [n for c, n in (counts + Counter([label])).items() if c is not None]
        return -sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts)

    def sweep():
        random.shuffle(order, len(order))
        before = dict(home)
        for i in order:
            if i in home:
                held[home[i]][labels[i]] -= 1
            others = [
                h.total() - h[labels[i]] - h[None] if labels[i] is not None else 0 for h in held
            ]
            factors = [1 + o * entropy(labels[i], h) if o else 1 for o, h in zip(others, held)]
            costs = np.sqrt(squared_distances(centres, points[i])) * factors
            home[i] = home[i] if i in home and costs[home[i]] <= costs.min() else costs.argmin()
            held[home[i]][labels[i]] += 1
        return home != before

    for _ in range(rounds):
        if next((count for count in range(rounds) if not sweep()), rounds) == 0:
            break
        for h in set(home.values()):
            members = points[[home[i] == h for i in range(len(points))]]
            centres[h] = np.cumsum(members, axis=0)[-1] / len(members)
    for h, counts in enumerate(held):
        if known := {c: n for c, n in sorted((+counts).items(), key=str) if c is not None}:
            members = points[[home[i] == h for i in range(len(points))]]
            radius = math.sqrt(squared_distances(members, centres[h]).max())
            yield (
                centres[h],
                radius,
                max(known, key=known.get),
                max(known.values()) / sum(known.values()),
            )


class Model:
    def __init__(self, points, labels, clusters, rounds, random):
        self.centres, *self.facts = map(
            np.array, zip(*cluster(points, labels, clusters, rounds, random))
        )
        self.classes = set(labels) - {None}
        known = [(x, y) for x, y in zip(points, labels) if y is not None]
        shares = [n / len(known) for n in Counter(y for _, y in known).values()]
        error = np.mean([self.says(x)[0] != y for x, y in known])
        self.weight = sum(p * (1 - p) ** 2 for p in shares) - error

    def says(self, point):
        squares = squared_distances(self.centres, point)
        radius, label, purity = (fact[squares.argmin()] for fact in self.facts)
        return label, radius - math.sqrt(squares.min()), purity

    def calibrate(self, points, labels):
        said = np.array([self.says(point) for point in points])
        right, measures = said[:, 0] == labels, said[:, 1:]
        self.flawless, self.low = right.all(), measures.min(axis=0)
        self.span = np.maximum(np.ptp(measures, axis=0), 1e-5)
        rho = [
            np.corrcoef(x, right)[0, 1] if np.ptp(x) and np.ptp(1 * right) else 0
            for x in measures.T
        ]
        self.rho = np.array(rho) / (sum(rho) or 1e-5)


def vote(ensemble, point, published):
    said = np.array([model.says(point) for model in ensemble])
    labels, association = said[:, 0].tolist(), said[:, 1]
    weights = confidences = said[:, 2] * np.minimum(1, np.exp(association))
    if published:
        scaled = [(x[1:] - model.low) / model.span for model, x in zip(ensemble, said)]
        z = np.array([model.rho @ x for model, x in zip(ensemble, scaled)])
        sure = [model.flawless and x[0] > 0 for model, x in zip(ensemble, scaled)]
        confidences, weights = np.where(sure, 1, (z - z.min()) / max(np.ptp(z), 1e-5)), []
        for model, a, confidence in zip(ensemble, association, confidences):
            may_vote = (
                math.exp(a) >= 0.7 and {c for c, w in zip(labels, weights) if w} <= model.classes
            )
            weights.append(confidence if math.exp(a) >= 1 else math.exp(a) * may_vote)
    label = winner(labels, weights)
    support = sum(c for x, c in zip(labels, confidences) if x == label) / len(ensemble)
    return label, 0 if published and math.exp(association.max()) < 1 else support


def admit(ensemble, model, capacity):
    if len(ensemble) == capacity:
        ensemble.remove(min(reversed(ensemble), key=lambda each: each.weight))
        return [each for each in (model, *ensemble) if each.weight >= 0] or [model]
    if ensemble[-1].classes - {c for each in ensemble[:-1] for c in each.classes}:
        ensemble.pop()
    return [model, *ensemble] if model.weight > 0 or not ensemble else ensemble


def alarms(block, window, stride, models, tau, budget, cluster_size, rounds, rules, **test):
    train, random, published = 500, SplitMix(), rules == "published"
    points, labels = min_max(block.rows[:train])(block.rows), block.labels.tolist()

    def fit(rows, clusters):
        return Model(points[rows], labels[rows], clusters, rounds, random)

    chunk = train // models
    chunks = [
        slice(i * chunk, (i + 1) * chunk) if published else slice(train) for i in range(models)
    ]
    ensemble = [fit(rows, 50 if published else train // cluster_size) for rows in chunks][::-1]
    latest, confidences, requested = chunks[-1], [], 0
    for row in range(train, len(points)):
        if published and latest:
            for model in ensemble:
                model.calibrate(points[latest], labels[latest])
        latest, (label, confidence) = None, vote(ensemble, points[row], published)
        if confidence > tau:
            labels[row] = label
        elif requested + 1 <= budget * (row + 1 - train):
            requested += 1
        else:
            labels[row] = None
        watched = confidence if published else vote(ensemble[1:], points[row], False)[1]
        confidences.append(clamped(watched))
        due = len(confidences) % stride == 0 and watched <= tau
        found = due and change_point(confidences, test["alpha"], test["guard"], test["floor"])
        if found:
            yield row, found[0]
        if found or len(confidences) == window:
            latest = slice(row + 1 - len(confidences), row + 1)
            model = fit(latest, len(confidences) // cluster_size)
            ensemble = admit(ensemble, model, models) if published else [model, *ensemble[:-1]]
            confidences = confidences[found[1] + 1 if found else window // 2 :]
            if not published:
                kept = points[row + 1 - len(confidences) : row + 1]
                confidences = [clamped(vote(ensemble[1:], x, False)[1]) for x in kept]
