"""The rows, and the user's own classes, behind the files that release 0.1.0 saved.

The files name this module, so its names and its numbers must stay as they are.
"""

import numpy as np
import pandas as pd
from moadrift.detectors import IKS, Alarm, Detector, Param

COLOURS = ["red", "green", "blue"]


def rows(seed, count, changed=False):
    """Two numbers and a word. RandomState's draws are the same in every NumPy."""
    random = np.random.RandomState(seed)
    numbers = random.normal(size=(count, 2)).round(3) + 5 * changed
    return pd.DataFrame(
        {"a": numbers[:, 0], "colour": random.choice(COLOURS, count), "b": numbers[:, 1]}
    )


def labels(frame):
    """The rule turns round where the rows have changed."""
    return np.where((frame.a > frame.b) != (frame.a + frame.b > 5), "up", "down")


def feed(detector, frame, words=True):
    """The alarm rows. A changed row also has a wrong prediction and a low confidence."""
    changed = frame.a + frame.b > 5
    confidences = np.where(changed, 0.55, 0.99) - 0.3 * (frame.a * 1000 % 97 / 97) ** 4 / (
        1 + 9 * changed
    )
    table = frame if words else frame[["a", "b"]].to_numpy()
    said = labels(frame)
    return detector.update_many(table, said, confidences=confidences, labels=said)


class FarOut(Detector):
    """Alarms at a value that lies far from the reference's mean."""

    limit = Param(6.0, 0, 100, "Deviations from the mean.")

    def start(self, setting):
        self.setting, self.reference = setting, np.empty((0, setting.width))

    def scan(self, block):
        missing = 100 - len(self.reference)
        self.reference = np.concatenate([self.reference, block.rows[:missing]])
        mean, spread = self.reference.mean(axis=0), self.reference.std(axis=0)
        distances = (np.abs(block.rows[missing:] - mean) / spread).max(axis=1)
        for row in np.flatnonzero(distances > self.limit)[:1]:
            self.reference = self.reference[:0]
            return Alarm(missing + int(row), float(distances[row]), self.limit)
        return None


class CountingIKS(IKS):
    """One of ours, with a field of the user's."""

    scans = 0

    def scan(self, block):
        self.scans += 1
        return super().scan(block)


class Jump:
    """Takes one row at a time, as river's detectors do."""

    def __init__(self):
        self.first = []

    def update(self, row):
        self.first += [row[0]][: len(self.first) < 100]
        return bool(abs(row[0] - np.mean(self.first)) > 5)


class NearestMean:
    """A classifier of frames whose pickle no upgrade of scikit-learn can break."""

    def fit(self, frame, classes):
        self.classes_ = np.unique(classes)
        numbers = self._numbers(frame)
        self.means_ = np.array([numbers[classes == each].mean(axis=0) for each in self.classes_])
        return self

    def predict_proba(self, frame):
        squares = ((self._numbers(frame)[:, None] - self.means_) ** 2).sum(axis=2)
        weights = np.exp(squares.min(axis=1, keepdims=True) - squares)
        return weights / weights.sum(axis=1, keepdims=True)

    def predict(self, frame):
        return self.classes_[self.predict_proba(frame).argmax(axis=1)]

    def _numbers(self, frame):
        if not isinstance(frame, pd.DataFrame):
            return np.asarray(frame, float)
        return np.column_stack([frame.a, frame.b, frame.colour == "red"]).astype(float)
