"""The bytes of a file or a pipe, gunzipped where they need it."""

import gzip
import io
import os
import queue
import sys
import threading
import time
import weakref
import zlib
from pathlib import Path
from typing import Any

from moadrift.errors import InputError

CHUNK_BYTES = 1 << 20
GZIP_MAGIC = b"\x1f\x8b"


class ByteSource:
    """`-` is standard input."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = "standard input" if path == "-" else str(path)
        self.live = path == "-" or not Path(path).is_file()
        source = sys.stdin.fileno() if path == "-" else os.fspath(path)
        raw = io.FileIO(source, closefd=path != "-")
        self._size = os.fstat(raw.fileno()).st_size
        self._raw = io.BufferedReader(Pipe(raw) if self.live else raw, CHUNK_BYTES)
        weakref.finalize(self, self._raw.close)
        gzipped = self._raw.peek(2).startswith(GZIP_MAGIC)
        self.file: Any = gzip.GzipFile(fileobj=self._raw) if gzipped else self._raw
        self._lines = 0
        self.head = self._unread = self._read()

    def read(self) -> bytes:
        """The next bytes, or none at the end. A pipe gives what has arrived."""
        chunk, self._unread = self._unread or self._read(), b""
        return chunk

    def progress(self) -> float:
        return -1.0 if self.live else self._raw.tell() / max(1, self._size)

    def _read(self) -> bytes:
        try:
            chunk: bytes = (self.file.read1 if self.live else self.file.read)(CHUNK_BYTES)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError(
                f"{self.name}, after line {self._lines}: expected more gzip data,"
                " found the file cut off or damaged"
            ) from None
        self._lines += chunk.count(b"\n")
        return chunk


class Pipe(io.RawIOBase):
    """Reads ahead on a thread: a fast pipe gives large chunks, and a slow one prompt ones."""

    # The first chunk decides what the columns are, so it waits a little for company.
    FIRST_WAIT_SECONDS = 0.3

    def __init__(self, raw: io.FileIO) -> None:
        self._arrived: queue.Queue[bytes | OSError] = queue.Queue(32)
        self._pending = bytearray()
        self._wait = self.FIRST_WAIT_SECONDS
        self._ended = False
        threading.Thread(target=self._pump, args=(raw, self._arrived), daemon=True).start()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._pending and not self._ended:
            self._take(self._arrived.get())
        deadline, self._wait = time.monotonic() + self._wait, 0
        while len(self._pending) < len(buffer) and not self._ended:
            try:
                self._take(self._arrived.get(timeout=max(0, deadline - time.monotonic())))
            except queue.Empty:
                break
        count = min(len(buffer), len(self._pending))
        buffer[:count] = self._pending[:count]
        del self._pending[:count]
        return count

    def _take(self, piece: bytes | OSError) -> None:
        if isinstance(piece, OSError):
            raise piece
        self._pending += piece
        self._ended = not piece

    @staticmethod
    def _pump(raw: io.FileIO, arrived: queue.Queue[bytes | OSError]) -> None:
        try:
            with raw:
                while piece := raw.read(1 << 16):
                    arrived.put(piece)
            arrived.put(b"")
        except OSError as failure:
            arrived.put(failure)
