"""`multiscale` against the quickest installable detectors, at equal measured false-alarm rates.

Every method gets 400 reference rows. Its threshold is set so that it raises an alarm in the same
number of the same stable streams. `real` needs skab.parquet and insects-gradual.parquet in the
folder that MOADRIFT_DATA names, or in its `tables`.
"""

import json
import os
import pickle
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import HERE, ONE_THREAD, heading, peer_python, row, run_parts
from moadrift import make_detector
from scipy.stats import gmean

PEERS = ("gridcp", "changepoint-online", "alibi-detect")
REFERENCE, ROWS, RUNS = 400, 500, 30
# Of 40 stable streams, 8 raise an alarm: one false alarm in about 2,200 rows.
STABLE, ALARMING = 40, 8
# By features and whether they are categories.
KINDS = {
    (10, False): ("mean", "spread", "correlation"),
    (10, True): ("category",),
    (100, False): ("one-in-100",),
}
SKAB_WINDOW, INSECTS_CHANGE, INSECTS_WINDOW = 60, 14_028, 1000
Stream = tuple[np.ndarray, np.ndarray]


def stream(kind: str, features: int, nominal: bool, seed: int) -> Stream:
    """Half of ten features change from the first row after the reference, or one of a hundred."""
    random, shape = np.random.default_rng([seed, *kind.encode()]), (REFERENCE + ROWS, features)
    values = random.integers(4, size=shape).astype(float) if nominal else random.normal(size=shape)
    late = values[REFERENCE:, :5]
    if kind == "mean":
        late += 1
    elif kind == "spread":
        late *= 2
    elif kind == "correlation":
        late[:, 1:] = 0.76 * late[:, :1] + 0.65 * late[:, 1:]
    elif kind == "category":
        late[random.random(late.shape) < 1 / 3] = 0
    elif kind == "one-in-100":
        late[:, 0] += 1
    return values[:REFERENCE], values[REFERENCE:]


def ours(spec: str, each: Stream, nominal: bool = False) -> list[int]:
    detector = make_detector(spec)
    detector.declare_nominal([nominal] * each[0].shape[1])
    return detector.fit(each[0]).update_many(each[1])


def calibrated(stable: list[Stream], nominal: bool) -> str:
    """Gives the spec with the shortest interval at which no more streams than allowed alarm."""
    specs = (f"multiscale:false_alarm_interval={round(100 * 1.1**i)}" for i in range(100))
    return next(x for x in specs if sum(bool(ours(x, s, nominal)) for s in stable) <= ALARMING)


def peers(
    stable: list[Stream], streams: dict[str, list[Stream]], nominal: bool, real: bool
) -> dict[str, Any]:
    """The peers take only numbers, so they get categories as three indicators each."""

    def plain(each: list[Stream]) -> list[Any]:
        coded = [[np.hstack([x == i for i in range(3)]) if nominal else x for x in s] for s in each]
        return [[(1.0 * part).tolist() for part in parts] for parts in coded]

    task = {"stable": plain(stable), "alarming": ALARMING, "real": real}
    task["streams"] = {name: plain(each) for name, each in streams.items()}
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "task")).write_bytes(pickle.dumps(task))
        for package in PEERS:
            command = [peer_python(package), HERE / "delay_peers.py", package, path]
            output = subprocess.check_output(command, env=os.environ | ONE_THREAD)
            found |= {f"{package}: {k}": x for k, x in json.loads(output.splitlines()[-1]).items()}
    return found


def delays() -> None:
    """Mean rows to the alarm. A miss counts as 500."""
    table: dict[str, dict[str, float]] = {}
    for (features, nominal), kinds in KINDS.items():
        stable = [stream("stable", features, nominal, seed) for seed in range(STABLE)]
        changed = {k: [stream(k, features, nominal, seed) for seed in range(RUNS)] for k in kinds}
        spec = calibrated(stable, nominal)
        own = {
            kind: [min(ours(spec, each, nominal), default=ROWS - 1) + 1 for each in streams]
            for kind, streams in changed.items()
        }
        for name, found in ({"multiscale": own} | peers(stable, changed, nominal, False)).items():
            table.setdefault(name, {}).update({kind: np.mean(found[kind]) for kind in kinds})
    kinds = list(table["multiscale"])
    heading("Method", *kinds, "Geometric mean")
    for name, means in table.items():
        cells = [means.get(kind, float(ROWS)) for kind in kinds]
        row(name, *(round(x, 1) for x in (*cells, gmean(cells))))


def real() -> None:
    """SKAB's experiments are scored one by one. A change is found by an alarm in its window."""
    folder = Path(os.environ["MOADRIFT_DATA"])
    skab, insects = (
        pd.read_parquet(next(folder.rglob(f"{name}.parquet")))
        for name in ("skab", "insects-gradual")
    )
    experiments = [part for _, part in skab.groupby("experiment", observed=True)]
    labels = ["datetime", "experiment", "anomaly", "changepoint"]
    sets = {
        "SKAB": [
            (x.drop(columns=labels), np.flatnonzero(x.changepoint), SKAB_WINDOW)
            for x in experiments
        ],
        "insects-gradual": [
            (insects.drop(columns="class"), np.array([INSECTS_CHANGE]), INSECTS_WINDOW)
        ],
    }
    heading("Data", "Method", "Changes found", "Other alarms")
    for data, parts in sets.items():
        streams = [tuple(np.split(frame.to_numpy(float), [REFERENCE])) for frame, *_ in parts]
        stable = [stream("stable", parts[0][0].shape[1], False, seed) for seed in range(STABLE)]
        specs = ("multiscale", calibrated(stable, False), "iks")
        found = {spec: [ours(spec, each) for each in streams] for spec in specs}
        found |= {k: x[data] for k, x in peers(stable, {data: streams}, False, True).items()}
        for name, alarms in found.items():
            hits = others = 0
            for rows, (_, changes, window) in zip(alarms, parts):
                late = np.array(rows)[:, None] + REFERENCE - changes
                within = (late >= 0) & (late < window)
                hits += within.any(axis=0).sum()
                others += (~within.any(axis=1)).sum()
            row(data, name, f"{hits} of {sum(len(part[1]) for part in parts)}", others)


if __name__ == "__main__":
    run_parts(delays, real)
