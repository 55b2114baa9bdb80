"""Holds every key's track: the latest used in memory, and the others packed in a database."""

import sqlite3
import weakref
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from moadrift.core import saving
from moadrift.core.state import capture, restore
from moadrift.errors import InputError
from moadrift.monitoring.track import Track

MEMORY_BYTES = 150 << 20
TABLE = "CREATE TABLE IF NOT EXISTS tracks (key INTEGER PRIMARY KEY, packed BLOB)"


def pack(value: Any) -> bytes:
    """Gives a checksum, the size of the plain data, and that data compressed."""
    plain = saving.encode(capture(value))
    body = len(plain).to_bytes(8) + pa.compress(plain, "lz4", asbytes=True)
    return zlib.crc32(body).to_bytes(4) + body


def unpack(packed: bytes) -> Any:
    body = memoryview(packed)[4:]
    if zlib.crc32(body).to_bytes(4) != packed[:4]:
        raise InputError("expected a whole saved state, found it damaged")
    return restore(saving.decode(pa.decompress(body[8:], _size(packed), "lz4", asbytes=True)))


def _size(packed: bytes) -> int:
    return int.from_bytes(packed[4:12])


def _stage(track: Track) -> tuple[int, bool]:
    """A detector's memory may jump at its first test, and otherwise grows with its rows at most."""
    return track.timeline.size.bit_length(), track.tested


class Shelf:
    """Its database is a temporary one, until `move_to` gives it that of a state file."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute(TABLE)
        self._held: OrderedDict[int, Track] = OrderedDict()
        self._weights: dict[int, tuple[int, tuple[int, bool]]] = {}
        """The bytes of each track in memory, and its stage when it was weighed."""
        self._bytes = 0
        self._changed: set[int] = set()

    def holds(self, key: int) -> bool:
        return key in self._held

    @contextmanager
    def using(self, key: int, make: Callable[[], Track]) -> Iterator[Track]:
        """Lends the key's track to be changed, and then makes room if memory is full."""
        if key not in self._held:
            packed = self.packed(key)
            self._held[key] = unpack(packed) if packed else make()
            if packed:
                self._weigh(key, _size(packed))
        track = self._held[key]
        self._held.move_to_end(key)
        self._changed.add(key)
        yield track
        if track.keyed and _stage(track) != self._weights.get(key, (0, None))[1]:
            self._weigh(key, len(saving.encode(capture(track))))
        while self._bytes > MEMORY_BYTES and len(self._held) > 1:
            self._put_away(next(iter(self._held)))

    def packed(self, key: int) -> bytes | None:
        """Takes the track out of memory, and gives it packed, if there is one."""
        if key in self._held:
            self._put_away(key)
        found = self._database.execute("SELECT packed FROM tracks WHERE key = ?", [key]).fetchone()
        return found and found[0]

    def store(self, key: int, packed: bytes) -> None:
        self._database.execute("REPLACE INTO tracks VALUES (?, ?)", [key, packed])

    def flush(self) -> None:
        """Writes the tracks that have changed in memory."""
        for key in self._changed:
            self.store(key, pack(self._held[key]))
        self._changed.clear()

    def move_to(self, database: sqlite3.Connection) -> None:
        if database is not self._database:
            database.execute(TABLE)
            stored = self._database.execute("SELECT key, packed FROM tracks")
            database.executemany("REPLACE INTO tracks VALUES (?, ?)", stored)
            self._database = database

    def clear(self) -> None:
        self._database.execute("DELETE FROM tracks")
        self._held, self._weights, self._bytes, self._changed = OrderedDict(), {}, 0, set()

    def _weigh(self, key: int, size: int) -> None:
        self._bytes += size - self._weights.get(key, (0, 0))[0]
        self._weights[key] = size, _stage(self._held[key])

    def _put_away(self, key: int) -> None:
        if key in self._changed:
            self.store(key, pack(self._held[key]))
            self._changed.remove(key)
        del self._held[key]
        self._bytes -= self._weights.pop(key, (0, 0))[0]
