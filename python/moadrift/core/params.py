"""A detector's parameters: declared once, checked at construction."""

import math
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from moadrift.errors import InputError, listed

T = TypeVar("T", int, float, str)


@dataclass
class Param(Generic[T]):
    """A class attribute that each instance overrides with its checked value."""

    default: T
    low: float
    high: float
    help: str
    paper: T | None = None
    choices: tuple[str, ...] = ()
    tuned: bool = True
    """Whether `moadrift tune` searches it."""

    def __get__(self, instance: object, owner: type) -> T:
        return self.default

    def start_value(self, preset: str) -> T:
        return self.paper if preset == "paper" and self.paper is not None else self.default

    def checked(self, name: str, given: Any) -> Any:
        """The value in this parameter's type. Text is accepted for numbers."""
        if self.choices:
            if str(given).lower() not in self.choices:
                raise InputError(f"{name} must be one of {listed(self.choices)}, got '{given}'")
            return str(given).lower()
        try:
            number = math.nan if isinstance(given, bool) else float(given)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        whole = isinstance(self.default, int)
        if not self.low <= number <= self.high or (whole and number % 1):
            low, high = (np.format_float_positional(x, trim="-") for x in (self.low, self.high))
            kind = "whole number" if whole else "number"
            raise InputError(f"{name} must be a {kind} from {low} to {high}, got '{given}'")
        return int(number) if whole else number


def choice(
    choices: tuple[str, ...], help: str, paper: str | None = None, tuned: bool = True
) -> Param[str]:
    """The first choice is the default."""
    return Param(choices[0], 0, 0, help, paper, choices, tuned)


def preset_param() -> Param[str]:
    return choice(
        ("default", "paper"),
        "Where the other parameters start from: our defaults, or the published settings.",
        tuned=False,
    )


def interval_param(paper: int | None = None) -> Param[int]:
    help = "The expected number of stable rows between false alarms."
    return Param(10_000_000, 100, 1e9, help, paper)


def dependence_param() -> Param[str]:
    help = "Whether to allow for the memory that each feature shows in the reference."
    return choice(("allow", "ignore"), help, paper="ignore")


def declared_params(owner: type) -> dict[str, Param[Any]]:
    return {
        name: value
        for ancestor in reversed(owner.__mro__)
        for name, value in vars(ancestor).items()
        if isinstance(value, Param)
    }


def resolve(declared: dict[str, Param[Any]], given: dict[str, Any]) -> dict[str, Any]:
    """Every parameter's value: as given, or else from the preset."""
    for name in given:
        if name not in declared:
            raise InputError(f"no parameter '{name}'; it has {listed(declared) or 'none'}")
    values = {name: declared[name].checked(name, value) for name, value in given.items()}
    preset = values.get("preset", "default")
    return {name: values.get(name, param.start_value(preset)) for name, param in declared.items()}
