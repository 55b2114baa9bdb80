"""Knows the inputs that a state has taken, by their rows, whatever their names or formats."""

import sqlite3
from collections.abc import Collection, Hashable, Iterator

import numpy as np
from pandas.util import hash_array

from moadrift.core.schema import Columns
from moadrift.core.schema.tables import Cells, as_numbers, is_arrow, plain_list

MARK_ROWS = 1024
TABLE = """CREATE TABLE IF NOT EXISTS marks (
    first INTEGER, rows INTEGER, digest INTEGER, PRIMARY KEY (first, rows, digest)
) WITHOUT ROWID"""


def running_digests(
    table: Columns, rows_before: int = 0, digest: int = 0, without: Collection[Hashable] = ()
) -> np.ndarray:
    """Gives for each row a hash of the input up to it. The order of the columns does not count."""
    rows = np.zeros(table.rows, np.uint64)
    names = table.names or range(len(table.cells))
    salts = hash_array(np.array(list(map(str, names)), object))
    for name, salt, cells in zip(names, salts, table.cells):
        if name not in without:
            hashes = _hashes(cells)
            rows += hash_array(hashes ^ salt) * (hashes != 0)
    places = hash_array(np.arange(table.rows) + rows_before + 1)
    return hash_array(rows ^ places).view(np.int64).cumsum() + np.int64(digest)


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

    def __init__(self, database: sqlite3.Connection, without: Collection[Hashable]) -> None:
        database.execute(TABLE)
        self._database, self._without = database, without
        self.skipped = 0
        self._rows, self._digest, self._first = 0, 0, 0
        self._marks: dict[int, set[int]] = {}
        self._held: list[tuple[Columns, np.ndarray]] = []
        self._taken = 0
        self._ends: list[tuple[int, int, int]] = []
        self._written: list[tuple[int, int, int]] = []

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
            self.skipped = self._taken = max(old)
            done, self._held = self.skipped - before, []
            table, digests = table.cut(done, table.rows), digests[done:]
        self._held += [(table, digests)] * (table.rows > 0)
        if not any(self._rows < rows <= self.skipped + MARK_ROWS for rows in self._marks):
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
            yield table

    def mark_end(self) -> None:
        """Also marks the row before the last, in case the last was still being written."""
        self._database.executemany(
            "DELETE FROM marks WHERE (first, rows, digest) = (?, ?, ?)", self._written
        )
        self._written = [mark for mark in self._ends if self._insert([mark])]

    def _insert(self, marks: list[tuple[int, int, int]]) -> bool:
        query = "INSERT OR IGNORE INTO marks VALUES (?, ?, ?)"
        return self._database.executemany(query, marks).rowcount > 0
