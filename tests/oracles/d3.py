import numpy as np
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from .common import SplitMix
from .windows import level, scaler, subset

SPECS = ["d3", "d3:preset=paper,window=50,stride=50,threshold=0.6", "d3:preset=paper,threshold=0.8"]
ROWS = slice(2500, 3400)
TOLERANCE = 0.002  # one or two pairs of rows may swap


def mann_whitney_threshold(old, new, alpha):
    return stats.norm.isf(alpha, 0.5, np.sqrt(old * new * (old + new + 1) / 12) / (old * new))


def alarms(block, threshold, **params):
    reference_size, window, stride = params["reference_size"], params["window"], params["stride"]
    rng, held, scaled, scaled_at = SplitMix(), [], None, 0
    is_new = np.arange(reference_size + window) >= reference_size
    for number, row in enumerate(block.rows):
        held.append(row)
        if len(held) < len(is_new):
            continue
        if scaled is None or number - scaled_at >= len(held):
            scaled, scaled_at = scaler(np.array(held[:reference_size])), number
        rows, scores, in_fold = scaled(np.array(held)), np.zeros(len(held)), is_new & False
        in_fold[subset(rng, reference_size, reference_size // 2)] = True
        in_fold[reference_size:][subset(rng, window, window // 2)] = True
        for fold in (in_fold, ~in_fold):
            model = LogisticRegression(solver="liblinear", tol=1e-10).fit(
                rows[~fold], is_new[~fold]
            )
            scores[fold] = model.decision_function(rows[fold])
        auc, critical = roc_auc_score(is_new, scores), threshold
        if not threshold:
            auc = max(roc_auc_score(is_new[fold], scores[fold]) for fold in (in_fold, ~in_fold))
            alpha = level(window, 2, **params)
            critical = mann_whitney_threshold(reference_size // 2, window // 2, alpha)
        if auc > critical:
            yield number, auc
            held, scaled = held[reference_size:], None
        else:
            held = held[stride:]
