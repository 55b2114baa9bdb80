"""`preset=paper` against the first alarms of independent implementations, on our own streams.

With menelaus and river installed, running this file prints the stored rows again.
"""

import numpy as np
import pytest
from moadrift import make_detector

CHANGE, REFERENCE = 1500, 500
SEEDS = range(5)
MENELAUS_MD3 = [1651, 1612, 1601, 1591, 1562]  # menelaus 0.2.0
RIVER_PAGE_HINKLEY = [1619, 1582, 1558, 1586, 1590]  # river 0.28.0


def events(seed):
    """Flags that hold in a tenth of the rows, and from the change in six tenths."""
    return np.random.RandomState(seed).rand(2000) < np.where(np.arange(2000) < CHANGE, 0.1, 0.6)


@pytest.mark.parametrize("seed", SEEDS)
def test_md3_alarms_within_40_rows_of_menelaus(seed, lang):
    """Its folds are shuffled, and its deviation has no lower bound, so its threshold differs."""
    confidences = np.where(events(seed), 0.6, 0.95)
    detector = make_detector("md3:preset=paper", lang)
    found = detector.update_many(np.zeros(2000), confidences=confidences)
    assert found[0] == pytest.approx(MENELAUS_MD3[seed], abs=40)


@pytest.mark.parametrize("seed", SEEDS)
def test_studd_alarms_within_25_rows_of_rivers_page_hinkley(seed, lang):
    """The student always says 0, so the flags are its errors. river fades a sum with no floor."""
    predictions = events(seed) & (np.arange(2000) >= REFERENCE)
    found = make_detector("studd:preset=paper", lang).update_many(np.zeros(2000), predictions)
    assert found[0] == pytest.approx(RIVER_PAGE_HINKLEY[seed], abs=25)


def menelaus_md3(flags):
    import pandas as pd
    from menelaus.concept_drift.md3 import MD3
    from sklearn.dummy import DummyClassifier

    table = pd.DataFrame({"inside": flags.astype(float), "class": np.arange(len(flags)) % 2})
    peer = MD3(DummyClassifier(), lambda _, row, model: row[0])
    peer.set_reference(table[:REFERENCE], target_name="class")
    for row in range(REFERENCE, len(flags)):
        peer.update(table.loc[[row], ["inside"]])
        if peer.drift_state == "warning":
            return row


def river_page_hinkley(flags):
    from river.drift import PageHinkley

    peer = PageHinkley(min_instances=30, delta=0.001, threshold=50, alpha=0.9999, mode="up")
    for row in range(REFERENCE, len(flags)):
        peer.update(float(flags[row]))
        if peer.drift_detected:
            return row


if __name__ == "__main__":
    for peer in (menelaus_md3, river_page_hinkley):
        print([peer(events(seed)) for seed in SEEDS])
