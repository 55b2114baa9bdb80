"""The evaluator's costs on Covertype."""

from common import LANGS, heading, row, run_parts
from moadrift import Result, evaluate

TRAIN = 5000
PREFIX_ROWS = 2000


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
    run_parts(blocks_against_single_rows, published_iks)
