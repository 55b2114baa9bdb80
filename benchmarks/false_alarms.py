"""False alarms on stable streams: by default, at a chosen interval, and with autocorrelation."""

import numpy as np
from common import heading, row, run_parts
from moadrift import evaluate, make_detector
from moadrift.detectors import BASELINES, REGISTRY
from scipy import signal

RANDOM = np.random.default_rng(0)
CALIBRATED = [
    name
    for name, each in REGISTRY.items()
    if each.needs == "features" and hasattr(each, "false_alarm_interval")
]


def defaults() -> None:
    """In 100,000 Gaussian rows and as many tied ones, with a Hoeffding tree."""
    heading("detector", *(f"{features} features" for features in (1, 10, 100)))
    for name in (name for name in REGISTRY if name not in BASELINES):
        cells = []
        for features in (1, 10, 100):
            rows = RANDOM.normal(size=(100_500, features))
            labels = rows[:, :3].sum(axis=1) + RANDOM.normal(0, 0.5, len(rows)) > 0
            runs = (
                evaluate((x, labels), name, model="hoeffding-tree") for x in (rows, rows.round())
            )
            cells.append(" / ".join(str(run.detections) for run in runs))
        row(name, *cells)


def multiple(name: str, interval: int, rows: np.ndarray) -> str:
    found = make_detector(f"{name}:false_alarm_interval={interval}", "java").detect(rows)
    alarms = [x for x in found if {change.kind for change in x.changes} != {"returned"}]
    return f"{len(rows) / interval / len(alarms):.1f}" if alarms else "none"


def intervals() -> None:
    """The measured interval as a multiple of 2,000 / 20,000 rows, over 200 and 75 of them."""
    heading("detector", "Gaussian", "skewed", "tied")
    values = RANDOM.normal(size=(1_500_000, 10))
    streams = [values, np.exp(values), values.round()]
    for name in CALIBRATED:
        pairs = ((multiple(name, 2000, x[:400_000]), multiple(name, 20_000, x)) for x in streams)
        row(name, *map(" / ".join, pairs))


def autocorrelation() -> None:
    """AR(1) with coefficient 0.9 in 10 features, of which one or five shift by two deviations."""

    def stream(rows: int) -> np.ndarray:
        return signal.lfilter([0.19**0.5], [1, -0.9], RANDOM.normal(size=(rows, 10)), axis=0)

    def found(name: str, moved: int) -> bool:
        rows = stream(5100)
        rows[3100:, :moved] += 2
        return any(alarm >= 3100 for alarm in make_detector(name, "java").update_many(rows))

    heading("detector", "false alarms per 100,000", "ignoring it", "of 20 shifts in one", "in five")
    stable = stream(500_000)
    for name in CALIBRATED:
        plain = f"{name}:dependence=ignore" if hasattr(REGISTRY[name], "dependence") else name
        allowing = len(make_detector(name, "java").update_many(stable)) / 5
        ignoring = len(make_detector(plain, "java").update_many(stable[:100_000]))
        shifts = (sum(found(name, moved) for _ in range(20)) for moved in (1, 5))
        row(name, allowing, ignoring, *shifts)


if __name__ == "__main__":
    run_parts(defaults, intervals, autocorrelation)
