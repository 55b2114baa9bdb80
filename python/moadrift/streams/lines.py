"""A text file's bytes as pieces of whole lines."""

import codecs
from collections.abc import Callable, Iterator

from moadrift.errors import InputError
from moadrift.streams.byte_source import ByteSource, count_lines
from moadrift.streams.table import HEAD_ROWS, LIVE_HEAD_ROWS

MAX_LINE_BYTES = 1 << 24
MAX_PIECE_BYTES = 1 << 27
OnBadRow = Callable[[InputError], None] | None


def whole_lines(source: ByteSource) -> Iterator[bytes]:
    """Yields UTF-8 whose lines all end in a line feed. A pipe gives what has arrived.

    A file's pieces have many lines even if those are long, since each costs time for each column.
    """
    parts: list[bytes] = []
    lines, size, unfinished = 0, 0, 0
    wanted = LIVE_HEAD_ROWS if source.live else HEAD_ROWS
    for chunk in _line_feeds(source):
        end = chunk.rfind(b"\n") + 1
        unfinished = len(chunk) - end + (0 if end else unfinished)
        parts.append(chunk)
        lines, size = lines + count_lines(chunk), size + len(chunk)
        check_length(source.name, source.lines + 1, unfinished)
        if end and (lines > wanted or size > MAX_PIECE_BYTES):
            yield _as_utf8(b"".join([*parts[:-1], memoryview(chunk)[:end]]))
            parts, lines, size, wanted = [chunk[end:]], 0, 0, 0 if source.live else wanted
    if rest := b"".join(parts):
        yield _as_utf8(rest if rest.endswith(b"\n") else rest + b"\n")


def check_length(name: str, line: int, length: int) -> None:
    if length >= MAX_LINE_BYTES:
        raise InputError(
            f"{name}, line {line}: expected a line of under {MAX_LINE_BYTES:,} characters,"
            " found more, or a quote that is never closed"
        )


def refuse(fault: str, on_bad_row: OnBadRow) -> None:
    """Ends the reading at a bad row, unless such rows are to be skipped."""
    if not on_bad_row:
        raise InputError(fault)
    on_bad_row(InputError(fault))


def _line_feeds(source: ByteSource) -> Iterator[bytes]:
    skipped = codecs.BOM_UTF8
    while chunk := source.read():
        chunk, skipped = chunk.removeprefix(skipped), b"\n" if chunk.endswith(b"\r") else b""
        yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk


def _as_utf8(text: bytes) -> bytes:
    """Other bytes stay distinct, so two labels never merge."""
    return text if text.isascii() else text.decode(errors="backslashreplace").encode()
