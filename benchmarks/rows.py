"""What one row costs: by the form that it comes in, by the kind of stream, and by the twin.

The real table is read from the folder that MOADRIFT_DATA names, as tables/flights-late.parquet.
"""

import os
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import LANGS, best_seconds, heading, row, run_parts
from interfaces import Stream, evaluated, run, streams, update_many
from moadrift import Schema, make_detector
from moadrift.detectors import BASELINES, REGISTRY

DETECTORS = ("iks", "multiscale")
REFERENCE, SINGLE_ROWS, SHORT_STREAM = 2000, 10_000, 20_000
ROWS_BETWEEN_SHIFTS = 1000


@cache
def flights() -> pd.DataFrame:
    """A time, three columns of words and twelve of numbers, some with gaps."""
    table = pd.read_parquet(Path(os.environ["MOADRIFT_DATA"], "tables", "flights-late.parquet"))
    return table.drop(columns="late")


def forms() -> None:
    """`update` on the same rows of flights in each form. The array holds their codes."""
    table = flights()[: REFERENCE + SINGLE_ROWS]
    schema = Schema()
    coded, later = schema.fit_encode(table), table[REFERENCE:]
    named = later.to_dict("records"), list(later.itertuples(index=False))

    def microseconds(name: str, lang: str, reference: Any, rows: list[Any]) -> float:
        def once() -> float:
            detector = make_detector(name, lang)
            if reference is not table:
                detector.declare_nominal(schema.nominal)
            update = detector.fit(reference[:REFERENCE]).update
            return best_seconds(lambda: [update(each) for each in rows], 1)

        return 1e6 * min(once() for _ in range(3)) / len(rows)

    heading("detector", "twin", "array, µs", "dict", "ratio", "named tuple", "ratio")
    for name in ("never", *DETECTORS):
        for lang in LANGS:
            array = microseconds(name, lang, coded, list(coded[REFERENCE:]))
            others = [microseconds(name, lang, table, rows) for rows in named]
            row(name, lang, array, *(cell for x in others for cell in (x, x / array)))


def kinds() -> None:
    """Blocks of real and of alarming rows, beside stable Gaussian ones of the same shape."""
    schema, random = Schema(), np.random.default_rng(0)
    real = schema.fit_encode(flights())
    stable = random.normal(size=real.shape)
    levels = 3 * random.normal(size=(len(real) // ROWS_BETWEEN_SHIFTS + 1, real.shape[1]))
    shifting = stable + levels.repeat(ROWS_BETWEEN_SHIFTS, axis=0)[: len(real)]

    def nanoseconds(name: str, lang: str, rows: np.ndarray, nominal: Any = ()) -> float:
        def once() -> None:
            detector = make_detector(name, lang)
            detector.declare_nominal(nominal)
            detector.update_many(rows)

        return 1e9 * best_seconds(once, 3) / rows.size

    heading(
        "detector", "twin", "rows", "Gaussian, ns a value", "flights", "ratio", "shifts", "ratio"
    )
    for name in DETECTORS:
        for lang in LANGS:
            timed = partial(nanoseconds, name, lang)
            for count in (len(real), SHORT_STREAM):
                usual = timed(stable[:count])
                others = timed(real[:count], schema.nominal), timed(shifting[:count])
                row(name, lang, count, usual, *(cell for x in others for cell in (x, x / usual)))


def whole_run(name: str, lang: str, stream: Stream) -> float:
    """A method with a model of its own also predicts and refits in its twin's language."""
    result = evaluated(name, lang, stream)
    return (result.r_sum + result.r_bridge) / (result.rows - result.train)


def twins() -> None:
    """µs a row in blocks, as Java / Python. Further arguments choose detectors."""
    names = [x for x in REGISTRY if x in sys.argv] or [x for x in REGISTRY if x not in BASELINES]
    with tempfile.TemporaryDirectory() as folder:
        cases, apart = streams(folder), []
        heading("detector", *cases)
        for name in names:
            ways = {name: update_many}
            if REGISTRY[name].own_model:
                ways = {f"{name}, whole": whole_run, f"{name}, detection and bridge": run}
            for label, timed in ways.items():
                times = [[1e6 * timed(name, lang, x) for lang in LANGS] for x in cases.values()]
                row(label, *(f"{java:.3g} / {python:.3g}" for java, python in times))
                apart += [
                    f"{label} on {title} ({max(both) / min(both):.1f})"
                    for title, both in zip(cases, times)
                    if max(both) > max(1, 3 * min(both))
                ]
    print(f"\nOver 3 times apart, and over 1 µs: {'; '.join(apart) or 'none'}")


if __name__ == "__main__":
    run_parts(forms, kinds, twins)
