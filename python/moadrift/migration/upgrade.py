"""Turns old objects into today's: by a step where there is one, and else field by field."""

import copy
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from moadrift.core import saving
from moadrift.core.contract import Setting
from moadrift.core.detector import Detector, is_ours
from moadrift.core.learners import as_learner
from moadrift.core.params import declared_params
from moadrift.core.schema import Schema
from moadrift.core.state import TAG, capture, class_of, hyphenated
from moadrift.detectors import REGISTRY
from moadrift.errors import InputError
from moadrift.migration import java_stream
from moadrift.migration.old import Old, is_option
from moadrift.migration.pickles import unpickled

_STEPS: dict[tuple[bool, str], Callable[..., Any]] = {}
_REPLAYS: dict[str, Callable[[Old, Detector], None]] = {}
_OLD_DETECTORS = (
    "ABCD BDCP BNDM C2D2 CSDDM CVM D3 Energy Frugal HDDDM IBDD IKS KDQ KS KSWIN MD3 MMD MW NNDVI"
    " Never OCDD PCACD Periodic Pinage PythonDetector SAND SPLL STUDD Sampled TTest Wasserstein"
    r" Abstract\w+(Test|Detector)"
)
_OUR_JAVA = re.compile(
    rf"moadrift\..*|moa\.classifiers\.core\.driftdetection\.({_OLD_DETECTORS.replace(' ', '|')})"
    r"(\$.*)?"
)
_MODULES = {f"moadrift.detectors.{name}" for name in REGISTRY}
_CALLERS = ("model", "threads", "alarm", "rows_seen", "_coder", "_nominal", "_started")
"""What every Python detector kept beside its method's state."""


def step(*class_names: str, lang: str = "") -> Callable[[Callable[..., Any]], Any]:
    """Registers `function(old, upgrade)` for old classes, of both languages unless one is named.

    It returns an `Old` with today's names, such as `old.changed(...)`, or a finished object.
    """

    def register(function: Callable[..., Any]) -> Any:
        for name in class_names:
            for in_java in {"": (False, True), "python": (False,), "java": (True,)}[lang]:
                _STEPS[in_java, name] = function
        return function

    return register


def replay(*names: str) -> Callable[[Callable[[Old, Detector], None]], Any]:
    """Registers `function(old, new)` for detectors whose state has another form today.

    `new` is of the same language and parameters, and is started. The function gives it the old
    reference and window through `learn` and `scan`.
    """

    def register(function: Callable[[Old, Detector], None]) -> Any:
        _REPLAYS.update(dict.fromkeys(names, function))
        return function

    return register


class Upgrade:
    """One walk over a file's old objects."""

    def __init__(self) -> None:
        self.setting: Setting | None = None
        """The stream's, once its detector has started."""
        self.shared: dict[str, Any] = {}
        """What one step leaves for another."""
        self._memo: dict[Any, Any] = {"upgrade": self}
        self._kept: list[Any] = []

    def python(self, value: Any) -> Any:
        """Gives today's form of any old Python value."""
        if id(value) in self._memo:
            return self._memo[id(value)]
        self._kept.append(value)
        if isinstance(value, Detector):
            return self._detector(value)
        if not isinstance(value, Old):
            return copy.deepcopy(value, self._memo)
        change = _STEPS.get((False, value.class_name))
        new = change(value, self) if change else value
        self._memo[id(value)] = self._object(new, value) if isinstance(new, Old) else new
        return self._memo[id(value)]

    def keep(self, finished: Any) -> Any:
        """Marks an object as today's already, so that it is not converted."""
        self._memo[id(finished)] = finished
        return finished

    def java(self, stream: bytes | Old) -> Any:
        """Gives today's form of an old Java object."""
        from moadrift.bridge.crossing import restore_java

        walk = _JavaWalk(self)
        plain = walk.plain(read_java(stream) if isinstance(stream, bytes) else stream)
        return restore_java(saving.encode(plain), walk.guests)

    def begin(self, detector: Old) -> None:
        """Takes the setting from the detector that users called."""
        fields = detector.as_dict()
        if fields.get("_started"):
            coder = fields["_coder"]
            nominal = fields.get("_nominal") or tuple(i in coder.codes for i in range(coder.width))
            learner = as_learner(self.python(fields.get("model", "forest")))
            self.setting = Setting(nominal, learner, threads=fields.get("threads", 1))

    def let_alarm(self, twin: Detector) -> None:
        """Shortens an interval at which the detector could never alarm, as today's refuse that."""
        if not self.setting or twin.name not in _REPLAYS:
            return
        while (twin.get_params().get("false_alarm_interval") or 0) >= 1000:
            with suppress(InputError):
                return twin.copy().start(self.setting)
            vars(twin)["false_alarm_interval"] //= 10

    def replayed(self, old: Old, new: Detector) -> Detector:
        if self.setting:
            new.start(self.setting)
            _REPLAYS[new.name](old, new)
        return new

    def _object(self, new: Old, old: Old) -> Any:
        kind, fields = class_of(hyphenated(new.class_name)), new.as_dict()
        if "tuple_items" in fields:
            return kind(*map(self.python, fields["tuple_items"]))
        made = self._memo[id(old)] = object.__new__(kind)
        for name, value in fields.items():
            object.__setattr__(made, name, self.python(value))
        if hasattr(made, "restored"):
            made.restored()
        return made

    def _detector(self, detector: Detector) -> Detector:
        """Changes in place one that the pickle filled with its old fields."""
        self._memo[id(detector)] = detector
        ancestor: Any = next((x for x in type(detector).__mro__ if x.__module__ in _MODULES), None)
        old = Old(ancestor.__name__ if ancestor else "", **vars(detector))
        self.begin(old)
        params = {k: x for k, x in vars(detector).items() if k in declared_params(type(detector))}
        fields = old.as_dict()
        if change := _STEPS.get((False, old.class_name)):
            fields = change(old, self).as_dict()
        feed = _REPLAYS.get(ancestor.name) if ancestor else None
        fields = {key: value for key, value in fields.items() if key not in _CALLERS}
        if feed:  # only the fields of a user's subclass are kept
            fields = {k: x for k, x in fields.items() if k[0] != "_" and not isinstance(x, Old)}
            fields = {} if is_ours(detector) else fields
        vars(detector).clear()
        detector._saved_params = params
        if feed and self.setting:
            self.let_alarm(detector)
            detector.start(self.setting)
            feed(old, detector)
        vars(detector).update({key: self.python(value) for key, value in fields.items()})
        self.restore_callers(old, detector)
        return detector

    def restore_callers(self, old: Old, new: Detector) -> None:
        """Carries over what users' calls kept beside the method's state."""
        fields = {key: value for key, value in old.as_dict().items() if key in _CALLERS}
        coder = fields.pop("_coder", None)
        vars(new).update({key: self.python(value) for key, value in fields.items()})
        if coder:
            new._schema = Schema.from_codes(coder.names, coder.width, coder.codes, coder.classes)
        if new._started and self.setting:
            new._stream_width = self.setting.width


def read_java(stream: bytes) -> Any:
    return java_stream.Reader(_OUR_JAVA).value(java_stream.parse(stream))


class _JavaWalk:
    """From old Java objects to today's plain data."""

    def __init__(self, upgrade: Upgrade) -> None:
        self.upgrade, self.guests = upgrade, list[Any]()
        self._seen: dict[int, tuple[Any, Any]] = {}

    def plain(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if id(value) not in self._seen:
            node: Any = [] if isinstance(value, list | tuple) else {}
            self._seen[id(value)] = value, node
            if isinstance(node, list):
                node.extend(map(self.plain, value))
            else:
                node.update(self._described(value))
        return self._seen[id(value)][1]

    def _described(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            return capture(np.ascontiguousarray(value))
        if isinstance(value, dict):
            keys, values = self.plain(list(value)), self.plain(list(value.values()))
            return {TAG: "map", "keys": keys, "values": values}
        if isinstance(value, java_stream.Item):
            return {TAG: "serialised", "bytes": java_stream.rewritten(value), "holds": []}
        if not isinstance(value, Old):
            self.guests.append(value)
            return {TAG: "guest", "index": len(self.guests) - 1}
        if value.class_name == "Handle":
            port = self.upgrade.python(unpickled(value.as_dict()["written"][0].tobytes()))
            return {TAG: "handle", "port": self.plain(port)}
        change = _STEPS.get((True, value.class_name))
        new = change(value, self.upgrade) if change else value
        if not isinstance(new, Old):
            return self._described(new)
        if "moa_rows" in vars(new):
            return self._detector(new)
        tag = hyphenated(new.class_name).replace("$", "-")
        return {TAG: tag} | {key: self.plain(x) for key, x in new.as_dict().items()}

    def _detector(self, old: Old) -> dict[str, Any]:
        from moadrift.bridge.java_detector import JavaDetector

        name, fields, params = old.class_name.lower(), {}, {}
        for key, value in old.as_dict().items():
            if is_option(value):
                params[vars(value)["name"]] = vars(value)["given"]
            elif not key.startswith("moa_") and not key.endswith("_option"):
                fields[key] = value
        if name in REGISTRY:
            twin = REGISTRY[name]()
            twin._ruled_out = ()
            twin._saved_params = params
            params = twin.get_params()
            if name in _REPLAYS:
                self.upgrade.let_alarm(twin)
                return self._described(self.upgrade.replayed(old, JavaDetector(twin)))
        return {TAG: name, "params": params} | {k: self.plain(x) for k, x in fields.items()}
