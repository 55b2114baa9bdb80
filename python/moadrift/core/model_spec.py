"""What `--model` can name. Checking a name here needs neither Java nor a stream."""

from typing import Any

from moadrift.core.params import Param, resolve
from moadrift.core.spec import parse_spec
from moadrift.errors import InputError

MOA_MODELS = {"hoeffding-tree": "trees.HoeffdingTree"}
SIMULATION = {
    "accuracy": Param(0.9, 0, 1, "The share of rows that it gets right."),
    "accuracy_drop": Param(0.3, 0, 1, "How far that falls at a change, until it is refitted."),
    "confidence": Param(0.9, 0, 1, "Its mean confidence."),
    "confidence_drop": Param(0.2, 0, 1, "How far that falls at a change."),
    "predict_us": Param(0.0, 0, 1e6, "Microseconds to predict a row."),
    "fit_ms": Param(0.0, 0, 1e6, "Milliseconds to fit."),
}


def moa_model(model: Any) -> str | None:
    """The MOA option string of a model, or None if it is not MOA's."""
    if not isinstance(model, str):
        return None
    return model.removeprefix("moa:") if model.startswith("moa:") else MOA_MODELS.get(model)


def is_simulated(model: Any) -> bool:
    return isinstance(model, str) and model.partition(":")[0] == "simulated"


def simulation(spec: str) -> dict[str, float]:
    try:
        values = resolve(SIMULATION, parse_spec(spec)[1])
        for name in ("accuracy", "confidence"):
            if values[f"{name}_drop"] > values[name]:
                raise InputError(f"{name}_drop must be at most {name}, {values[name]}")
    except InputError as fault:
        raise InputError(f"simulated: {fault}") from None
    return values
