"""Measures how a detector's time and memory grow, to set beside what it declares.

Werner et al. (2023) propose this as a way to find performance bugs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from moadrift.bridge.learners import make_learner
from moadrift.bridge.loop import Loop
from moadrift.core.config import LoopOptions
from moadrift.core.contract import Block, Setting
from moadrift.core.detector import Detector
from moadrift.core.spec import format_spec, parse_spec
from moadrift.registry import find_detector

STEPS = (1, 2, 4, 8)
ROWS = 20_000
FEATURES = 8
TRAIN = 500
BLOCK_ROWS = 4096
REPEATS = 3
STATE_SAMPLES = 8
# Logarithms and caches bend a line by less than this.
SLACK = 0.35
LEAST_SECONDS = 0.001
SIZE_PARAMS = ("window", "batch")


class Finding(NamedTuple):
    """Exponents of growth: 0 is constant, 1 proportional. Time is for the whole stream."""

    axis: str
    sizes: list[int]
    seconds: list[float]
    kilobytes: list[float]
    declared_time: int
    declared_memory: int

    @property
    def time(self) -> float:
        return _exponent(self.sizes, self.seconds)

    @property
    def memory(self) -> float:
        return _exponent(self.sizes, self.kilobytes)

    @property
    def mismatches(self) -> list[str]:
        """What grows faster than declared. Times too short to measure prove nothing."""
        slow = self.time > self.declared_time + SLACK and max(self.seconds) > LEAST_SECONDS
        large = self.memory > self.declared_memory + SLACK
        return [name for name, exceeds in [("time", slow), ("memory", large)] if exceeds]


def measure_growth(spec: str, lang: str, rows: int = ROWS) -> Iterator[Finding]:
    detector = find_detector(spec)
    params = detector.get_params()
    base = {"rows": rows, "features": FEATURES}
    base |= {name: params[name] for name in SIZE_PARAMS if name in params}
    name, given = parse_spec(spec)
    _measure(detector, lang, 4 * rows, FEATURES)  # for the compilers
    for axis, start in base.items():
        sizes, seconds, kilobytes = [start * step for step in STEPS], [], []
        for size in sizes:
            at = base | {axis: size}
            # The rows kept grow with the window, since some methods need at least as many.
            grown = {
                key: params[key] * size // start
                for key in (axis, "reference_size", "longest")
                if key in params
            }
            sized = format_spec(name, given | grown) if axis in SIZE_PARAMS else spec
            runs = [
                _measure(find_detector(sized), lang, at["rows"], at["features"])
                for _ in range(REPEATS)
            ]
            seconds.append(min(took for took, _ in runs))
            kilobytes.append(runs[0][1] / 1024)
        time, memory = (axis in each.split() for each in detector.growth)
        yield Finding(axis, sizes, seconds, kilobytes, int(time or axis == "rows"), int(memory))


def _measure(detector: Detector, lang: str, rows: int, features: int) -> tuple[float, int]:
    """R_DD on a stable stream, and the largest state that the detector then passes through."""
    values = np.random.default_rng(0).normal(size=(TRAIN + rows, features))
    block = Block(values, (values[:, 0] + values[:, 1] > 0).astype(float))
    setting = Setting((False,) * features, make_learner("moa:bayes.NaiveBayes"))
    loop = Loop(detector, lang, setting, LoopOptions(train=TRAIN))
    for start in range(0, len(block), BLOCK_ROWS):
        loop.push(block[start : start + BLOCK_ROWS])
    seconds = loop.seconds("detect")
    # A batch fills and empties, so one moment's state says little.
    step = max(detector.get_params().get(name, TRAIN) for name in SIZE_PARAMS) // STATE_SAMPLES
    sizes = []
    for sample in range(STATE_SAMPLES):
        loop.push(block[sample * step : (sample + 1) * step])
        sizes.append(loop.detector_bytes())
    return seconds, max(sizes)


def _exponent(sizes: list[int], amounts: list[float]) -> float:
    return float(np.polyfit(np.log(sizes), np.log(np.maximum(amounts, 1e-9)), 1)[0])
