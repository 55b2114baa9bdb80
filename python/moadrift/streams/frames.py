"""DataFrames, arrays and Parquet files."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from moadrift.errors import InputError
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.table import Batch, Table

VALUES_PER_BATCH = 1 << 19
LEAST_BATCH_ROWS = 1000


def frame_table(data: Any) -> Table:
    """A DataFrame, a matrix, an Arrow table, or a pair of features and labels."""
    truth = dict(getattr(data, "attrs", {}))
    if not isinstance(data, pa.Table):
        frame = _as_frame(data)
        columns = [_as_arrow(column) for _, column in frame.items()]
        data = pa.table(columns, names=[str(name) for name in frame.columns])
    batches = data.to_batches(_batch_rows(data.schema))
    table = _table("the data", data.column_names, batches, len(data))
    # pandas keeps `attrs` on any slice, whose rows the change points would no longer fit.
    table.truth = truth if truth.get("rows") == len(data) else {}
    return table


def parquet_table(source: ByteSource) -> Table:
    import pyarrow.parquet

    file = source.file
    if source.live:  # Parquet keeps its index at the end.
        file = tempfile.TemporaryFile()  # noqa: SIM115
        file.write(source.read())
        shutil.copyfileobj(source.file, file)

    def damaged(why: Exception) -> InputError:
        return InputError(f"{source.name}: expected Parquet, found it cut off or damaged ({why})")

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            yield from parquet.iter_batches(_batch_rows(schema), columns=names, use_threads=False)
        except (pa.ArrowException, OSError) as why:
            raise damaged(why) from None

    try:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
    except (pa.ArrowException, OSError) as why:
        raise damaged(why) from None
    schema = parquet.schema_arrow
    # pandas stores a frame's index as further columns, after the last real one.
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    names = [name for name in schema.names if name not in index]
    return _table(source.name, names, batches(), parquet.metadata.num_rows)


def _table(name: str, names: list[str], batches: Iterable[pa.RecordBatch], rows: int) -> Table:
    done = 0

    def counted() -> Iterator[Batch]:
        nonlocal done
        for batch in filter(len, batches):
            done += len(batch)
            yield Batch([_plain_text(column) for column in batch.columns])

    return Table(name, names, counted(), lambda: done / max(1, rows))


def _as_frame(data: Any) -> Any:
    import pandas as pd

    try:
        if isinstance(data, tuple) and len(data) == 2 and np.ndim(data[0]) == 2:
            features, labels = pd.DataFrame(data[0]).reset_index(drop=True), pd.Series(data[1])
            if len(features) != len(labels):
                raise ValueError(f"{len(features)} rows with {len(labels)} labels")
            return pd.concat([features, labels.reset_index(drop=True).rename("class")], axis=1)
        return pd.DataFrame(data.to_pandas() if hasattr(data, "to_pandas") else data)
    except (TypeError, ValueError) as why:
        raise InputError(
            "expected a path, a DataFrame, a matrix or a pair (X, y) as the stream,"
            f" found {type(data).__name__} ({why})"
        ) from None


def _as_arrow(column: Any) -> pa.Array:
    try:
        return pa.array(column)
    except pa.ArrowException:  # mixed types, which are then read as a CSV's cells are
        return pa.array(column.astype("string"))


def _plain_text(column: pa.Array) -> pa.Array:
    is_text = pa.types.is_large_string(column.type) or pa.types.is_string_view(column.type)
    return column.cast(pa.string()) if is_text else column


def _batch_rows(schema: pa.Schema) -> int:
    return max(LEAST_BATCH_ROWS, VALUES_PER_BATCH // max(1, len(schema)))
