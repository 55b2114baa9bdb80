"""Knows the inputs that a watch has taken, by their rows, whatever their names or formats."""

import sqlite3
from collections.abc import Collection, Hashable, Iterator

import numpy as np
from pandas.util import hash_array

from moadrift.core.schema import Columns, Field
from moadrift.core.schema.tables import Cells, as_numbers, is_arrow, plain_list
from moadrift.monitoring.coder import Coder

MARK_ROWS = 1024
TABLE = """CREATE TABLE IF NOT EXISTS marks (
    first INTEGER, rows INTEGER, digest INTEGER, PRIMARY KEY (first, rows, digest)
) WITHOUT ROWID"""
DATED_TABLE = """CREATE TABLE IF NOT EXISTS dated (
    count INTEGER PRIMARY KEY, latest REAL, hashes BLOB
)"""
MOST_DATED_ROWS = 10_000_000
# An overlap is old but for a few rows that were logged late. Rows that are equal by chance are not.
OLD_SHARE = 0.9


def running_digests(
    table: Columns, rows_before: int = 0, digest: int = 0, without: Collection[Hashable] = ()
) -> np.ndarray:
    """Gives for each row a hash of the input up to it."""
    places = hash_array(np.arange(table.rows) + rows_before + 1)
    mixed = hash_array(row_hashes(table, without) ^ places)
    return mixed.view(np.int64).cumsum() + np.int64(digest)


def row_hashes(table: Columns, without: Collection[Hashable]) -> np.ndarray:
    """The order of the columns does not count."""
    rows = np.zeros(table.rows, np.uint64)
    names = table.headers
    salts = hash_array(np.array(list(map(str, names)), object))
    for name, salt, cells in zip(names, salts, table.cells):
        if name not in without:
            hashes = _hashes(cells)
            rows += hash_array(hashes ^ salt) * (hashes != 0)
    return rows


def _hashes(cells: Cells) -> np.ndarray:
    """A value's hash does not depend on the type of its column, and a missing one's is 0."""
    if (numbers := as_numbers(cells)) is not None:
        # The sum turns -0 into 0, and the bits are inverted since 0 would hash to 0.
        return hash_array(~(numbers + 0.0).view(np.uint64)) * ~np.isnan(numbers)
    if is_arrow(cells) and cells.null_count < len(cells) and str(cells.type).endswith("string"):
        coded = cells.dictionary_encode()
        words = hash_array(coded.dictionary.to_numpy(False), categorize=False)
        return np.append(words, np.uint64(0))[coded.indices.fill_null(-1).to_numpy()]
    values = plain_list(cells)
    numbers = np.array([x if type(x) in (int, float) else np.nan for x in values], float)
    hashes = _hashes(numbers)
    if others := [i for i, x in enumerate(values) if x is not None and type(x) not in (int, float)]:
        texts = np.array([str(values[i]) for i in others], object)
        hashes[others] = hash_array(texts, categorize=False)
    return hashes


class Input:
    """One file or pipe. Its first rows are passed over as far as an earlier input had them.

    A mark is the digest of an input's first rows: after each 1,024 of them, and at its end. Rows
    are held back only while the next mark may yet show them to be old.
    """

    def __init__(self, database: sqlite3.Connection, coder: Coder) -> None:
        database.execute(TABLE)
        self._database, self._without = database, coder.targets
        self._overlap = Overlap(database, coder)
        self._old_start = 0
        self._rows, self._digest, self._first = 0, 0, 0
        self._marks: dict[int, set[int]] = {}
        self._held: list[tuple[Columns, np.ndarray]] = []
        self._taken = 0
        self._ends: list[tuple[int, int, int]] = []
        self._written: list[tuple[int, int, int]] = []

    @property
    def skipped(self) -> int:
        return self._old_start + self._overlap.skipped

    def fresh(self, table: Columns) -> Iterator[Columns]:
        """Takes the next rows, and yields those that are now known to be new."""
        before = self._rows
        digests = running_digests(table, before, self._digest, self._without)
        self._rows, self._digest = before + table.rows, int(digests[-1])
        if not before:
            self._first = int(digests[0])
            query = "SELECT rows, digest FROM marks WHERE first = ?"
            for rows, digest in self._database.execute(query, [self._first]):
                self._marks.setdefault(rows, set()).add(digest)
        reached = (rows for rows in self._marks if before < rows <= self._rows)
        if old := [rows for rows in reached if digests[rows - before - 1] in self._marks[rows]]:
            self._old_start = self._taken = max(old)
            done, self._held = self._old_start - before, []
            table, digests = table.cut(done, table.rows), digests[done:]
        self._held += [(table, digests)] * (table.rows > 0)
        if not any(self._rows < rows <= self._old_start + MARK_ROWS for rows in self._marks):
            yield from self.rest()

    def rest(self) -> Iterator[Columns]:
        """Yields the rows that were held back, which count as taken from then on."""
        held, self._held, self._marks = self._held, [], {}
        for table, digests in held:
            rows = self._taken + 1 + np.arange(len(digests))
            self._taken += len(digests)
            marks = np.column_stack([np.full(len(rows), self._first), rows, digests])
            self._insert(marks[rows % MARK_ROWS == 0].tolist())
            self._ends = [*self._ends, *map(tuple, marks[-2:].tolist())][-2:]
            yield from self._overlap.fresh(table)

    def end(self, whole: bool) -> Iterator[Columns]:
        """Yields the rows that were held back, unless the input was cut short."""
        yield from self.rest() if whole else ()
        self.mark_end()

    def mark_end(self) -> None:
        """Also marks the row before the last, in case the last was still being written."""
        self._database.executemany(
            "DELETE FROM marks WHERE (first, rows, digest) = (?, ?, ?)", self._written
        )
        self._written = [mark for mark in self._ends if self._insert([mark])]

    def _insert(self, marks: list[tuple[int, int, int]]) -> bool:
        query = "INSERT OR IGNORE INTO marks VALUES (?, ?, ?)"
        return self._database.executemany(query, marks).rowcount > 0


class Overlap:
    """Passes over the old rows of an input that begins among them, as "the last seven days" does.

    It needs a column of times, since without one an equal row may well be a new one. The state has
    a hash of each of the latest rows, in parts that are found by their latest time.
    """

    def __init__(self, database: sqlite3.Connection, coder: Coder) -> None:
        database.execute(DATED_TABLE)
        self._database, self._coder = database, coder
        self._old: np.ndarray | None = None
        self.skipped = 0

    def fresh(self, table: Columns) -> Iterator[Columns]:
        """Yields the stretches of new rows."""
        if self._coder.schema.settled and self._coder.time_column is None:
            yield table
            return
        hashes = row_hashes(table, self._coder.targets)
        if self._old is None:
            self._old = self._overlapped(hashes, self._times(table))
        new = ~_among(hashes, self._old)
        self.skipped += int((~new).sum())
        for start, end in np.flatnonzero(np.diff(np.r_[False, new, False])).reshape(-1, 2).tolist():
            yield table.cut(start, end)
        if not np.isnan(times := self._times(table)[new]).all():
            (count,) = self._database.execute("SELECT max(count) FROM dated").fetchone()
            count = (count or 0) + int(new.sum())
            part = count, np.nanmax(times), hashes[new].astype("<u8").tobytes()
            self._database.execute("INSERT INTO dated VALUES (?, ?, ?)", part)
            self._database.execute("DELETE FROM dated WHERE count < ?", [count - MOST_DATED_ROWS])

    def end(self, whole: bool) -> Iterator[Columns]:
        """It holds no rows back."""
        return iter(())

    def _overlapped(self, hashes: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Gives the sorted hashes of the old rows since these first ones, if it has had those."""
        if not _spans_time(times):
            return hashes[:0]
        query = "SELECT hashes FROM dated WHERE latest >= ?"
        parts = (part for (part,) in self._database.execute(query, [np.nanmin(times)]))
        old = np.sort(np.frombuffer(b"".join(parts), "<u8"))
        had = np.flatnonzero(_among(hashes, old))
        begins_old = len(had) > 0 and len(had) >= OLD_SHARE * (had[-1] + 1)
        # Rows of one date that repeat among themselves say nothing by being like old ones.
        telling = _spans_time(times[had]) or len(np.unique(hashes[had])) == len(had)
        return old if begins_old and telling else hashes[:0]

    def _times(self, table: Columns) -> np.ndarray:
        """The very first rows may have none until they are coded."""
        name = self._coder.time_column
        cells = dict(zip(table.headers, table.cells)).get(name)
        return np.full(table.rows, np.nan) if cells is None else Field(name, "time").encode(cells)


def _spans_time(times: np.ndarray) -> bool:
    return len(np.unique(times[~np.isnan(times)])) > 1


def _among(hashes: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    return ordered.searchsorted(hashes, "right") > ordered.searchsorted(hashes)
