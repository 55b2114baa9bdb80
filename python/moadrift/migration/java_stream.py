"""Reads Java's serialisation (its specification's chapter 6) without the classes that wrote it.

Our own objects become `Old`. Any other, such as a MOA model, is written out again for Java.
"""

import io
import re
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from moadrift.migration.old import Old

START = b"\xac\xed\x00\x05"
NULL, REFERENCE, DESCRIPTION, OBJECT, STRING, ARRAY, CLASS, BLOCK, END = range(0x70, 0x79)
LONG_BLOCK, LONG_STRING, ENUM = 0x7A, 0x7C, 0x7E
FIRST_HANDLE = 0x7E0000
HAS_WRITE_METHOD = 1
NUMBERS = dict(zip("BCDFIJSZ", ("i1", ">u2", ">f8", ">f4", ">i4", ">i8", ">i2", "?")))


@dataclass(eq=False)
class Item:
    """A piece of the stream: what it means, and its own bytes and the items between them."""

    code: int
    parts: list[Any] = field(default_factory=list)
    name: str = ""
    """Of its class."""
    value: Any = None
    fields: dict[str, Any] = field(default_factory=dict)
    extra: list["Item"] = field(default_factory=list)
    """What a class's own `writeObject` added."""


def parse(stream: bytes) -> Item:
    return _Parser(stream).item()


def rewritten(root: Item) -> bytes:
    """Gives a stream that holds only this item and what it refers to."""
    out, handles = bytearray(START), dict[Item, int]()

    def write(item: Item) -> None:
        if item in handles:
            out.extend(struct.pack(">BI", REFERENCE, FIRST_HANDLE + handles[item]))
            return
        out.append(item.code)
        for part in item.parts:
            if part is None:  # the place at which it gets its handle
                handles[item] = len(handles)
            elif isinstance(part, Item):
                write(part)
            else:
                out.extend(part)

    write(root)
    return bytes(out)


class _Parser:
    def __init__(self, stream: bytes) -> None:
        self.file, self.handles = io.BytesIO(stream[len(START) :]), list[Item]()

    def item(self) -> Item:
        item = Item(self.file.read(1)[0])
        if item.code == REFERENCE:
            return self.handles[self._number(item, "I") - FIRST_HANDLE]
        if item.code in (BLOCK, LONG_BLOCK):
            item.value = self._bytes(item, self._number(item, "B" if item.code == BLOCK else "I"))
        elif item.code in (STRING, LONG_STRING):
            self._register(item)
            item.value = self._text(item, "H" if item.code == STRING else "Q")
        elif item.code == DESCRIPTION:
            self._description(item)
        elif item.code not in (NULL, END):
            self._instance(item)
        return item

    def _description(self, item: Item) -> None:
        item.name = self._text(item)
        self._bytes(item, 8)
        self._register(item)
        flags = self._number(item, "B")
        for _ in range(self._number(item, "H")):
            kind = chr(self._number(item, "B"))
            item.fields[self._text(item)] = kind
            if kind not in NUMBERS:
                self._inner(item)
        self._until_end(item)
        parent = self._inner(item)
        item.value = [*(parent.value or []), (item, flags)]

    def _instance(self, item: Item) -> None:
        description = self._inner(item)
        item.name = description.name
        self._register(item)
        if item.code == ENUM:
            item.value = self._inner(item).value
        elif item.code == ARRAY:
            length, kind = self._number(item, "I"), item.name[1]
            read = self._numbers(item, kind, length) if kind in NUMBERS else None
            item.value = [self._inner(item) for _ in range(length)] if read is None else read
        elif item.code == OBJECT:
            for level, flags in description.value:
                # Handle wrote its port in place of its fields, of which it has none.
                for name, kind in level.fields.items():
                    plain = kind in NUMBERS
                    value = self._numbers(item, kind, 1).item() if plain else self._inner(item)
                    item.fields[f"{level.name}:{name}"] = value
                if flags & HAS_WRITE_METHOD:
                    item.extra += self._until_end(item)

    def _register(self, item: Item) -> None:
        item.parts.append(None)
        self.handles.append(item)

    def _inner(self, item: Item) -> Item:
        item.parts.append(inner := self.item())
        return inner

    def _until_end(self, item: Item) -> list[Item]:
        found = []
        while (inner := self._inner(item)).code != END:
            found += [inner] if inner.code not in (BLOCK, LONG_BLOCK) else []
        return found

    def _bytes(self, item: Item, count: int) -> bytes:
        item.parts.append(read := self.file.read(count))
        return read

    def _number(self, item: Item, kind: str) -> int:
        return struct.unpack(f">{kind}", self._bytes(item, struct.calcsize(f">{kind}")))[0]

    def _numbers(self, item: Item, kind: str, count: int) -> np.ndarray:
        dtype = np.dtype(NUMBERS[kind])
        values = np.frombuffer(self._bytes(item, count * dtype.itemsize), dtype)
        return values.astype(dtype.newbyteorder("="))

    def _text(self, item: Item, length: str = "H") -> str:
        return self._bytes(item, self._number(item, length)).decode(errors="replace")


class Reader:
    """Gives items as Python's values. `ours` names the classes that become `Old`."""

    def __init__(self, ours: re.Pattern[str]) -> None:
        self.ours, self.made = ours, dict[Item, Any]()

    def value(self, item: Any) -> Any:
        if not isinstance(item, Item):
            return item
        if item not in self.made:
            self.made[item] = self._value(item)
        return self.made[item]

    def _value(self, item: Item) -> Any:
        if item.code == ENUM:
            return item.value.lower()
        if item.code != OBJECT:
            listed = isinstance(item.value, list)
            return [self.value(each) for each in item.value] if listed else item.value
        fields = {key.partition(":")[2]: value for key, value in item.fields.items()}
        if self.ours.fullmatch(item.name):
            return self._old(item)
        if item.name.startswith("java.lang.") and "value" in fields:
            return fields["value"]
        if re.fullmatch(r"java\.util\.(Linked)?(Hash|Tree)Map", item.name):
            entries = [self.value(each) for each in item.extra]
            return dict(zip(entries[::2], entries[1::2]))
        if re.fullmatch(r"java\.util\.(ArrayList|ArrayDeque|CollSer|\w*(Hash|Tree)Set)", item.name):
            return [self.value(each) for each in item.extra[item.name.endswith("TreeSet") :]]
        if item.name.endswith("EnumSet$SerializationProxy"):
            return self.value(fields["elements"])
        return item

    def _old(self, item: Item) -> Old:
        old = self.made[item] = Old(item.name.rpartition(".")[2])
        old.in_java = True
        for key, value in item.fields.items():
            owner, _, name = key.partition(":")
            if self.ours.fullmatch(owner) or name == "name":
                name = re.sub("[A-Z]", lambda m: f"_{m[0].lower()}", name).replace(
                    "this$0", "outer"
                )
                prefix = "moa_" if owner.endswith(".AbstractRowChangeDetector") else ""
                vars(old)[prefix + name] = self.value(value)
        if item.extra:
            vars(old)["written"] = [self.value(each) for each in item.extra]
        return old
