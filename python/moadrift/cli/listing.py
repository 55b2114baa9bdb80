"""`moadrift list` and `moadrift datasets`."""

import json
import zipfile
from typing import Any

from moadrift.bridge import DETECTOR_PACKAGE, PLUGIN_JAR
from moadrift.cli import options


def list_detectors(as_json: options.Json = False) -> None:
    """List the detectors, what each needs, and its parameters."""
    from moadrift.core.params import declared_params
    from moadrift.detectors import REGISTRY

    # The jar's index tells which have a Java twin, without starting Java.
    with zipfile.ZipFile(PLUGIN_JAR) as jar:
        classes = {name.replace("/", ".").removesuffix(".class") for name in jar.namelist()}
    entries: list[dict[str, Any]] = [
        {
            "name": name,
            "needs": detector.needs,
            "langs": ["java"] * (f"{DETECTOR_PACKAGE}.{detector.__name__}" in classes) + ["python"],
            "summary": (detector.__doc__ or "\n").splitlines()[0],
            "params": {key: param.default for key, param in declared_params(detector).items()},
        }
        for name, detector in REGISTRY.items()
    ]
    if as_json:
        print(json.dumps(entries, indent=1))
        return
    for entry in entries:
        print(f"{entry['name']} (needs {entry['needs']}; {', '.join(entry['langs'])})")
        print(f"  {entry['summary']}")
        for key, param in declared_params(REGISTRY[entry["name"]]).items():
            paper = "" if param.paper is None else f" Paper: {param.paper}."
            print(f"    {f'{key}={param.default}':<20} {param.help}{paper}")
        print()


def datasets() -> None:
    """List the data sets that can be named as a stream, with their credit."""
    from moadrift.streams.catalogue import CATALOGUE

    for data_set in CATALOGUE.values():
        print(f"{data_set.name}: {data_set.summary}\n  {data_set.credit}")
