import numpy as np
from scipy import optimize, stats

from .common import SplitMix

SPECS = ["kswin", "kswin:preset=paper", "kswin:preset=paper,alpha=0.2,stride=9,window=50"]
ROWS = slice(2600, 3250)


def level(features, reference_size, window, stride, false_alarm_interval):
    """Solves for the level at which clumps of crossings come as rarely as asked."""
    wanted = stride / (false_alarm_interval - reference_size + stride) / features

    def excess(alpha):
        clump = 1 + max(0, window / 2 - stride) / stride / stats.norm.isf(alpha) ** 2
        return alpha / clump - wanted

    return optimize.brentq(excess, 1e-12, 0.02, xtol=1e-15)


def alarms(block, reference_size, window, stride, alpha, false_alarm_interval, **_):
    features, sizes = block.rows.shape[1], (reference_size, window, stride)
    each = alpha / features or level(features, *sizes, false_alarm_interval)
    rng, held = SplitMix(), []
    samples = SplitMix(rng.below(2**31 - 1))
    for number, row in enumerate(block.rows):
        held.append(row)
        if len(held) < reference_size + window:
            continue
        rows, order = np.array(held), list(range(reference_size))
        samples.shuffle(order, window)
        found = stats.ks_2samp(rows[order[:window]], rows[-window:])
        if found.pvalue.min() <= each and found.statistic.max() > 0.1:
            yield number, found.statistic.max()
            held, samples = held[-window:], SplitMix(rng.below(2**31 - 1))
        else:
            held = held[stride:]
