"""IKS beside its peers, and the evaluator's costs on Covertype."""

from functools import partial

import numpy as np
from common import LANGS, PEER_VERSIONS, best_seconds, heading, peer, row, run_parts
from moadrift import Result, evaluate, make_detector
from peers import microseconds

TRAIN = 5000
PREFIX_ROWS = 2000


def iks_against_peers() -> None:
    """Row for row, since these peers take no blocks. Our time in blocks stands without a ratio."""
    heading("features", "peer", "its µs/row", "twin", "µs/row singly", "ratio", "µs/row in blocks")
    for features, rows, package in [(1, 4_000_000, "frouros"), (50, 200_000, "capymoa")]:
        theirs = peer(package, f"{package}_ks")
        data = np.random.default_rng(0).normal(size=(rows, features))
        for lang in LANGS:
            detector = make_detector("iks:window=100,alpha=0.001,dependence=ignore", lang)
            blocks = 1e6 / rows * best_seconds(partial(detector.update_many, data))
            singly = microseconds(detector.update, data[:60_000])
            name = f"{package} {PEER_VERSIONS[package]}"
            row(features, name, theirs, lang, singly, theirs / singly, blocks)


def blocks_against_single_rows() -> None:
    def per_row(result: Result) -> float:
        return 1e6 * (result.r_sum - result.r_handle) / (result.rows - TRAIN)

    heading(
        "detector", "twin", "µs/row in blocks", "at block 1", "ratio", "r_bridge / r_sum", "RRO"
    )
    for spec in ("never", "iks", "studd"):
        for lang in LANGS:
            full = evaluate("covertype", spec, lang, train=TRAIN)
            one = evaluate("covertype", spec, lang, train=TRAIN, block=1, rows=TRAIN + PREFIX_ROWS)
            ratio, bridge = per_row(one) / per_row(full), f"{full.r_bridge / full.r_sum:.2%}"
            row(spec, lang, per_row(full), per_row(one), ratio, bridge, full.rro)


def published_iks() -> None:
    heading("twin", "accuracy", "detections", "refits", "r_sum", "r_dd", "RRO", "peak MB")
    for lang in LANGS:
        result = evaluate("covertype", "iks:preset=paper", lang, train=TRAIN, memory=True)
        fields = ("accuracy", "detections", "refits", "r_sum", "r_dd", "rro", "m_peak_mb")
        row(lang, *(result[name] for name in fields))


if __name__ == "__main__":
    run_parts(iks_against_peers, blocks_against_single_rows, published_iks)
