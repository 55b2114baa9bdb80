"""The six batch tests beside SciPy's fastest form of each, on stable batches."""

from collections.abc import Callable
from functools import partial

import numpy as np
from common import LANGS, best_seconds, heading, row, run_parts
from moadrift import make_detector
from scipy import stats

SHAPES = [(1000, 105, 40), (100, 3, 2000), (100_000, 20, 3)]
SCIPY: dict[str, list[Callable[..., object]]] = {
    "ks": [stats.ks_2samp, partial(stats.ks_2samp, method="asymp")],
    "cvm": [partial(stats.cramervonmises_2samp, method="asymptotic")],
    "mw": [partial(stats.mannwhitneyu, method="asymptotic")],
    "ttest": [partial(stats.ttest_ind, equal_var=False)],
    "energy": [stats.energy_distance],
    "wasserstein": [stats.wasserstein_distance],
}


def scipy_seconds(name: str, first: np.ndarray, second: np.ndarray) -> float:
    """Column by column, and where a test has an axis, along each of the two memory layouts."""
    one, other = first.T.copy(), second.T.copy()
    forms = [lambda test: [test(x, y) for x, y in zip(one, other)]]
    if name not in ("energy", "wasserstein"):
        forms += [lambda test: test(first, second), lambda test: test(one, other, axis=1)]
    repeats = 5 if first.size < 1e6 else 1
    return min(best_seconds(partial(form, test), repeats) for form in forms for test in SCIPY[name])


def against_scipy() -> None:
    heading("batch", "test", "SciPy ms", "Java ms", "ratio", "Python ms", "ratio")
    for size, features, batches in SHAPES:
        rows = np.random.default_rng(0).normal(size=(size * batches, features))
        for name in SCIPY:
            theirs, cells = scipy_seconds(name, rows[:size], rows[size : 2 * size]), []
            for lang in LANGS:
                detector = make_detector(f"{name}:batch={size}", lang).fit(rows[:size])
                ours = best_seconds(partial(detector.update_many, rows)) / batches
                cells += [1000 * ours, theirs / ours]
            row(f"{size:,} x {features}", name, 1000 * theirs, *cells)


if __name__ == "__main__":
    run_parts(against_scipy)
