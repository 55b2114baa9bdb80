"""Reads a watch's inputs one after another, and gives the rows that are new and sound."""

import queue
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from moadrift.core.config import ReadOptions
from moadrift.core.schema import ColumnName, Columns, Schema
from moadrift.errors import BadRow, InputError, NoRows, listed, note
from moadrift.monitoring.coder import Rows
from moadrift.monitoring.state import State
from moadrift.monitoring.watch import Watch
from moadrift.streams.opening import files_of, is_moa_stream, is_named, is_pipe
from moadrift.streams.reading import Reader
from moadrift.streams.text_rules import TextRules, spellings_of

GATHERED_VALUES = 8_000_000
WAITING_BATCHES = 16
POLL_SECONDS = 0.2
# A pipe's state is saved this often, unless that would take over a tenth of the time.
SAVE_SECONDS = 1
MOST_REPORTED = 100

Item = tuple[Reader, Columns] | None
"""A batch and where it is from, or None where a pipe has nothing more for now."""


class Feed:
    """Each file is read by its own layout and columns.

    Args:
        streams: Anything that `Reader` takes.
        options: `rows` counts over all the streams.
        by: The column of keys, which are read as they are written.
        repeats: Whether to give again the rows that an earlier input had.
    """

    def __init__(
        self, streams: Any, options: ReadOptions, by: ColumnName | None, repeats: bool = False
    ) -> None:
        names = streams if isinstance(streams, list | tuple) else [streams]
        files = is_named(streams) and not any(map(is_moa_stream, names))
        others = names if is_named(streams) else [streams]
        self._inputs = files_of(streams, options.data) if files else others
        self.live = files and any(map(is_pipe, self._inputs))
        self.name = listed(names, 3) if is_named(streams) else "the data"
        self.name = "standard input" if self.name == "-" else self.name
        self.options, self._rules = options, TextRules({}, by, self._report, read_ahead=True)
        self._first: Reader | None = None
        self.may_overlap = len(self._inputs) > 1 and not repeats
        self.bad_rows = self.old_rows = 0
        self.stopped = False
        """Set it, as from a signal's handler, to end a pipe after the rows that have arrived."""

    def schema(self) -> Schema:
        """Makes the schema of a watch that has no reference. Raises `NoRows` if all are empty."""
        while not self._first and len(self._inputs) > 1:
            self._first = self._opened(self._inputs[0], self.options.rows)
            self._inputs = self._inputs if self._first else self._inputs[1:]
        self._first = self._first or Reader(self._inputs[0], self.options, self._rules)
        return self._first.schema()

    def rows(
        self, watch: Watch, state: State | None = None, gather: bool = False
    ) -> Iterator[Rows]:
        """Yields coded rows, which the caller scans before it asks for more.

        Args:
            watch: What codes them.
            state: Rows that it has had are passed over. While a pipe is read, it is saved often.
            gather: Whether to join the batches that are at hand, with no `Rows.table`. A key's
                detector then comes from the disk once for many rows.
        """
        self._rules = self._rules._replace(verbatim=watch.coder.by)
        self._rules.words.update(spellings_of(watch.schema) | self._rules.words)
        parts: list[Rows] = []
        for table in self._tables(watch, state):
            for rows in () if table is None else self._coded(watch, table):
                if rows.earlier is not None and parts:
                    yield _taken(parts)
                parts.append(rows._replace(table=None) if gather else rows)
                if (
                    not gather
                    or sum(x.values.size + 4 * len(x.keys) for x in parts) > GATHERED_VALUES
                ):
                    yield _taken(parts)
            if table is None and parts:
                yield _taken(parts)

    def _tables(self, watch: Watch, state: State | None) -> Iterator[Columns | None]:
        """After a None, all the rows so far have been scanned."""
        items = self._read_ahead() if self.live else self._read()
        inputs = self._each_input(watch, state)
        current, seen, unsaved, due = None, None, False, time.monotonic() + SAVE_SECONDS
        for item in items:
            if item and item[0] is not current:
                yield from self._ended(current, seen)
                current, seen = item[0], next(inputs)
                watch.schema.source = current.name
            if item:
                yield from seen.fresh(item[1]) if seen else [item[1]]
                unsaved = True
            is_due = self.live and unsaved and time.monotonic() > due
            if not item or (state and is_due):
                yield None
            if state and seen and is_due:
                began = time.monotonic()
                seen.mark_end()
                state.save()
                now = time.monotonic()
                unsaved, due = False, now + max(SAVE_SECONDS, 10 * (now - began))
        yield from self._ended(current, seen, whole=not self.stopped)
        yield None

    def _each_input(self, watch: Watch, state: State | None) -> Iterator[Any]:
        """Yields for each input what passes over its old rows, or None if it can have none."""
        while state or not self.may_overlap:
            yield state and state.new_input()
        from moadrift.monitoring.seen import Overlap  # it needs pandas, which is slow to import

        with closing(sqlite3.connect("")) as database:  # a temporary file
            while True:
                yield Overlap(database, watch.coder)

    def _ended(self, reader: Reader | None, seen: Any, whole: bool = True) -> Iterator[Columns]:
        if reader and seen:
            yield from seen.end(whole)
            self.old_rows += seen.skipped
            if seen.skipped:
                note(reader.name, f"passed over {seen.skipped:,} rows that came before")

    def _opened(self, stream: Any, rows: int | None) -> Reader | None:
        try:
            return Reader(stream, replace(self.options, rows=rows), self._rules)
        except NoRows as empty:
            note("passed over", str(empty))
            return None

    def _read(self) -> Iterator[Item]:
        left = self.options.rows
        for stream in self._inputs:
            reader, self._first = self._first or self._opened(stream, left), None
            if not reader:
                continue
            for batch in reader.batches():
                yield reader, batch
            if left and not (left := left - reader.rows):
                return

    def _read_ahead(self) -> Iterator[Item]:
        """Reads on a thread, so that waiting for a pipe holds up neither alarms nor saving."""
        arrived: queue.Queue[Item | Exception] = queue.Queue(WAITING_BATCHES)

        def pump() -> None:
            try:
                for item in self._read():
                    arrived.put(item)
                arrived.put(None)
            except Exception as failure:
                arrived.put(failure)

        threading.Thread(target=pump, daemon=True).start()
        last = WAITING_BATCHES + 1
        while last := last - self.stopped:
            if arrived.empty():
                yield None
            try:
                item = arrived.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if self.stopped:
                    return
                continue
            if isinstance(item, Exception):
                yield None
                raise item
            if item is None:
                return
            yield item

    def _coded(self, watch: Watch, table: Columns) -> Iterator[Rows]:
        """Finds a pipe's bad rows by halving."""
        try:
            rows = watch.prepare(table)
        except BadRow as fault:
            if not self.live:
                raise
            if table.rows == 1:
                self._report(fault)
                return
            yield from self._coded(watch, table.cut(0, table.rows // 2))
            yield from self._coded(watch, table.cut(table.rows // 2, table.rows))
        else:
            yield rows

    def _report(self, fault: InputError) -> None:
        self.bad_rows += 1
        if self.bad_rows <= MOST_REPORTED or self.bad_rows.bit_count() == 1:
            note(f"skipped bad row {self.bad_rows:,}", str(fault))


def _taken(parts: list[Rows]) -> Rows:
    joined = Rows.join(parts)
    parts.clear()
    return joined


def read_reference(
    stream: Any, options: ReadOptions, by: ColumnName | None = None
) -> tuple[Schema, Columns]:
    """Gives a schema with the user's choices, and all of a reference, whatever `rows` says."""
    reader = Reader(stream, replace(options, rows=None), TextRules({}, by, read_ahead=True))
    return reader.schema(), reader.whole()
