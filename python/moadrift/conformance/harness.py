"""Drives any detector: alone, or in a pipeline through the Java loop."""

import os
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pytest
from scipy import signal
from sklearn.tree import DecisionTreeClassifier

from moadrift import make_detector, read_stream
from moadrift.bridge.learners import make_learner
from moadrift.bridge.loop import Loop
from moadrift.conformance import CHOSEN
from moadrift.core.config import LoopOptions
from moadrift.core.contract import Block, Setting
from moadrift.core.detector import is_ours
from moadrift.detectors import REGISTRY
from moadrift.registry import find_detector, langs_of

ALL = [os.environ[CHOSEN]] if CHOSEN in os.environ else list(REGISTRY)
DETECTORS = {name: find_detector(name) for name in ALL}
METHODS = [name for name in ALL if DETECTORS[name].needs != "nothing"]
STANDALONE = [name for name in ALL if not DETECTORS[name].own_model]
FEATURES = [name for name in ALL if DETECTORS[name].needs == "features"]
LANGS = langs_of(DETECTORS[ALL[0]])
# Where twins agree, the first stands for both.
LANG = LANGS[0]
TRAIN = 500
CHANGE = 3000
TREE, CONSTANT = "hoeffding-tree", "moa:functions.MajorityClass"

needs_twins = pytest.mark.skipif(len(LANGS) < 2, reason="it exists in one language")


def having(parameter, names):
    return [name for name in names if parameter in DETECTORS[name].get_params()]


def presets(names):
    return [*names, *(f"{name}:preset=paper" for name in having("preset", names))]


def student():
    return DecisionTreeClassifier(max_depth=4)


def clusters(seed=0, change=CHANGE, rows=6000):
    """Three classes that every kind of detector sees fall apart at `change`."""
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=rows)
    values = random.normal(size=(rows, 6))
    values[:change, :3] += 3.5 * np.eye(3)[labels[:change]]
    values[change:, :3] = 1.7 + 0.4 * values[change:, :3]
    values[change:, 3:] += 1 + 3.5 * np.eye(3)[labels[change:]]
    return Block(values, labels.astype(float))


def awkward(block, seed=0):
    """Adds missing, infinite, constant, one-hot, copied and huge values, none of which drift."""
    random, rows = np.random.default_rng(seed + 100), len(block)
    values = block.rows.copy()
    for odd, share in [(np.nan, 0.02), (np.inf, 0.002), (-np.inf, 0.002)]:
        values[random.random(values.shape) < share] = odd
    extra = [
        np.zeros(rows) * random.choice([-1, 1], rows),
        np.full(rows, np.nan),
        *np.eye(3)[random.integers(3, size=rows)].T,
        values[:, 0],
        1e12 + 1e6 * random.normal(size=rows),
    ]
    return Block(np.column_stack([values, *extra]), block.labels)


def stable(rows, features, tied, seed=0):
    """Independent rows whose features differ widely in scale."""
    return _stable(rows, features, tied, seed).copy()


@lru_cache(2)
def _stable(rows, features, tied, seed):
    random = np.random.default_rng(seed)
    shape = (rows, features)
    values = random.integers(-2, 3, shape).astype(float) if tied else random.normal(size=shape)
    labels = values[:, :3].sum(axis=1) + random.normal(0, 0.5, rows) > 0
    return Block(values * 10.0 ** random.integers(-3, 4, features), labels.astype(float))


def stream(kind):
    return _stream(kind).copy()


@cache
def _stream(kind):
    if kind == "real":
        path = Path(os.getenv("MOADRIFT_DATA", ""), "abrupt-insects.arff.gz")
        if not path.exists():
            pytest.skip(f"MOADRIFT_DATA has no {path.name}")
        frame = read_stream(path)
        labels = frame.iloc[:, -1].cat.codes.to_numpy(float)
        return Block(np.ascontiguousarray(frame.iloc[:, :-1]), labels)
    block = clusters()
    if kind == "tied":
        return Block(block.rows.round(), block.labels)
    if kind == "persistent":
        return Block(signal.lfilter([0.05], [1, -0.95], block.rows, axis=0), block.labels)
    return awkward(block) if kind == "awkward" else block


def with_teacher(block):
    """Adds the predictions and confidences of a nearest-centre model of the first rows."""
    rows = np.nan_to_num(block.rows[:, :3], posinf=0, neginf=0)
    rows = rows / rows[:TRAIN].std(axis=0)
    classes = np.unique(block.labels[:TRAIN])
    centres = np.array([rows[:TRAIN][block.labels[:TRAIN] == c].mean(axis=0) for c in classes])
    distances = ((rows[:, None] - centres) ** 2).sum(axis=2)
    weights = np.exp(distances.min(axis=1, keepdims=True) - distances)
    return Block(block.rows, block.labels, classes[weights.argmax(axis=1)], 1 / weights.sum(axis=1))


def alone(spec, lang):
    return make_detector(spec, lang, model=student())


def feed(detector, block):
    columns = {"confidences": block.confidences, "labels": block.labels}
    return detector.detect(block.rows, block.predictions, **columns) + detector.hindsight()


def feed_row(detector, block, row):
    columns = {"confidence": block.confidences[row], "label": block.labels[row]}
    return detector.update(block.rows[row], block.predictions[row], **columns)


def quickest_model(detector):
    """Where the model cannot affect the alarms, one that takes no time."""
    ignores_it = is_ours(detector) and detector.needs == "features" and not detector.fits_models
    return CONSTANT if ignores_it else TREE


class InPipeline:
    """The loop that evaluations use, with the alarms of all its steps."""

    def __init__(self, spec, lang, width, seed=0, nominal=(), model=None):
        detector = find_detector(spec)
        learner = make_learner(model or quickest_model(detector))
        setting = Setting(nominal or (False,) * width, learner, seed)
        self.loop = Loop(detector, lang, setting, LoopOptions(train=TRAIN))
        self.alarms = []

    def push(self, block, size=4096):
        for start in range(0, len(block), size):
            self.alarms += self.loop.push(block[start : start + size]).alarms
        return self

    @property
    def outcome(self):
        return self.loop.java.score().accuracy(), self.loop.req_labels, self.loop.refits


def in_pipeline(spec, lang, block, size=4096, **settings):
    return InPipeline(spec, lang, block.rows.shape[1], **settings).push(block, size)


def false_alarms(alarms):
    """On a stable stream, the rows of all but the alarms that only end an earlier one's drift."""
    return [x.row for x in alarms if {change.kind for change in x.changes} != {"returned"}]


def assert_same_alarms(found, expected):
    def facts(alarm):
        return alarm.row, alarm.features, alarm.start, [x[:2] for x in alarm.changes]

    assert [facts(alarm) for alarm in found] == [facts(alarm) for alarm in expected]
    evidence = [[(x.statistic, x.threshold) for x in alarms] for alarms in (found, expected)]
    np.testing.assert_allclose(*evidence, rtol=1e-9, atol=1e-9)
