"""Splits a file's next pieces on other threads, while the caller works on the present one."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa

from moadrift.streams.text.records import Dialect, Piece, arrow_columns

AHEAD_BYTES = 1 << 24
# A larger piece has too few others beside it, so Arrow's own threads share it.
ONE_THREAD_BYTES = AHEAD_BYTES // 2

Split = tuple[Piece, list[pa.Array] | None]


def split_pieces(
    pieces: Iterable[Piece], dialect: Dialect, plain: Callable[[], list[bool]], ahead: bool
) -> Iterator[Split]:
    """Yields each piece with its `arrow_columns`. Reading `ahead` changes no result or error.

    `plain` says which columns to read as numbers, and may change with each piece that is yielded.
    """
    if not ahead:
        yield from ((piece, arrow_columns(piece[0], dialect, plain(), True)) for piece in pieces)
        return

    def begin(piece: Piece) -> tuple[Piece, list[bool], Any]:
        text, flags = piece[0], plain()
        shared = len(text) > ONE_THREAD_BYTES
        return piece, flags, threads.submit(arrow_columns, text, dialect, flags, shared)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        for piece, flags, columns in _held_back(map(begin, pieces)):
            yield piece, (columns if flags == plain() else begin(piece)[2]).result()


def _held_back(begun: Iterator[Any]) -> Iterator[Any]:
    """Takes pieces before their turn. A fault of the file waits for the rows above it."""
    held: deque[Any] = deque()
    try:
        for each in begun:
            held.append(each)
            while sum(len(text) for (text, _), *_ in held) > AHEAD_BYTES:
                yield held.popleft()
    except Exception:
        yield from held
        raise
    while held:
        yield held.popleft()
