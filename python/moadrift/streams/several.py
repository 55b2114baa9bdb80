"""Several files as one stream."""

from collections.abc import Iterator
from dataclasses import replace

from moadrift.errors import InputError, listed
from moadrift.streams.table import Batch, Table


def joined_tables(name: str, tables: Iterator[Table], count: int) -> Table:
    """Opens each table when the one before it ends, and matches its columns by name."""
    first = current = next(tables)
    names, done = first.column_names, 0

    def batches() -> Iterator[Batch]:
        nonlocal current, done
        yield from first.batches
        for done, current in enumerate(tables, 1):  # noqa: B007
            order = _positions(names, current)
            for batch in current.batches:
                yield batch._replace(columns=[batch.columns[i] for i in order])

    def progress() -> float:
        return (done + max(0, current.progress())) / count

    return replace(first, name=name, batches=batches(), progress=progress, truth={})


def _positions(names: list[str], table: Table) -> list[int]:
    found = {name: position for position, name in enumerate(table.column_names)}
    if found.keys() == set(names):
        return [found[name] for name in names]
    if table.column_names == list(map(str, range(len(names)))):  # a later part with no header
        return list(range(len(names)))
    raise InputError(f"{table.name}: expected the columns {listed(names)}, found {listed(found)}")
