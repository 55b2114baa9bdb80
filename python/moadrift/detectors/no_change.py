"""The no-change classifier of Žliobaitė et al. (2015)."""

from moadrift.detectors.never import Never


class NoChange(Never):
    """Baseline: requests every label, and predicts the latest one that it knows.

    It never alarms, and uses no model. Its handling predicts.

    Examples:
        >>> from moadrift import evaluate
        >>> runs = [0] * 600 + [1] * 100
        >>> evaluate(([[0.0]] * 700, runs), "no-change").accuracy
        0.995
    """

    name = "no-change"
    handling = "last-label"
