"""False alarms on stable streams: with the defaults, at a chosen interval, and with memory."""

import numpy as np
from common import heading, row, run_parts
from moadrift import evaluate, make_detector
from moadrift.detectors import BASELINES, REGISTRY
from scipy import signal

RANDOM = np.random.default_rng(0)
PER_FEATURE = [name for name, each in REGISTRY.items() if hasattr(each, "false_alarm_interval")]


def defaults() -> None:
    """Per 100,000 rows: the mean and the largest of three streams, with a Hoeffding tree."""
    heading("detector", *(f"{features} features" for features in (1, 10, 100)))
    for name in (name for name in REGISTRY if name not in BASELINES):
        cells = []
        for features in (1, 10, 100):
            counts = []
            for _ in range(3):
                rows = RANDOM.normal(size=(100_500, features))
                labels = rows[:, :3].sum(axis=1) + RANDOM.normal(0, 0.5, len(rows)) > 0
                counts.append(evaluate((rows, labels), name, model="hoeffding-tree").detections)
            cells.append(f"{np.mean(counts):.1f} ({max(counts)})")
        row(name, *cells)


def intervals() -> None:
    """The measured interval as a multiple of the requested one, on 10 features.

    An interval of a million needs far more rows, so it is measured on 3 Gaussian features.
    """
    kinds = {"Gaussian": lambda x: x, "skewed": np.exp, "tied": np.round}
    heading(
        "detector",
        *(f"{kind}, {rows:,}" for rows in (2000, 20_000) for kind in kinds),
        "Gaussian, 1,000,000",
    )
    long = RANDOM.normal(size=(50_000_000, 3))
    values = RANDOM.normal(size=(2_000_000, 10))
    streams = [change(values) for change in kinds.values()]
    for name in PER_FEATURE:
        cells = []
        for interval in (2000, 20_000):
            for rows in streams:
                detector = make_detector(f"{name}:false_alarm_interval={interval}", "java")
                cells.append(
                    f"{len(rows) / interval / max(1, len(detector.update_many(rows))):.1f}"
                )
        rare = len(make_detector(f"{name}:false_alarm_interval=1e6", "java").update_many(long))
        row(name, *cells, f"{len(long) / 1e6 / max(1, rare):.1f}")


def memory() -> None:
    """AR(1) with coefficient 0.9 in 10 features, one of which then shifts by two deviations."""

    def stream(rows: int) -> np.ndarray:
        return signal.lfilter([0.19**0.5], [1, -0.9], RANDOM.normal(size=(rows, 10)), axis=0)

    heading("detector", "false alarms per 100,000", "ignoring dependence", "shifts found of 20")
    stable = stream(1_000_000)
    for name in PER_FEATURE:
        specs = (name, f"{name}:dependence=ignore")
        false = [len(make_detector(spec, "java").update_many(stable)) / 10 for spec in specs]
        found = 0
        for _ in range(20):
            rows = stream(5100)
            rows[3100:, 0] += 2
            found += any(alarm >= 3100 for alarm in make_detector(name, "java").update_many(rows))
        row(name, *false, found)


if __name__ == "__main__":
    run_parts(defaults, intervals, memory)
