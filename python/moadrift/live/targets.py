"""Translates between a user's labels and the loop's numbers, in both directions."""

import math
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from moadrift.core.contract import Floats, Probabilities
from moadrift.core.schema.tables import plain
from moadrift.errors import InputError, listed


class Targets:
    """Codes labels, and when called gives them back. A regressor's are their own codes."""

    def __init__(self, model: Any, regresses: bool) -> None:
        self.regresses = regresses
        self.codes: dict[Hashable, int] = {}
        self.encode(getattr(model, "classes_", ()))
        self.fitted = list(self.codes)

    @property
    def classes(self) -> list[Any]:
        """The model's own, in its order, and then the others as they first appeared."""
        return list(dict.fromkeys([*self.fitted, *self.codes]))

    def encode(self, labels: Iterable[Any]) -> Floats:
        """If one label is refused, no new class is kept."""
        known = len(self.codes)
        code = _number if self.regresses else self._code
        try:
            return np.array([code(plain(label)) for label in labels], float)
        except InputError:
            self.forget_after(known)
            raise

    def forget_after(self, count: int) -> None:
        self.codes = dict(list(self.codes.items())[:count])

    def __call__(self, codes: Floats) -> np.ndarray:
        return codes if self.regresses else np.array(list(self.codes))[codes.astype(int)]

    def by_code(self, probabilities: Probabilities) -> Floats:
        """Gives a column for every code."""
        table = np.zeros((len(probabilities.rows), len(self.codes)))
        table[:, probabilities.classes.astype(int)] = probabilities.rows
        return table

    def by_class(self, by_code: Floats) -> Floats:
        """Puts those columns in the order of `classes`."""
        return by_code[:, [self.codes[name] for name in self.classes]]

    def _code(self, label: Any) -> float:
        if label is None:
            return math.nan
        if not (isinstance(label, str) or (isinstance(label, int | float) and label % 1 == 0)):
            raise InputError(f"expected a word or a whole number as a label, got {label!r}")
        # "1" beside 1 would silently be another class.
        if isinstance(label, str) != isinstance(next(iter(self.codes), label), str):
            known = listed(map(repr, self.codes), 5)
            raise InputError(f"expected a label of the same type as {known}, got {label!r}")
        whole = isinstance(label, float) and type(next(iter(self.codes), None)) is int
        return self.codes.setdefault(int(label) if whole else label, len(self.codes))


def _number(label: Any) -> float:
    if label is None:
        return math.nan
    if not (isinstance(label, int | float) and math.isfinite(label)):
        raise InputError(f"expected a finite number as a label, got {label!r}")
    return label
