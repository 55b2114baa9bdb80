"""`moadrift list` and `moadrift datasets`."""

import json
from typing import Any

from moadrift.cli import options


def list_detectors(as_json: options.Json = False) -> None:
    """List the detectors, what each needs, and its parameters."""
    from moadrift.core.params import declared_params
    from moadrift.registry import all_detectors, langs_of

    detectors = dict(all_detectors())
    params = {name: declared_params(type(detector)) for name, detector in detectors.items()}
    entries: list[dict[str, Any]] = [
        {
            "name": name,
            "needs": detector.needs,
            "langs": langs_of(detector),
            "summary": (getattr(detector, "original", detector).__doc__ or "").partition("\n")[0],
            "params": {key: param.default for key, param in params[name].items()},
        }
        for name, detector in detectors.items()
    ]
    if as_json:
        print(json.dumps(entries, indent=1))
        return
    for entry in entries:
        print(f"{entry['name']} (needs {entry['needs']}; {', '.join(entry['langs'])})")
        print(f"  {entry['summary']}")
        for key, param in params[entry["name"]].items():
            print(f"    {f'{key}={param.default}':<20} {param.description}")
        print()


def datasets() -> None:
    """List the data sets that can be named as a stream, with their credit."""
    from moadrift.streams.catalogue import CATALOGUE

    for data_set in CATALOGUE.values():
        print(f"{data_set.name}: {data_set.summary}\n  {data_set.credit}")
