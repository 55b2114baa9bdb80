"""JSON Lines: one object for each row."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from moadrift.core.schema.tables import Cells
from moadrift.errors import listed, note
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.lines import refuse, whole_lines
from moadrift.streams.table import HEAD_ROWS, Batch, Table

Rows = dict[int, dict[str, Any]]
"""By their lines."""


def json_lines_table(source: ByteSource) -> Table:
    """The keys of the first rows are the columns. A row that lacks one has a missing value."""
    pieces = _rows(source)
    head = next(pieces, {})
    names = list(dict.fromkeys(key for row in list(head.values())[:HEAD_ROWS] for key in row))
    known = set(names)

    def batch(rows: Rows) -> Batch:
        if late := set().union(*rows.values()) - known:
            known.update(late)
            note(source.name, f"not reading keys that the first rows lack: {listed(sorted(late))}")
        columns = [_typed([row.get(name) for row in rows.values()]) for name in names]
        return Batch(columns, lambda row: f"{source.name}, line {list(rows)[row]}")

    return Table(source.name, names, map(batch, chain([head], pieces)), source.progress)


def _rows(source: ByteSource) -> Iterator[Rows]:
    above = 0
    for text in whole_lines(source):
        lines = text.decode().split("\n")[:-1]
        numbered = enumerate(lines, above + 1)
        read = ((i, _row(source, i, line)) for i, line in numbered if line.strip())
        if rows := {i: row for i, row in read if row is not None}:
            yield rows
        above += len(lines)


def _row(source: ByteSource, number: int, line: str) -> dict[str, Any] | None:
    try:
        row = json.loads(line)
        if isinstance(row, dict):
            return _flat(row) if line.count("{") > 1 else row
    except (ValueError, RecursionError):
        pass
    fault = f"{source.name}, line {number}: expected one JSON object, found {line[:80]!r}"
    refuse(fault, source.on_bad_row)
    return None


def _flat(row: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Names a nested value `outer.inner`."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def _typed(values: list[Any]) -> Cells:
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):  # of several types, which the schema judges
        return values
