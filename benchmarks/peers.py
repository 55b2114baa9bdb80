"""Times the peers. Runs in a peer's own environment, and prints microseconds per row."""

import sys
import time
from collections.abc import Callable

import numpy as np

WINDOW = 100


def microseconds(update: Callable[[object], object], rows: np.ndarray) -> float:
    """The best of three stretches, after the windows have filled."""
    for row in rows[: 2 * WINDOW]:
        update(row)
    times = []
    for stretch in np.array_split(rows[2 * WINDOW :], 3):
        start = time.perf_counter()
        for row in stretch:
            update(row)
        times.append((time.perf_counter() - start) / len(stretch))
    return 1e6 * min(times)


def frouros_ks() -> float:
    from frouros.detectors.data_drift import IncrementalKSTest

    values = np.random.default_rng(0).normal(size=30_000)
    detector = IncrementalKSTest(window_size=WINDOW)
    detector.fit(X=values[:WINDOW])
    return microseconds(lambda value: detector.update(value=value), values[WINDOW:])


def capymoa_ks() -> float:
    from capymoa.drift.detectors import KolmogorovSmirnov

    rows = np.random.default_rng(0).normal(size=(900, 50))
    detector = KolmogorovSmirnov(window_size=WINDOW)
    detector.fit(rows[:WINDOW])
    return microseconds(detector.add_element, rows[WINDOW:])


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
