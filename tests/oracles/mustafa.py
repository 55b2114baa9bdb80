import numpy as np
from scipy import optimize, special, stats

from .common import clamped
from .windows import level

SPECS = [
    "mustafa",
    "mustafa:longest=90,reference_size=30,window=20,stride=7,false_alarm_interval=200,"
    "dependence=ignore",
    "mustafa:preset=paper",
]
ROWS = slice(2300, 3400)


def likelihood_ratios(earlier, later, at_split):
    tables = np.stack([earlier, later], axis=1)
    expected = tables.sum(1, keepdims=True) * tables.sum(2, keepdims=True) / tables[0].sum()
    return special.rel_entr(tables, expected).sum(axis=(1, 2))


def authors_scores(earlier, later, at_split):
    before, after = earlier.sum(1, keepdims=True), later.sum(1, keepdims=True)
    empty = (earlier == 0).sum(1, keepdims=True)
    unseen = 0.7 / after * (empty > 0)
    p = np.where(earlier > 0, earlier / before * (1 - unseen), unseen / np.maximum(1, empty))
    return before[:, 0] * special.rel_entr((later - at_split) / (after - 1), p).sum(axis=1)


def alarms(block, longest, alpha, **params):
    before, after, stride = params["reference_size"], params["window"], params["stride"]
    reach = np.log((longest / before - 1) * (longest / after - 1))

    def tail(ratio):
        return stats.gamma.pdf(ratio, 1.5) * (2 + reach * ratio) - level(longest / 2, **params)

    limit, held, start = -np.log(alpha) if alpha else optimize.brentq(tail, 2, 100), [], 0
    for row, confidence in enumerate(block.confidences):
        held = [*held, clamped(confidence)][-longest:]
        if len(held) < before + after or (row + 1 - start - before - after) % stride:
            continue
        cells = np.eye(4)[np.digitize(held, np.linspace(min(held), max(held), 5)[1:-1], True)]
        splits = np.arange(before, len(held) - after + 1)
        earlier = cells.cumsum(axis=0)[splits - 1]
        score = authors_scores if alpha else likelihood_ratios
        scores = score(earlier, cells.sum(axis=0) - earlier, cells[splits])
        if scores.max() > limit:
            yield row, scores.max()
            held, start = (held[splits[scores.argmax()] + 1 :], 0) if alpha else ([], row + 1)
