"""Carries blocks, alarms and saved objects between the languages, and books the time it takes."""

import math
import threading
from collections.abc import Callable
from time import perf_counter_ns
from typing import Any, TypeVar

import jpype
import jpype.nio
import numpy as np

from moadrift.bridge.jvm import java, translated_errors
from moadrift.core.contract import Alarm, Block, Change, Floats, Probabilities, Traits
from moadrift.core.state import saved

T = TypeVar("T")


def from_java(shared: Any) -> Block:
    """Views a `SharedBlock`. Its rows are valid only until Java sends another."""
    rows = np.frombuffer(shared.values()).reshape(-1, shared.width())
    labels, predictions = floats(shared.labels()), floats(shared.predictions())
    return Block(rows, labels, predictions, floats(shared.confidences()), int(shared.first()))


class _Outgoing(threading.local):
    """One direct buffer for each thread. A new one for each block would stay allocated until
    Java's collector, which cannot see its size, happened to run."""

    memory = np.empty(0, np.uint8)
    buffer: Any = None

    def holding(self, values: np.ndarray) -> Any:
        """The buffer, with the values at its start."""
        if self.buffer is None or values.nbytes > self.memory.nbytes:
            self.memory = np.empty(max(1, 2 * values.nbytes), np.uint8)
            self.buffer = jpype.nio.convertToDirectBuffer(self.memory)
        np.ndarray(values.shape, values.dtype, self.memory)[...] = values
        return self.buffer


OUTGOING = _Outgoing()


def to_java(block: Block) -> Any:
    buffer = OUTGOING.holding(np.asarray(block.rows, np.float64))
    return java("moadrift.bridge.SharedBlock").receive(
        buffer, *block.rows.shape, block.first, *map(doubles, block.columns)
    )


def floats(array: Any) -> Floats | None:
    return None if array is None else np.array(array)


def doubles(values: Floats | None) -> Any:
    return None if values is None else jpype.JArray(jpype.JDouble)(np.ascontiguousarray(values))


def alarm_from_java(alarm: Any) -> Alarm:
    start = alarm.start()
    return Alarm(
        int(alarm.row()),
        float(alarm.statistic()),
        float(alarm.threshold()),
        tuple(np.array(alarm.features()).tolist()),
        None if start is None else int(start),
        tuple(map(_change_from_java, alarm.changes())),
    )


def alarm_to_java(alarm: Alarm) -> Any:
    return java("moadrift.core.Alarm")(
        int(alarm.row),
        float(alarm.statistic),
        float(alarm.threshold),
        jpype.JArray(jpype.JInt)([int(feature) for feature in alarm.features]),
        None if alarm.start is None else java("java.lang.Long").valueOf(int(alarm.start)),
        java("java.util.ArrayList")([_change_to_java(change) for change in alarm.changes]),
    )


def _change_from_java(change: Any) -> Change:
    code = float(change.category())
    values = float(change.before()), float(change.after()), None if math.isnan(code) else code
    return Change(int(change.feature()), str(change.kind()), *values)


def _change_to_java(change: Change) -> Any:
    code: Any = math.nan if change.category is None else change.category
    values = float(change.before), float(change.after), float(code)
    return java("moadrift.core.Change")(int(change.feature), change.kind, *values)


def probabilities_from_java(probabilities: Any) -> Probabilities:
    classes, rows = np.array(probabilities.classes()), probabilities.rows()
    shape = len(rows), len(classes)
    return Probabilities(classes, np.array(rows) if all(shape) else np.empty(shape))


def traits_to_java(traits: Traits) -> Any:
    needs = java("moadrift.core.Needs").valueOf(traits.needs.upper())
    return java("moadrift.core.Traits")(needs, *traits[1:])


def traits_from_java(traits: Any) -> Traits:
    fields = (
        field.getAccessor().invoke(traits) for field in traits.getClass().getRecordComponents()
    )
    values: list[Any] = [
        bool(value) if kind is bool else str(value).lower()
        for value, kind in zip(fields, Traits.__annotations__.values(), strict=True)
    ]
    return Traits(*values)


def work(function: Callable[..., T], *arguments: Any) -> T:
    """Does work that Java called for. See `CrossingTime` in Java."""
    return _timed(-1, function, arguments)


def call(function: Callable[..., T], *arguments: Any) -> T:
    """Makes a call to Java."""
    return _timed(1, function, arguments)


def _timed(sign: int, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    start = perf_counter_ns()
    result = function(*arguments)
    elapsed = perf_counter_ns() - start
    java("moadrift.loop.CrossingTime").add(sign * elapsed)
    return result


@saved("_java_state", derived=("java",))
class HoldsJava:
    """Saves its attribute `java` as plain data, and copies it by Java's own serialisation."""

    java: Any

    @property
    def _java_state(self) -> dict[str, Any]:
        """The encoded state, and its guests: the Python objects that it holds."""
        guests = java("java.util.ArrayList")()
        with translated_errors():
            state = bytes(java("moadrift.state.State").encode(self.java, guests))
        return {"state": state, "guests": list(guests)}

    @_java_state.setter
    def _java_state(self, stored: dict[str, Any]) -> None:
        self.java = restore_java(stored["state"], stored["guests"])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"java": bytes(java("moadrift.bridge.ForPython").save(self.java))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, java=java("moadrift.bridge.ForPython").load(state["java"]))


def restore_java(state: bytes, guests: list[Any]) -> Any:
    """Makes a Java object from its encoded state. A guest is a port, or else Java's own."""
    held = java("java.util.ArrayList")()
    for guest in guests:
        held.add(guest.proxy() if hasattr(guest, "proxy") else getattr(guest, "java", guest))
    with translated_errors():
        return java("moadrift.state.State").decode(state, held)
