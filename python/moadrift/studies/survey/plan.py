"""What the survey runs: every registered detector and its rivals, on four kinds of stream."""

from dataclasses import replace
from pathlib import Path

from moadrift.bench.grid_file import GridFile, Part, Stream
from moadrift.bridge.toolchain import cache_folder
from moadrift.core.params import declared_params
from moadrift.detectors import BASELINES, REGISTRY
from moadrift.streams.generate.recipe import Recipe
from moadrift.streams.generate.signals import SIGNALS

TITLE = "A survey of drift detectors: quality and cost"
MODEL = "hoeffding-tree"
PUBLISHED = ":preset=paper"
SUPERVISED = ["ADWINChangeDetector", "DDM", "EDDM", "HDDM_A_Test", "PageHinkleyDM", "RDDM"]
BUDGET = 0.1
ROWS, TRAIN, TOLERANCE, SECONDS_FOR_A_CELL = 20_000, 500, 2000, 60
SEEDS = 3

# Four changes, back and forth, out of step with every batch and stride.
_SHIFT = Recipe("mean", ROWS, list(range(4567, 18_000, 4051)), recurring=True)
CHANGES = {
    "mean": _SHIFT,
    "spread": replace(_SHIFT, kind="spread"),
    "correlation": replace(_SHIFT, kind="correlation"),
    "category": replace(_SHIFT, kind="category"),
    "one-in-30": replace(_SHIFT, features=30, moved=1),
    "smooth-mean": replace(_SHIFT, signal="autoregressive"),
    "labels": replace(_SHIFT, kind="sine"),
}
STATIONARY = {signal: Recipe("mean", ROWS, [], signal=signal) for signal in SIGNALS}
REAL = {
    "insects": "insects", "abrupt-insects": "abrupt-insects", "electricity": "electricity",
    "covertype": "covertype", "gas": "gas-sensor-batches1-6.arff.gz", "outdoor": "outdoor.arff.gz",
    "ozone": "ozone.arff.gz", "bike": "bike.arff.gz",
}  # fmt: skip
"""Data sets by name, and files that only a folder of data can supply."""
COST = "cost"
GENERATED = CHANGES | STATIONARY | {COST: Recipe("mean", ROWS, [], features=50)}


def all_methods() -> list[str]:
    """Lists each detector at its defaults and as published, then its rivals."""
    specs = []
    for name in REGISTRY.keys() - BASELINES:
        specs += [name, name + PUBLISHED][: 1 + ("preset" in declared_params(REGISTRY[name]))]
    return [*sorted(specs), *(f"moa:{name}" for name in SUPERVISED), "random", "no-change"]


def grid_file(
    methods: list[str] | None, seeds: int | None, data: Path, only: list[str] | None
) -> GridFile:
    """Plans the survey, and writes its generated streams, or `only` some, into the cache.

    Twins give the same alarms, so both languages, and memory, are measured on one stream only.
    """
    methods = methods or all_methods()
    each_seed = list(range(seeds or SEEDS))
    known = [_generated(name, each_seed, only) for name in CHANGES | STATIONARY]
    real = [
        Stream(name=name, path=str(data / path) if "." in path else path)
        for name, path in REAL.items()
    ]
    learning = {
        "streams": real,
        "seeds": each_seed,
        "detectors": ["never"],
        "handling": "incremental",
    }
    parts = [
        {"streams": known + real, "seeds": each_seed},
        learning,
        learning | {"budget": BUDGET},
        learning | {"budget": BUDGET, "query": "uncertainty"},
        {"streams": [_generated(COST, [0], only)], "langs": ["java", "python"], "memory": True},
    ]
    return GridFile.model_validate({
        "title": TITLE, "detectors": methods, "models": [MODEL], "rows": ROWS, "memory": False,
        "train": TRAIN, "tolerance": TOLERANCE, "time_limit": SECONDS_FOR_A_CELL,
        "part": [Part.model_validate(part) for part in parts],
    })  # fmt: skip


def _generated(name: str, seeds: list[int], only: list[str] | None) -> Stream:
    folder = cache_folder() / "survey"
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds if not only or name in only else []:
        # Streams that shared their noise would count one false alarm several times.
        own_seed = 100 * seed + list(GENERATED).index(name)
        replace(GENERATED[name], seed=own_seed).save(folder / f"{name}-{seed}.arff")
    return Stream(name=name, path=str(folder / f"{name}-{{seed}}.arff"))
