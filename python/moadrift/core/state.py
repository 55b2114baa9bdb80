"""Turns objects into named plain data and back. `State.java` does the same in Java.

Plain data is None, flags, numbers, text, bytes, lists and dicts. One of our objects is a dict
whose key `$` holds its class's tag, such as `iks` or `stats.latest-rows`, and an object that is
held twice is one dict held twice. Whatever is not ours, such as a user's model, is pickled.
"""

import dataclasses
import io
import pickle
import pkgutil
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache, cached_property
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

import numpy as np

from moadrift.core.params import Param

C = TypeVar("C", bound=type)
TAG = "$"
COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
SPANS: dict[str, Any] = {"range": range, "slice": slice}
PACKAGES = ("core", "stats", "families", "detectors", "bridge", "live", "performance", "monitoring")
"""Those whose classes are saved by name."""


class _Declaration(NamedTuple):
    tag: str | None
    attributes: dict[str, str]
    derived: tuple[str, ...]


_declarations: dict[type, _Declaration] = {}


def saved(
    *attributes: str, tag: str | None = None, derived: tuple[str, ...] = (), **named: str
) -> Callable[[C], C]:
    """Declares a class's saved names, where they are not its own and its attributes' names.

    An object is restored without its constructor, and then its `restored()` is called if it has
    one. A subclass adds to what its parent declares.

    Args:
        attributes: Each is saved without its leading underscore. A property may be named too.
        tag: What a renamed class was saved as.
        derived: Attributes that are not saved, and that `restored()` makes again.
        named: Saved names, each with its attribute: what a renamed attribute needs.
    """

    def declare(kind: C) -> C:
        own = {name.lstrip("_"): name for name in attributes} | named
        _declarations[kind] = _Declaration(tag, own, derived)
        return kind

    return declare


def capture(value: Any) -> Any:
    """Gives the plain data of an object and of all that it holds."""
    return _Capture().plain(value)


def restore(plain: Any) -> Any:
    """Makes the objects that `capture` described."""
    return _Restoration().value(plain)


class _Capture:
    """One walk over objects, which remembers those that it has seen."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[Any, Any]] = {}

    def plain(self, value: Any) -> Any:
        if isinstance(value, np.number | np.bool_ | np.str_) and value.dtype.kind in "biufU":
            return value.item()
        if value is None or type(value) in (bool, int, float, str, bytes):
            return value
        if id(value) not in self._seen:
            result: Any = [] if type(value) is list else {}
            # Keeping the value keeps its id from being reused.
            self._seen[id(value)] = value, result
            if type(value) is list:
                result.extend(self.each(value))
            else:
                result.update(self.described(value))
        return self._seen[id(value)][1]

    def each(self, values: Iterable[Any]) -> list[Any]:
        return [self.plain(value) for value in values]

    def fields(self, values: dict[str, Any]) -> dict[str, Any]:
        return dict(zip(values, self.each(values.values())))

    def described(self, value: Any) -> dict[str, Any]:
        kind: Any = type(value)
        if kind is np.ndarray and value.dtype.kind in "biuf":
            return _array_node(value)
        if kind is dict and all(type(key) is str and not key.startswith(TAG) for key in value):
            return self.fields(value)
        if kind is dict:
            return {TAG: "map", "keys": self.each(value), "values": self.each(value.values())}
        if kind in COLLECTIONS.values():
            return {TAG: kind.__name__, "items": self.each(value)}
        if kind is deque:
            return {TAG: "deque", "items": self.each(value), "limit": value.maxlen}
        if kind in SPANS.values():
            return {TAG: kind.__name__, "items": self.each([value.start, value.stop, value.step])}
        return self._named(value) if _our_ancestor(kind) else self.pickled(value)

    def pickled(self, value: Any) -> dict[str, Any]:
        import cloudpickle

        ours: list[Any] = []

        class Pickler(cloudpickle.Pickler):
            def persistent_id(_, inner: Any) -> int | None:
                kind: Any = type(inner)
                if inner is value or not _our_ancestor(kind):
                    return None
                ours.append(inner)
                return len(ours) - 1

        file = io.BytesIO()
        Pickler(file).dump(value)
        return {TAG: "pickle", "bytes": file.getvalue(), "holds": self.each(ours)}

    def _named(self, value: Any) -> dict[str, Any]:
        kind: type = type(value)
        ancestor = _our_ancestor(kind)
        node: dict[str, Any] = {TAG: tag_of(ancestor)}
        declared, own = saved_names(kind), _attributes(value)
        for key, name in declared.items():
            if name in own or isinstance(getattr(kind, name, None), property):
                node[key] = self.plain(getattr(value, name))
        others = {
            name: each
            for name, each in own.items()
            if name not in declared.values() and not _is_derived(kind, name)
        }
        if kind is not ancestor:  # a user's fields are one pickle, which keeps what they share
            return node | {"$class": self.pickled(kind), "$fields": self.pickled(others)}
        return node | {f".{k}" if k in declared else k: self.plain(x) for k, x in others.items()}


class _Restoration:
    def __init__(self) -> None:
        self._made: dict[int, Any] = {}

    def value(self, plain: Any) -> Any:
        if not isinstance(plain, list | dict):
            return plain
        if id(plain) in self._made:
            return self._made[id(plain)]
        if isinstance(plain, list):
            items = self._made[id(plain)] = []
            items += map(self.value, plain)
        elif TAG in plain:
            self._made[id(plain)] = self._object(plain)
        else:
            entries = self._made[id(plain)] = {}
            entries.update(zip(plain, map(self.value, plain.values())))
        return self._made[id(plain)]

    def _object(self, node: dict[str, Any]) -> Any:
        tag = node[TAG]
        if tag == "array":
            flat = np.frombuffer(node["bytes"], np.dtype(node["type"]).newbyteorder("<"))
            shaped = flat.reshape(node["shape"], order=node.get("order", "C"))
            return shaped.astype(node["type"])
        if tag == "map":
            return dict(zip(self.value(node["keys"]), self.value(node["values"])))
        if tag in COLLECTIONS:
            return COLLECTIONS[tag](self.value(node["items"]))
        if tag in SPANS:
            return SPANS[tag](*node["items"])
        if tag == "deque":
            return deque(self.value(node["items"]), node["limit"])
        if tag == "pickle":
            return self._unpickled(node)
        return self._named(node)

    def _unpickled(self, node: dict[str, Any]) -> Any:
        class Unpickler(pickle.Unpickler):
            def persistent_load(_, index: int) -> Any:
                return self.value(node["holds"][index])

        return Unpickler(io.BytesIO(node["bytes"])).load()

    def _named(self, node: dict[str, Any]) -> Any:
        kind: Any = self.value(node["$class"]) if "$class" in node else class_of(node[TAG])
        declared = saved_names(kind)
        names = {key: declared.get(key, key.lstrip(".")) for key in node if key[0] != TAG}
        if issubclass(kind, tuple):
            fields = {name: self.value(node[key]) for key, name in names.items()}
            return kind(**fields, **(self.value(node.get("$fields")) or {}))
        made = self._made[id(node)] = object.__new__(kind)
        for name, value in _defaults(kind).items():
            object.__setattr__(made, name, value)
        for key, name in names.items():
            object.__setattr__(made, name, self.value(node[key]))
        for name, value in (self.value(node.get("$fields")) or {}).items():
            object.__setattr__(made, name, value)
        if hasattr(_our_ancestor(kind), "restored"):
            made.restored()
        return made


def tag_of(kind: Any) -> str:
    """Gives a class's tag: a detector's name, or else the folder and the class's own name."""
    if tag := kind in _declarations and _declarations[kind].tag:
        return tag
    folder, module = kind.__module__.split(".")[-2:]
    if (folder, module) == ("detectors", kind.__name__.lower()):
        return module
    return f"{folder}.{hyphenated(kind.__name__)}"


def hyphenated(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", name.lstrip("_")).lower()


@cache
def class_of(tag: str) -> Any:
    """Finds the class with a tag. One that has moved to another folder is found by its name."""
    detectors = import_module("moadrift.detectors").REGISTRY
    if tag in detectors:
        return detectors[tag]
    folder, _, name = tag.rpartition(".")
    # Few modules are imported, since every imported kernel is loaded at the first use of one.
    for package in (None, *sorted(PACKAGES, key=lambda each: each != folder)):
        if package:
            path = import_module(f"moadrift.{package}").__path__
            for module in pkgutil.walk_packages(path, f"moadrift.{package}."):
                import_module(module.name)
        found = {kind for kind in our_classes() if tag_of(kind) == tag}
        if found or (not folder and (found := _with_name(name))):
            break
    found = found or _with_name(name)
    if len(found) != 1:
        raise ValueError(f"expected one class that is saved as '{tag}', found {found or 'none'}")
    return found.pop()


def _with_name(name: str) -> set[type]:
    return {kind for kind in our_classes() if tag_of(kind).endswith(f".{name}")}


def our_classes() -> Iterator[type]:
    """Yields the classes that are saved by name, of the modules imported so far."""
    for name, module in list(sys.modules.items()):
        if name.startswith("moadrift."):
            for kind in list(vars(module).values()):
                if isinstance(kind, type) and kind.__module__ == name and _is_ours(kind):
                    yield kind


@cache
def saved_names(kind: type) -> dict[str, str]:
    """Gives the attributes that a class and its parents declare, by their saved names."""
    declared = [_declarations[each] for each in kind.__mro__[::-1] if each in _declarations]
    return {key: name for each in declared for key, name in each.attributes.items()}


def _is_ours(kind: type) -> bool:
    return (
        kind.__module__.startswith(tuple(f"moadrift.{package}." for package in PACKAGES))
        and getattr(sys.modules[kind.__module__], kind.__name__, None) is kind
        and not issubclass(kind, Enum | BaseException)
    )


@cache
def _our_ancestor(kind: Any) -> Any:
    """A user's subclass is saved as its parent is, unless it pickles itself in its own way."""
    for ancestor in kind.__mro__:
        if _is_ours(ancestor):
            return None if getattr(ancestor, "_is_protocol", False) else ancestor
        own = vars(ancestor)
        if {"__getstate__", "__reduce__", "__reduce_ex__"} & own.keys() or own.get("__slots__"):
            return None
    return None


def _attributes(value: Any) -> dict[str, Any]:
    fixed = getattr(value, "_fields" if isinstance(value, tuple) else "__slots__", ())
    own = {name: getattr(value, name) for name in fixed} | getattr(value, "__dict__", {})
    # A function that is a field's default comes back as that default, with no pickle.
    defaults = _defaults(type(value))
    return {name: x for name, x in own.items() if not (callable(x) and x is defaults.get(name))}


def _is_derived(kind: type, name: str) -> bool:
    """Cached values are made again, and parameters are saved together."""
    member = next((vars(each)[name] for each in kind.__mro__ if name in vars(each)), None)
    return isinstance(member, cached_property | Param) or any(
        name in _declarations[each].derived for each in kind.__mro__ if each in _declarations
    )


def _array_node(array: np.ndarray) -> dict[str, Any]:
    node = {TAG: "array", "type": array.dtype.name, "shape": list(array.shape)}
    little_endian = array.astype(array.dtype.newbyteorder("<"), copy=False)
    order = {"order": "F"} if np.isfortran(array) else {}
    return node | order | {"bytes": little_endian.tobytes("F" if order else "C")}


def _defaults(kind: Any) -> dict[str, Any]:
    """Lets a dataclass gain a field with no migration."""
    fields = dataclasses.fields(kind) if "__dataclass_fields__" in vars(kind) else ()
    return {
        each.name: each.default_factory() if callable(each.default_factory) else each.default
        for each in fields
        if each.default is not dataclasses.MISSING or callable(each.default_factory)
    }
