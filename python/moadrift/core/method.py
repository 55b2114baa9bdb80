"""What a detection method declares and implements."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from moadrift.core.contract import Alarm, Block, Floats, Needs, Setting
from moadrift.core.params import declared_params, resolve, shown
from moadrift.core.spec import format_spec
from moadrift.core.state import saved
from moadrift.errors import InputError


class Growth(NamedTuple):
    """What the time per row and the memory grow in proportion to, at most.

    Each names any of `features` and one parameter, with spaces between. `moadrift scaling` checks.
    """

    time: str = ""
    memory: str = ""


@saved(params="_saved_params")
class Method:
    """The half of a `Detector` that its author writes: traits, parameters, `start` and `scan`."""

    name = ""
    lang = "python"
    needs: Needs = "features"
    reads_confidence = False
    reads_features = True
    reads_clock = False
    """Whether its rows end in their time, where the table has a clock; see `Setting.clock`."""
    handling = "replace"
    """What its alarms cause in the loop, unless the user chooses otherwise."""
    fits_models = False
    """Whether one of ours uses `Setting.learner`."""
    own_model = False
    offline = False
    """Whether it finds its alarms only after the whole stream, which is then run again."""
    growth = Growth()
    warms_up = False
    """Whether an evaluation first runs a throwaway copy on made-up rows, to compile hot code."""
    portable = False
    """Whether its Java twin saves the same names and values, so that either resumes a file."""

    _given: tuple[str, ...] = ()
    _ruled_out: tuple[str, ...] = ()

    # Its parameters.

    def _take_params(self, params: dict[str, Any]) -> None:
        self._given = tuple(name for name, value in params.items() if value is not None)
        try:
            vars(self).update(resolve(declared_params(type(self)), params))
            self.check_parameters()
        except InputError as fault:
            raise InputError(f"{self.name}: {fault}") from None

    def check_parameters(self) -> None:
        """Refuses combinations of parameters that cannot work."""

    def is_given(self, name: str) -> bool:
        """Says whether the user gave a parameter. Only refusals may depend on that."""
        return name in self._given

    def rule_out(self, *names: str, by: str) -> None:
        """Says that the value of the parameter `by` leaves these unused, and refuses any given."""
        self._ruled_out += names
        for name in filter(self.is_given, names):
            origin = "" if self.is_given(by) else ", which the preset has"
            raise InputError(f"{name} cannot apply with {by}={shown(getattr(self, by))}{origin}")

    def get_params(self) -> dict[str, Any]:
        """Gives each parameter's value, or None if it does not apply under these settings."""
        return {
            name: None if name in self._ruled_out else getattr(self, name)
            for name in declared_params(type(self))
        }

    @property
    def spec(self) -> str:
        """The shortest spec of these settings."""
        values = self.get_params()
        starts = {
            name: param.start_value("default" if name == "preset" else values.get("preset", ""))
            for name, param in declared_params(type(self)).items()
        }
        changed = {name: x for name, x in values.items() if x not in (None, starts[name])}
        return format_spec(self.name, changed)

    @property
    def _saved_params(self) -> dict[str, Any]:
        return self.get_params()

    @_saved_params.setter
    def _saved_params(self, values: dict[str, Any]) -> None:
        declared = declared_params(type(self))
        vars(self).update(resolve(declared, {k: x for k, x in values.items() if k in declared}))
        if is_ours(self):
            with suppress(InputError):  # what an earlier release accepted still opens
                self.check_parameters()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.spec}>"

    # Its work on coded rows.

    def start(self, setting: Setting) -> None:
        """Forgets everything and prepares for a stream."""

    def learn(self, reference: Block) -> None:
        """Takes the training rows as the reference; again after each refit, if it needs a model."""

    def scan(self, block: Block) -> Alarm | None:
        """Consumes rows up to and including the first alarm, whose row counts within the block."""
        raise NotImplementedError

    def current_statistic(self) -> float:
        return math.nan

    def closeness(self) -> float:
        """The latest test's statistic as a share of its threshold; NaN if it cannot tell."""
        return math.nan

    def rows_to_next_test(self) -> int:
        """How many rows can be scanned with no alarm before the last.

        Labels come in such steps, and `update` gives our own detectors their rows in them.
        """
        return 1

    def hindsight(self) -> list[Alarm]:
        """An offline method's alarms, counted from the first row that it saw."""
        return []

    def explanation(self) -> Floats:
        """For a heat map: lines of a row's number, then one value for each feature."""
        return np.empty((0, 0))


def is_ours(detector: Method) -> bool:
    """Says whether moadrift defines the detector's class. A user's subclass is not ours."""
    return type(detector).__module__.startswith("moadrift.detectors.")
