"""`moadrift scaling`."""

import json
import sys
from typing import Annotated, Any

import typer

from moadrift.cli import options


def scaling(
    detector: Annotated[
        list[str] | None, typer.Option(metavar="SPEC", help="Repeat it for several. Default: all.")
    ] = None,
    lang: options.Lang = None,
    rows: Annotated[int, typer.Option(min=100, max=10**6, help="The shortest stream.")] = 20_000,
    as_json: options.Json = False,
) -> None:
    """Measure how time and memory grow with rows, features and window."""
    from moadrift.bench.scaling import measure_growth
    from moadrift.cli.results_table import print_table
    from moadrift.detectors import BASELINES, REGISTRY
    from moadrift.registry import detector_and_lang

    specs = detector or [name for name in REGISTRY if name not in BASELINES]
    langs = options.languages(lang) if lang else [None]
    methods = [(spec, detector_and_lang(spec, each)[1]) for spec in specs for each in langs]
    entries: list[dict[str, Any]] = []
    for spec, each in methods:
        print(f"{spec} in {each}", file=sys.stderr)
        for found in measure_growth(spec, each, rows):
            fitted = {"time": found.time, "memory": found.memory, "mismatches": found.mismatches}
            entries.append({"detector": spec, "lang": each} | found._asdict() | fitted)
    if as_json:
        print(json.dumps(entries))
        return
    print("Exponents of growth: 0 is constant and 1 is proportional. Declared ones are bounds.\n")
    headings = [
        "detector",
        "lang",
        "with",
        "from",
        "to",
        "R_DD",
        "declared",
        "state",
        "declared",
        "",
    ]
    print_table(headings, map(_cells, entries), left=3)


def _cells(entry: dict[str, Any]) -> list[str]:
    flag = f"MISMATCH: {' and '.join(entry['mismatches'])}" if entry["mismatches"] else ""
    sizes = [f"{entry['sizes'][end]:,}" for end in (0, -1)]
    growth = [
        text
        for name in ("time", "memory")
        for text in (f"{entry[name]:.2f}", str(entry[f"declared_{name}"]))
    ]
    return [entry["detector"], entry["lang"], entry["axis"], *sizes, *growth, flag]
