"""What `multiscale` costs: beside `iks`, and as the features and the rows grow."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from common import LANGS, best_seconds, heading, row, run_parts
from moadrift import make_detector

RANDOM = np.random.default_rng(0)


def microseconds(spec: str, lang: str, rows: np.ndarray) -> float:
    """After a first pass, so that neither compiling nor the first reference is timed."""
    detector = make_detector(spec, lang)
    detector.update_many(rows[:5000])
    return 1e6 / len(rows) * best_seconds(partial(detector.update_many, rows), 3)


def beside_iks() -> None:
    rows = RANDOM.normal(size=(200_000, 50))
    heading("twin", "multiscale, µs per row", "iks", "ratio")
    for lang in LANGS:
        ours, iks = (microseconds(spec, lang, rows) for spec in ("multiscale", "iks"))
        row(lang, ours, iks, ours / iks)


def growth() -> None:
    heading("features", "Java, ns per value", "Python", "saved kB per feature")
    for features in (50, 500, 5000):
        rows = RANDOM.normal(size=(max(5000, 5_000_000 // features), features))
        detector = make_detector("multiscale")
        detector.update_many(rows)
        with tempfile.TemporaryDirectory() as folder:
            detector.save(path := Path(folder, "detector"))
            size = path.stat().st_size / 1000 / features
        row(features, *(1000 * microseconds("multiscale", x, rows) / features for x in LANGS), size)


if __name__ == "__main__":
    run_parts(beside_iks, growth)
