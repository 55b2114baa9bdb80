"""Fourteen detectors beside the fastest peer of each, at its window and frequency of tests."""

import sys
from functools import partial
from importlib import import_module

import numpy as np
from common import HERE, LANGS, PEER_VERSIONS, best_seconds, heading, peer, row, run_parts
from moadrift import make_detector
from moadrift.core.contract import Block

FEATURES = 50
ROWS = 50_000
# Where half of the reference is held out, it is doubled, so that the samples are the peer's size.
PEERS = [
    ("capymoa_d3", "d3:reference_size=100,window=100,stride=1"),
    ("menelaus_hdddm", "hdddm:reference_size=1000,window=500,stride=500"),
    ("menelaus_kdq", "kdq:reference_size=1000,window=500,stride=1,leaf=100,group=0"),
    ("menelaus_kdq_batches", "kdq:reference_size=1000,window=500,stride=500,leaf=100,group=0"),
    ("menelaus_pcacd", "pcacd:reference_size=1000,window=500,stride=25"),
    ("menelaus_nndvi", "nndvi:reference_size=200,window=100,stride=100"),
    ("menelaus_md3", "md3"),
    ("capymoa_bndm", "bndm:reference_size=200,window=100,stride=1"),
    ("river_kswin", "kswin:preset=paper,alpha=1e-9"),
    ("capymoa_abcd", "abcd:preset=paper"),
    ("frouros_mmd", "mmd:reference_size=100,window=100,stride=1"),
]
TAKING_BATCHES = ["menelaus_hdddm", "menelaus_kdq_batches", "menelaus_nndvi"]
WITHOUT_PEER = ["ocdd", "ibdd", "spll", "csddm"]


def stable(rows: int, features: int = FEATURES) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(rows, features))


def microseconds(spec: str, lang: str, rows: np.ndarray) -> float:
    """From a fresh start, so that taking the reference and calibrating are in it."""
    detector, weights = make_detector(spec, lang), stable(1, rows.shape[1])[0] / 5

    def run() -> None:
        detector.reset()
        # The peer's MD3 applies its linear model, so ours is charged for one too.
        confidences = 1 / (1 + np.exp(-abs(rows @ weights))) if detector.reads_confidence else None
        detector.update_many(rows, confidences=confidences)

    return 1e6 * best_seconds(run, 4) / len(rows)


def compared(spec: str, baseline: str, theirs: float, rows: np.ndarray) -> None:
    ours = [microseconds(spec, lang, rows) for lang in LANGS]
    row(f"`{spec}`", baseline, theirs, *(cell for each in ours for cell in (each, theirs / each)))


def against_peers() -> None:
    heading("ours", "peer", "its µs per row", "Java", "ratio", "Python", "ratio")
    for function, spec in PEERS:
        package = function.partition("_")[0]
        rows = stable(ROWS, 1 if package == "river" else FEATURES)
        compared(spec, f"{package} {PEER_VERSIONS[package]}", peer(package, function), rows)


def against_transcriptions() -> None:
    sys.path.append(str(HERE.parent / "tests"))
    heading("ours", "baseline", "its µs per row", "Java", "ratio", "Python", "ratio")
    rows = stable(ROWS // 2)
    for name in WITHOUT_PEER:
        spec = f"{name}:preset=paper"
        params = make_detector(spec).get_params()
        alarms = partial(import_module(f"oracles.{name}").alarms, Block(rows), **params)
        theirs = 1e6 * best_seconds(lambda alarms=alarms: list(alarms()), 2) / len(rows)
        compared(spec, "transcription", theirs, rows)


def single_rows() -> None:
    """Python's `update` beside the peers that take one row at a time, on 50 features."""
    heading("ours", "peer", "its µs per row", "ours", "ratio")
    rows = stable(6000)
    for function, spec in [("capymoa_ks", "iks:window=100"), *PEERS]:
        package = function.partition("_")[0]
        if function in TAKING_BATCHES:
            continue
        # river's takes one number, so a row is a call for each feature.
        theirs = peer(package, function) * (FEATURES if package == "river" else 1)

        def run(spec: str = spec) -> None:
            update = make_detector(spec).update
            for values in rows:
                update(values, confidence=0.9)

        ours = 1e6 * best_seconds(run, 3) / len(rows)
        row(f"`{spec}`", package, theirs, ours, theirs / ours)


if __name__ == "__main__":
    run_parts(against_peers, against_transcriptions, single_rows)
