from functools import partial

from sklearn.svm import OneClassSVM

from .windows import SMALL, above, additive_alarms, mean_difference

SPECS = ["ocdd", f"ocdd:{SMALL}", "ocdd:preset=paper"]
ROWS = slice(2300, 3600)


def fit(rows, nu, **_):
    svm = OneClassSVM(nu=nu, gamma="auto", tol=1e-6).fit(rows)
    return lambda row: float(svm.decision_function([row])[0] < -1e-3)


def published(past, rng, threshold, **_):
    return lambda flags: above(flags.mean(), threshold)


alarms = partial(additive_alarms, fit, mean_difference, published, "threshold")
