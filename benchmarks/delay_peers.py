"""The peers' side of delay.py. Runs in a peer's own environment, on the streams in a file.

A method takes standardised reference rows, and returns a function from a row to its statistics.
"""

import json
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

Update = Callable[[np.ndarray], Any]
Method = Callable[[np.ndarray], Update]
Stream = tuple[np.ndarray, np.ndarray]
QUARTILES_AND_TAILS = [-1.64, -0.67, 0.0, 0.67, 1.64]


def gridcp(name: str, **options: Any) -> Method:
    def start(reference: np.ndarray) -> Update:
        from gridcp import GridDetector, scores

        score = getattr(scores, name)(n_features=reference.shape[1], **options)
        detector = GridDetector(score=score, threshold=1.0)
        state = detector.init_state()

        def update(row: np.ndarray) -> Any:
            nonlocal state
            state, output = detector.update(state, row)
            return output["max_score"]

        for row in reference:
            update(row)
        return update

    return start


def focus(reference: np.ndarray) -> Update:
    """FOCuS for each feature's mean, by the largest and by the sum."""
    from changepoint_online import Focus, Gaussian

    detectors = [Focus(Gaussian()) for _ in reference.T]

    def update(row: np.ndarray) -> Any:
        for detector, value in zip(detectors, row.tolist()):
            detector.update(value)
        statistics = [detector.statistic() for detector in detectors]
        return max(statistics), sum(statistics)

    for row in reference:
        update(row)
    return update


def cvm(reference: np.ndarray) -> Update:
    """Its own thresholds are not used, so it simulates none."""
    from alibi_detect.cd import CVMDriftOnline

    class Uncalibrated(CVMDriftOnline):
        def _configure_thresholds(self) -> None:
            pass

    detector = Uncalibrated(reference, ert=10, window_sizes=[10, 25, 60], verbose=False)
    return lambda row: np.nan_to_num(detector.score(row)).max(axis=1)


METHODS: dict[str, dict[str, Method]] = {
    "gridcp": {
        "mean or variance": gridcp(
            "GaussianMeanOrVariance", aggregation="max-sum", enable_penalty=False
        ),
        "mean or covariance": gridcp("GaussianMeanOrCovariance", enable_penalty=False),
        "NP-FOCuS": gridcp("NPFOCuS", value_grid=QUARTILES_AND_TAILS, aggregation="max-sum"),
    },
    "changepoint-online": {"FOCuS": focus},
    "alibi-detect": {"online CvM": cvm},
}


def statistics(method: Method, reference: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    centre, scale = reference.mean(axis=0), reference.std(axis=0) + 1e-9
    update = method((reference - centre) / scale)
    return (np.atleast_1d(update(row)) for row in (rows - centre) / scale)


def thresholds(method: Method, stable: list[Stream], alarming: int) -> np.ndarray:
    """Limits that `alarming` of the stable streams pass, with a like share for each statistic."""
    highest = np.array([np.max(list(statistics(method, *stream)), axis=0) for stream in stable])
    centre, scale = np.median(highest, axis=0), highest.std(axis=0) + 1e-9
    ordered = np.sort(((highest - centre) / scale).max(axis=1))
    return centre + scale * ordered[-alarming - 1 : -alarming + 1].mean()


def first_alarm(method: Method, limits: np.ndarray, stream: Stream) -> int:
    """Gives the rows up to the first alarm, or all of them."""
    found = (i for i, each in enumerate(statistics(method, *stream), 1) if (each > limits).any())
    return next(found, len(stream[1]))


def all_alarms(method: Method, limits: np.ndarray, stream: Stream, renewal: int = 50) -> list[int]:
    """After an alarm, the next rows become the reference."""
    (reference, rows), at, alarms = stream, 0, []
    while at < len(rows) and (at := at + first_alarm(method, limits, (reference, rows[at:]))):
        alarms += [at - 1] * (at < len(rows))
        reference, at = rows[at : at + renewal], at + renewal
    return alarms


def run(method: Method, task: dict[str, Any]) -> dict[str, Any]:
    limits = thresholds(method, task["stable"], task["alarming"])
    watch = all_alarms if task["real"] else first_alarm
    return {
        name: [watch(method, limits, stream) for stream in streams]
        for name, streams in task["streams"].items()
    }


if __name__ == "__main__":
    given = pickle.loads(Path(sys.argv[2]).read_bytes())
    for key, streams in [
        ("stable", given),
        *((name, given["streams"]) for name in given["streams"]),
    ]:
        streams[key] = [(np.array(first), np.array(rest)) for first, rest in streams[key]]
    wide = given["stable"][0][0].shape[1] > 50
    # A covariance of 100 features takes hundreds of rows to estimate, and minutes a stream.
    chosen = {k: m for k, m in METHODS[sys.argv[1]].items() if not (wide and "covariance" in k)}
    print(json.dumps({name: run(method, given) for name, method in chosen.items()}))
