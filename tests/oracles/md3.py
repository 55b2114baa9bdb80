import numpy as np

SPECS = ["md3", "md3:preset=paper,window=50,sensitivity=0.7"]


def alarms(block, window, margin, sensitivity, **_):
    reference = []
    for number, confidence in enumerate(block.confidences):
        inside = float(confidence - (1 - confidence) <= margin)
        if len(reference) < window:
            reference.append(inside)
            density = usual = np.mean(reference)
            if len(reference) == window:
                share = (sum(reference) + 1) / (window + 2)
                among_folds = np.std([fold.mean() for fold in np.split(np.array(reference), 10)])
                limit = sensitivity * max(among_folds, (share * (1 - share) * 10 / window) ** 0.5)
            continue
        density = density * (window - 1) / window + inside / window
        if abs(density - usual) > limit:
            yield number, abs(density - usual)
            reference = []
