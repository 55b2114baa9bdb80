"""`moadrift list` and `moadrift datasets`."""

import json
import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moadrift.cli import options

if TYPE_CHECKING:
    from moadrift.core.detector import Detector

GROUPS = {
    "default": "The default: start here",
    "budget": "To keep a model accurate on a budget of labels",
    "installed": "From other packages and jars",
    "features": "Published methods that need only features",
    "model": "Published methods that watch a model",
    "own model": "Published methods with a model of their own",
    "baseline": "Baselines, which read no data",
}


def list_detectors(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Only these, with each parameter's meaning."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the detectors, what each needs, and its parameters."""
    from moadrift.registry import all_detectors, find_detector

    found = [(name.lower(), find_detector(name)) for name in names] if names else all_detectors()
    detectors = sorted(found, key=lambda each: list(GROUPS).index(_group(each[1])))
    if as_json:
        print(json.dumps([_entry(*each) for each in detectors], indent=1))
        return
    heading = None
    for name, detector in detectors:
        group = _group(detector)
        if not names and group != heading:
            print("\n" * bool(heading) + f"== {GROUPS[heading := group]} ==")
        _show(name, detector, in_full=bool(names) or group == "default")
    if not names:
        print(
            f"\nIf in doubt, use {detectors[0][0]}. `moadrift list NAME` explains each parameter."
        )


def _group(detector: "Detector") -> str:
    from moadrift.core.config import DEFAULT_DETECTOR
    from moadrift.core.detector import is_ours
    from moadrift.detectors import BASELINES

    if not is_ours(detector):
        return "installed"
    if detector.name == DEFAULT_DETECTOR:
        return "default"
    if detector.name in BASELINES:
        return "baseline"
    if detector.handling == "budget":
        return "budget"
    if detector.own_model:
        return "own model"
    return "features" if detector.needs == "features" else "model"


def _entry(name: str, detector: "Detector") -> dict[str, Any]:
    from moadrift.core.params import declared_params
    from moadrift.registry import langs_of

    return {
        "name": name,
        "group": _group(detector),
        "needs": detector.needs,
        "langs": langs_of(detector),
        "summary": (getattr(detector, "original", detector).__doc__ or "").partition("\n")[0],
        "params": {key: x.default for key, x in declared_params(type(detector)).items()},
    }


def _show(name: str, detector: "Detector", in_full: bool) -> None:
    from moadrift.core.params import declared_params

    entry, params = _entry(name, detector), declared_params(type(detector))
    print(f"{name} (needs {entry['needs']}; {', '.join(entry['langs'])})\n  {entry['summary']}")
    if in_full:
        for key, param in params.items():
            print(f"    {f'{key}={param.default}':<20} {param.description}")
    elif params:
        settings = (
            f"{key}={param.default}" + f"[paper:{param.paper}]" * (param.paper is not None)
            for key, param in params.items()
        )
        print(textwrap.indent(textwrap.fill(" ".join(settings), 96), "    "))


def datasets() -> None:
    """List the data sets that can be named as a stream, with their credit."""
    from moadrift.streams.catalogue import CATALOGUE

    for data_set in CATALOGUE.values():
        print(f"{data_set.name}: {data_set.summary}\n  {data_set.credit}")
