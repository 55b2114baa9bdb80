"""Times the peers. Runs in a peer's own environment, and prints microseconds per row.

Every peer here is a released package, at the version in `common.py`; none is our transcription.
Those timed by `menelaus_batches` take batches, and all others take one row at a time. Compare each
only with ours called in the same way.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

WINDOW = 100
FEATURES = 50


def gaussian(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=shape)


def microseconds(update: Callable[[Any], object], rows: Any, filling: int = 2 * WINDOW) -> float:
    """The best of three stretches, after the windows have filled."""
    for row in rows[:filling]:
        update(row)
    times, length = [], (len(rows) - filling) // 3
    for first in range(filling, filling + 3 * length, length):
        stretch = rows[first : first + length]
        start = time.perf_counter()
        for row in stretch:
            update(row)
        times.append((time.perf_counter() - start) / len(stretch))
    return 1e6 * min(times)


def frouros_ks() -> float:
    from frouros.detectors.data_drift import IncrementalKSTest

    values = gaussian(30_000)
    detector = IncrementalKSTest(window_size=WINDOW)
    detector.fit(X=values[:WINDOW])
    return microseconds(lambda value: detector.update(value=value), values[WINDOW:])


def frouros_mmd() -> float:
    """The distance alone: it has no limit, and so raises no alarm."""
    from frouros.detectors.data_drift import MMDStreaming

    rows = gaussian(3000, FEATURES)
    detector = MMDStreaming(window_size=WINDOW)
    detector.fit(X=rows[:WINDOW])
    return microseconds(lambda row: detector.update(value=row), rows[WINDOW:])


def capymoa(name: str, rows: np.ndarray) -> float:
    from capymoa.drift import detectors

    detector = getattr(detectors, name)(window_size=WINDOW)
    detector.fit(rows[:WINDOW])
    return microseconds(detector.add_element, rows[WINDOW:], WINDOW)


def capymoa_ks() -> float:
    return capymoa("KolmogorovSmirnov", gaussian(800, FEATURES))


def capymoa_d3() -> float:
    return capymoa("D3", gaussian(800, FEATURES))


def capymoa_bndm() -> float:
    return capymoa("BNDM", gaussian(230, FEATURES))


def capymoa_abcd() -> float:
    from capymoa.drift.detectors import ABCD

    return microseconds(ABCD(model_id="pca").add_element, 0.5 + gaussian(5000, FEATURES) / 10)


def river_kswin() -> float:
    from river.drift import KSWIN

    return microseconds(KSWIN(alpha=1e-9, seed=0).update, gaussian(6000).tolist())


def menelaus_batches(name: str, size: int) -> float:
    from menelaus import data_drift

    batches = gaussian(62, size, FEATURES)
    detector = getattr(data_drift, name)()
    detector.set_reference(batches[0])
    return microseconds(detector.update, batches[1:], 1) / size


def menelaus_hdddm() -> float:
    return menelaus_batches("HDDDM", 500)


def menelaus_kdq_batches() -> float:
    return menelaus_batches("KdqTreeBatch", 500)


def menelaus_nndvi() -> float:
    return menelaus_batches("NNDVI", WINDOW)


def menelaus_kdq() -> float:
    from menelaus.data_drift import KdqTreeStreaming

    return microseconds(KdqTreeStreaming(500).update, gaussian(7000, 1, FEATURES), 1000)


def menelaus_pcacd() -> float:
    from menelaus.data_drift import PCACD

    detector = PCACD(500, divergence_metric="intersection")
    return microseconds(detector.update, gaussian(1900, 1, FEATURES), 1000)


def menelaus_md3() -> float:
    """It works out each row's distance from a linear SVM's boundary itself."""
    import pandas as pd
    from menelaus.concept_drift import MD3
    from sklearn.svm import SVC

    frame = pd.DataFrame(gaussian(6500, FEATURES)).rename(columns=str)
    training = frame[:500].assign(label=(frame["0"] + frame["1"] > 0)[:500].astype(int))
    detector = MD3(SVC(kernel="linear").fit(frame[:500], training.label), sensitivity=100)
    detector.set_reference(training, target_name="label")
    return microseconds(detector.update, [frame[row : row + 1] for row in range(500, len(frame))])


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
