import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from .common import SplitMix

SPECS = [
    "c2d2",
    "c2d2:form=labels,shuffles=9,redundancy=fcbf",
    *(f"c2d2:form=offline,batch=500,score={score}" for score in ("signed", "absolute", "weighted")),
]


def uncertainty(first, second):
    return normalized_mutual_info_score(first, second) if len({*first}) + len({*second}) > 2 else 0


def entropy(codes):
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    return -shares @ np.log(shares)


def quick_column(codes, classes):
    """As `column`, by the definition: scikit-learn is too slow for 499 shuffles."""
    apart = np.array([entropy(feature) + entropy(classes) for feature in codes.T])
    joint = np.array([entropy(feature * 100 + classes) for feature in codes.T])
    return 2 * (apart - joint) / np.maximum(apart, 1e-300)


def binning(rows, bins):
    ordered = np.sort(rows, axis=0)
    edges = [
        np.minimum(x[np.arange(1, bins) * len(x) // bins - 1], x[x < x[-1]].max(initial=x[0]))
        for x in ordered.T
    ]
    return lambda new: np.array([np.searchsorted(e, x) for e, x in zip(edges, new.T)]).T


def column(codes, classes):
    return np.array([uncertainty(feature, classes) for feature in codes.T])


def kept_by_fcbf(codes, classes):
    strength, kept = column(codes, classes), []
    for q in np.argsort(-strength):
        if all(uncertainty(codes[:, p], codes[:, q]) < strength[q] for p in kept):
            kept.append(q)
    return kept


def alarms(block, form, batch, bins, redundancy, shuffles, score, **_):
    classes = (block.predictions if form == "predictions" else block.labels).astype(int)
    binned, ends = binning(block.rows[:batch], bins), range(batch, len(block) + 1, batch)
    if form == "offline":
        matrix = [
            column(binned(block.rows[end - batch : end]), classes[end - batch : end])
            for end in ends
        ]
        yield from ((ends[b + 1] - 1, g) for b, g in marks(np.transpose(matrix), score))
        return
    random = SplitMix()
    for end in ends[1:]:
        codes, y = binned(block.rows[end - 2 * batch : end]), classes[end - 2 * batch : end]
        codes = codes[:, kept_by_fcbf(codes, y)] if redundancy == "fcbf" else codes
        order, distances = list(range(2 * batch)), []
        while len(distances) <= shuffles and (len(distances) < 2 or distances[-1] < distances[0]):
            random.shuffle(order, batch * bool(distances))
            first, second = (
                quick_column(codes[half], y[half]) for half in (order[:batch], order[batch:])
            )
            distances.append(np.linalg.norm(first - second))
        if max(distances[1:]) < distances[0]:
            yield end - 1, distances[0]
            binned = binning(block.rows[end - batch : end], bins)


def marks(matrix, score):
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    steps = np.array([np.sign(max(u[:, i], key=abs)) * np.diff(vt[i]) for i in range(4)])
    scores = {
        "signed": steps.sum(axis=0),
        "absolute": np.abs(steps).sum(axis=0),
        "weighted": np.sqrt(((s[:4, None] * steps) ** 2).sum(axis=0)),
    }[score]
    return [(b, g) for b, g in enumerate(scores) if g >= scores.max() - scores.std()]
