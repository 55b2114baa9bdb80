"""Detectors beside an installable peer of each, at its window and frequency of tests.

Like is compared with like: single rows with peers that take single rows, and batches with peers
that take batches. Both sides are timed after their windows have filled.
"""

import time
from functools import partial

import numpy as np
from common import LANGS, PEER_VERSIONS, heading, peer, row, run_parts
from moadrift import make_detector

FEATURES = 50
ROWS = 20_000
SINGLE_ROWS = 6000
FILLING_ROWS = 2000
# Where half of the reference is held out, it is doubled, so that the samples are the peer's size.
TAKING_ROWS = [
    ("capymoa_ks", "iks:window=100"),
    ("capymoa_d3", "d3:reference_size=100,window=100,stride=1"),
    ("menelaus_kdq", "kdq:reference_size=1000,window=500,stride=1,leaf=100,group=0"),
    ("menelaus_pcacd", "pcacd:reference_size=1000,window=500,stride=25"),
    ("menelaus_md3", "md3"),
    ("capymoa_bndm", "bndm:reference_size=200,window=100,stride=1"),
    ("river_kswin", "kswin:preset=paper,alpha=1e-9"),
    ("capymoa_abcd", "abcd:preset=paper"),
    ("frouros_mmd", "mmd:reference_size=100,window=100,stride=1"),
]
TAKING_BATCHES = [
    ("menelaus_hdddm", "hdddm:reference_size=1000,window=500,stride=500", 500),
    (
        "menelaus_kdq_batches",
        "kdq:reference_size=1000,window=500,stride=500,leaf=100,group=0",
        500,
    ),
    ("menelaus_nndvi", "nndvi:reference_size=200,window=100,stride=100", 100),
]
WITHOUT_PEER = ["ocdd", "ibdd", "spll", "csddm"]


def microseconds(spec: str, lang: str, batch: int, features: int = FEATURES) -> float:
    """Gives the time per row in the best of three stretches, as `peers.py` does."""
    random, detector = np.random.default_rng(0), make_detector(spec, lang)
    weights = random.normal(size=features) / 5

    def feed(rows: np.ndarray) -> None:
        # The peer's MD3 applies its linear model, so ours is charged for one too.
        sure = 1 / (1 + np.exp(-abs(rows @ weights))) if detector.reads_confidence else None
        if rows.ndim == 1:
            detector.update(rows, confidence=sure)
        else:
            detector.update_many(rows, confidences=sure)

    def stretch(count: int) -> float:
        rows = random.normal(size=(count, features))
        parts = rows if batch == 1 else np.split(rows, count // batch)
        start = time.perf_counter()
        for part in parts:
            feed(part)
        return 1e6 * (time.perf_counter() - start) / count

    stretch(FILLING_ROWS)
    return min(stretch(SINGLE_ROWS if batch == 1 else ROWS) for _ in range(3))


def compared(function: str, spec: str, batch: int) -> None:
    package = function.partition("_")[0]
    theirs = peer(package, function)
    # river's takes one number.
    timed = partial(microseconds, spec, batch=batch, features=1 if package == "river" else FEATURES)
    cells = (cell for ours in map(timed, LANGS) for cell in (ours, theirs / ours))
    row(f"`{spec}`", f"{package} {PEER_VERSIONS[package]}", theirs, *cells)


def single_rows() -> None:
    """`update`, called from Python, beside the peers that take one row at a time."""
    heading("ours", "peer", "its µs per row", "Java", "ratio", "Python", "ratio")
    for function, spec in TAKING_ROWS:
        compared(function, spec, 1)


def batches() -> None:
    """`update_many` beside the peers that take batches, on batches of the same size."""
    heading("ours", "peer", "its µs per row", "Java", "ratio", "Python", "ratio")
    for function, spec, batch in TAKING_BATCHES:
        compared(function, spec, batch)


def blocks() -> None:
    """Our own times per row in blocks of 2,000, which no peer here takes. So it has no ratios."""
    heading("ours", "Java, µs per row", "Python")
    for spec in [spec for _, spec in TAKING_ROWS] + [f"{x}:preset=paper" for x in WITHOUT_PEER]:
        row(f"`{spec}`", *(microseconds(spec, lang, 2000) for lang in LANGS))


if __name__ == "__main__":
    run_parts(single_rows, batches, blocks)
