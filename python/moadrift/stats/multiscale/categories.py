"""Maps each category to the indicator score that counts it."""

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.compiling import kernel
from moadrift.stats.multiscale.ranks import measured
from moadrift.stats.order import LARGEST_MEASURE, count_below

MOST_OWN = 12
LEAST_COUNT = 10
POOLS = 4
SEGMENTS = 256


class Categories:
    """The commonest categories have an indicator each, and the others share four.

    Only counts and the order of first appearance decide, so codes can be anything. A feature's
    sorted `codes` begin at its `starts`. By indicator, `owners` has its feature, and `named` its
    category or NaN.
    """

    def __init__(self, reference: Floats, features: Ints) -> None:
        self.features = features
        codes, indicators, lone = [], [], []
        owners: list[int] = []
        named: list[float] = []
        for feature in features:
            values = measured(reference[:, feature])
            own_codes, first, counts = np.unique(values, return_index=True, return_counts=True)
            last = len(values) - 1 - np.unique(values[::-1], return_index=True)[1]
            by_count = np.lexsort((first, -counts))
            own = by_count[: min(MOST_OWN, (counts >= LEAST_COUNT).sum())]
            rare = by_count[len(own) :]
            places = np.empty(len(counts), np.int64)
            places[own] = np.arange(len(own))
            places[rare[np.argsort(first[rare])]] = len(own) + np.arange(len(rare)) % POOLS
            codes.append(own_codes)
            indicators.append(len(owners) + places)
            segments = np.array([first, last]) * SEGMENTS // max(1, len(values))
            lone.append(segments[0] == segments[1])
            named += [*own_codes[own], *[np.nan] * min(POOLS, len(rare))]
            owners += [feature] * (len(named) - len(owners))
        self.codes = np.concatenate([np.empty(0), *codes])
        self.starts = np.cumsum([0, *map(len, codes)])
        self.indicators = np.concatenate([np.empty(0, np.int64), *indicators])
        self.owners, self.named = np.array(owners, np.int64), np.array(named, float)
        # Left out in turn, the reference's short stretches show how often categories are new.
        self.held_out = np.where(np.concatenate([np.empty(0, bool), *lone]), -1, self.indicators)


@kernel("void(f8[:, ::1], i8[::1], f8[::1], i8[::1], i8[::1], i8, i8, f8[:, ::1])")
def score_categories(
    rows: Floats,
    features: Ints,
    codes: Floats,
    starts: Ints,
    indicators: Ints,
    first_category: int,
    first_unseen: int,
    scores: Floats,
) -> None:
    """Sets the indicator of each row's category, or else that of an unseen one."""
    for place, feature in enumerate(features):
        known = codes[starts[place] : starts[place + 1]]
        for row in range(len(rows)):
            value = rows[row, uint64(feature)]
            if abs(value) <= LARGEST_MEASURE:
                at = count_below(known, value) if len(known) else 0
                found = at < len(known) and known[at] == value
                indicator = indicators[starts[place] + at] if found else -1
                score = first_category + indicator if indicator >= 0 else first_unseen + place
                scores[row, uint64(score)] = 1
