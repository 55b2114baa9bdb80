import numpy as np
from scipy import stats

from .common import SplitMix
from .windows import subset

SPECS = ["kswin:preset=paper", "kswin:preset=paper,alpha=0.2,stride=9,window=50"]
ROWS = slice(2700, 3200)


def alarms(block, reference_size, window, stride, alpha, **_):
    rng, held = SplitMix(), []
    samples = SplitMix(rng.below(2**31 - 1))
    for number, row in enumerate(block.rows):
        held.append(row)
        if len(held) < reference_size + window:
            continue
        rows = np.array(held)
        found = stats.ks_2samp(rows[subset(samples, reference_size, window)], rows[-window:])
        if found.pvalue.min() <= alpha / len(row) and found.statistic.max() > 0.1:
            yield number, found.statistic.max()
            held, samples = held[-window:], SplitMix(rng.below(2**31 - 1))
        else:
            held = held[stride:]
