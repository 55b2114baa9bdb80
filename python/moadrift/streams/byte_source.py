"""The bytes of a file or a pipe, unpacked where they need it."""

import bz2
import gzip
import io
import lzma
import os
import queue
import re
import sys
import tempfile
import threading
import time
import weakref
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from moadrift.errors import InputError, listed

CHUNK_BYTES = 1 << 22
ZIP_MAGIC = b"PK\x03\x04"
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class ByteSource:
    """Reads a path, `-` for standard input, or the `content` that is given."""

    on_bad_row: Callable[[InputError], None] | None = None
    """Takes the fault of a row that is to be skipped. Without it, the fault ends the reading."""

    def __init__(self, path: str | os.PathLike[str], content: bytes | None = None) -> None:
        self.name = "standard input" if path == "-" else str(path)
        self.live = content is None and (path == "-" or not Path(path).is_file())
        """Whether it is a pipe, whose rows may be slow to come."""
        if content is None:
            raw: Any = io.FileIO(sys.stdin.fileno() if path == "-" else path, closefd=path != "-")
            self._size = os.fstat(raw.fileno()).st_size
        else:
            raw, self._size = io.BytesIO(content), len(content)
        self._raw = io.BufferedReader(Pipe(raw) if self.live else raw, 1 << 22)
        # At exit, closing would wait for a thread that is still reading a pipe.
        weakref.finalize(self, self._raw.close).atexit = False
        self.lines, self.is_spreadsheet = 0, False
        start = self._raw.peek(10)
        self._packing = next(
            (x for x, (magic, _) in PACKINGS.items() if re.match(magic, start)), ""
        )
        self._file: Any = PACKINGS[self._packing][1](self._raw) if self._packing else self._raw
        self._unread = b""
        if start.startswith(ZIP_MAGIC):
            self._open_archive()
        self.head = self._unread = self.read()

    def read(self) -> bytes:
        """Gives the next bytes, or none at the end. A pipe gives what has arrived."""
        if self._unread:
            chunk, self._unread = self._unread, b""
            return chunk
        try:
            chunk = (self._file.read1 if self.live else self._file.read)(CHUNK_BYTES)
        except DAMAGE:
            if not self._packing:
                raise
            raise self._damaged() from None
        self.lines += count_lines(chunk)
        return chunk

    def seekable(self) -> Any:
        """Gives the whole content as a file, for a format that keeps its index at the end."""
        if self.live or self._packing:
            copy = tempfile.TemporaryFile()  # noqa: SIM115
            copy.writelines(iter(self.read, b""))
            self._file, self._packing, self.live = copy, "", False
        self._file.seek(0)
        return self._file

    def progress(self) -> float:
        return self._raw.tell() / self._size if self._size and self._raw.seekable() else -1.0

    def _open_archive(self) -> None:
        """A zip file is a spreadsheet, or holds one table."""
        file, self._packing = self.seekable(), "zip"
        try:
            archive = zipfile.ZipFile(file)
            names = [x for x in archive.namelist() if not re.search(r"(^|/)(__MACOSX|\.|$)", x)]
            self.is_spreadsheet = bool({"[Content_Types].xml", "mimetype"} & set(names))
            if self.is_spreadsheet:
                self._packing = ""
            elif len(names) == 1:
                self._file = archive.open(names[0])
            else:
                raise InputError(f"{self.name}: expected one file in it, found {listed(names, 5)}")
        except DAMAGE:
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(
            f"{self.name}, after line {self.lines}: expected more {self._packing} data,"
            " found the file cut off or damaged"
        )


PACKINGS: dict[str, tuple[bytes, Callable[[Any], Any]]] = {
    "gzip": (b"\x1f\x8b", gzip.open),
    "bzip2": (b"BZh[1-9]1AY&SY", bz2.open),
    "xz": (b"\xfd7zXZ", lzma.open),
    "zstd": (b"\\(\xb5/\xfd", lambda packed: pa.CompressedInputStream(packed, "zstd")),
}


def count_lines(text: bytes) -> int:
    """Counts line feeds, several times as fast as `bytes.count`."""
    codes, step = np.frombuffer(text, np.uint8), 1 << 17  # so many flags stay in the cache
    parts = (codes[at : at + step] for at in range(0, len(codes), step))
    return sum(int(np.count_nonzero(part == ord("\n"))) for part in parts)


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
