"""Frames, arrays and Parquet files."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from moadrift.core.schema.tables import Cells, Columns, as_columns
from moadrift.errors import InputError
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.table import Table, batch_rows, numbered

NAME = "the data"


def frame_table(data: Any) -> Table:
    """Takes whatever a detector takes as rows, or a pair of features and labels."""
    try:
        is_pair = isinstance(data, tuple) and len(data) == 2 and _is_table(data[0])
        whole = as_columns(data[0] if is_pair else data)
        names = list(map(str, whole.headers))
        if is_pair:
            labels = as_columns(data[1])
            if (labels.rows, len(labels.cells)) != (whole.rows, 1):
                raise ValueError(f"{whole.rows} rows with {labels.rows * len(labels.cells)} labels")
            names, whole = [*names, "class"], Columns(whole.names, [*whole.cells, *labels.cells])
    except (TypeError, ValueError) as why:
        raise InputError(
            "expected a path, a DataFrame, a matrix or a pair (X, y) as the stream,"
            f" found {type(data).__name__} ({why})"
        ) from None
    size = batch_rows(len(names))
    parts = ([x[start : start + size] for x in whole.cells] for start in range(0, whole.rows, size))
    table = _table(NAME, names, parts, whole.rows)
    table.named = whole.names is not None
    # pandas keeps `attrs` on any slice, whose rows the change points would no longer fit.
    truth = dict(getattr(data, "attrs", {}))
    table.truth = truth if truth.get("rows") == whole.rows else {}
    return table


def parquet_table(source: ByteSource) -> Table:
    import pyarrow.parquet

    def damaged(why: Exception) -> InputError:
        return InputError(f"{source.name}: expected Parquet, found it cut off or damaged ({why})")

    def parts() -> Iterator[list[Cells]]:
        try:
            for batch in file.iter_batches(
                batch_rows(len(names)), columns=names, use_threads=False
            ):
                yield batch.columns
        except (pa.ArrowException, OSError) as why:
            raise damaged(why) from None

    try:
        file = pyarrow.parquet.ParquetFile(source.seekable(), buffer_size=1 << 16, pre_buffer=False)
    except (pa.ArrowException, OSError) as why:
        raise damaged(why) from None
    schema = file.schema_arrow
    # pandas stores a frame's index as further columns, after the last real one.
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    names = [name for name in schema.names if name not in index]
    return _table(source.name, names, parts(), file.metadata.num_rows)


def _is_table(data: Any) -> bool:
    if hasattr(data, "shape"):
        return len(data.shape) == 2
    return isinstance(data, list) and bool(data) and isinstance(data[0], list | tuple | dict)


def _table(name: str, names: list[str], parts: Iterator[list[Cells]], rows: int) -> Table:
    done = 0

    def counted() -> Iterator[list[Cells]]:
        nonlocal done
        for columns in parts:
            done += len(columns[0])
            yield columns

    return Table(name, names, numbered(name, counted()), lambda: done / max(1, rows))
