"""A detector's parameters: declared once, checked at construction."""

import inspect
import math
import re
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from moadrift.errors import InputError, listed

T = TypeVar("T", int, float, str)


@dataclass
class Param(Generic[T]):
    """Declares a parameter: a class attribute that each instance overrides with its checked value.

    Args:
        default: Its type is the parameter's type.
        low: The least value allowed.
        high: The greatest.
        help: One sentence for `help()` and `moadrift list`.
        paper: The value under `preset=paper`, if it differs.
        choices: The words allowed, in place of a range.
        tuned: Whether `moadrift tune` searches it.
        published: False where `paper` is our reconstruction, and no publication gives it.

    Examples:
        >>> window = Param(500, 5, 1e6, "Rows in the window.", paper=100)
        >>> window.checked("window", "200"), window.start_value("paper")
        (200, 100)
    """

    default: T
    low: float
    high: float
    help: str
    paper: T | None = None
    choices: tuple[str, ...] = ()
    tuned: bool = True
    published: bool = True

    def __get__(self, instance: object, owner: type) -> T:
        return self.default

    if TYPE_CHECKING:  # gives the type of the constructor's keyword

        def __set__(self, instance: object, value: T) -> None: ...

    @property
    def description(self) -> str:
        """The help, and the preset's value with its origin."""
        if self.paper is None:
            return self.help
        origin = "as published" if self.published else "our reconstruction"
        return f"{self.help} preset=paper has {shown(self.paper)} ({origin})."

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
            low, high = shown(self.low), shown(self.high)
            kind = "whole number" if whole else "number"
            raise InputError(f"{name} must be a {kind} from {low} to {high}, got '{given}'")
        return int(number) if whole else number


def shown(value: float | str) -> str:
    """Spells a value as Java's `ParamOption` does."""
    return value if isinstance(value, str) else np.format_float_positional(value, trim="-")


def choice(
    choices: tuple[str, ...],
    help: str,
    paper: str | None = None,
    tuned: bool = True,
    published: bool = True,
) -> Param[str]:
    """Declares a parameter that is one of a few words. The first is the default."""
    return Param(choices[0], 0, 0, help, paper, choices, tuned, published)


def preset_param() -> Param[str]:
    return choice(
        ("default", "paper"),
        "Where the other parameters start from: our defaults, or the paper's method.",
        tuned=False,
    )


def interval_param(paper: int | None = None) -> Param[int]:
    help = "The expected number of stable rows between false alarms (ARL0)."
    return Param(10_000_000, 100, 1e9, help, paper)


def dependence_param() -> Param[str]:
    help = "Whether to allow for the autocorrelation that each feature shows in the reference."
    return choice(("allow", "ignore"), help, paper="ignore")


def declared_params(owner: type) -> dict[str, Param[Any]]:
    return {
        name: value
        for ancestor in reversed(owner.__mro__)
        for name, value in vars(ancestor).items()
        if isinstance(value, Param)
    }


def resolve(declared: dict[str, Param[Any]], given: dict[str, Any]) -> dict[str, Any]:
    """Gives every parameter its value: as given, or else, as for None, from the preset."""
    for name in given:
        if name not in declared:
            raise InputError(f"no parameter '{name}'; it has {listed(declared) or 'none'}")
    values = {name: declared[name].checked(name, x) for name, x in given.items() if x is not None}
    preset = values.get("preset", "default")
    return {name: values.get(name, param.start_value(preset)) for name, param in declared.items()}


def show_params(owner: Any) -> None:
    """Puts a class's parameters in its signature and its docstring, for `help()` and IDEs."""
    params = declared_params(owner)
    *fixed, _ = list(inspect.signature(owner.__init__).parameters.values())[1:]
    keyword = inspect.Parameter.KEYWORD_ONLY
    keywords = [
        inspect.Parameter(name, keyword, default=param.default, annotation=type(param.default))
        for name, param in params.items()
        if name not in {each.name for each in fixed}
    ]
    owner.__signature__ = inspect.Signature([*keywords, *fixed])
    if not (owner.__doc__ and params):
        return
    lines = ["Args:"]
    for name, param in params.items():
        allowed = " or ".join(param.choices) or f"{shown(param.low)} to {shown(param.high)}"
        text = f"{name} ({allowed}): {param.description}"
        lines += textwrap.wrap(text, 92, initial_indent="    ", subsequent_indent="        ")
    sections = r"\n\n(?=Examples?:|References?:|>>>)"
    purpose, *rest = re.split(sections, inspect.cleandoc(owner.__doc__), maxsplit=1)
    owner.__doc__ = "\n\n".join([purpose, "\n".join(lines), *rest])
