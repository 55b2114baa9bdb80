"""ARFF files and MOA's own streams, which Java reads."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from moadrift.bridge.readers import Attribute, JavaBatch, read_arff, read_moa_stream
from moadrift.errors import note
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.table import Batch, Table

TRUTH_PREFIX = "moadrift-truth: "


def arff_table(source: ByteSource) -> Table:
    table = _table(source.name, *read_arff(source.read, source.name))
    table.progress, table.live, table.truth = source.progress, source.live, _truth(source.head)
    return table


def moa_table(options: str) -> Table:
    return _table(f"moa:{options}", *read_moa_stream(options))


def _table(name: str, attributes: list[Attribute], batches: Iterator[JavaBatch]) -> Table:
    labels = [pa.array(attribute.labels, pa.string()) for attribute in attributes]

    def column(index: int, batch: JavaBatch) -> pa.Array:
        values, kind = batch.columns[index], attributes[index].kind
        if kind == "numeric":
            return pa.array(values)
        if kind == "string":
            return pa.array(batch.texts[index], pa.string())
        whole = pa.array(np.nan_to_num(values).astype(np.int64), mask=np.isnan(values))
        if kind == "date":
            return whole.cast(pa.timestamp("ms"))
        return pa.DictionaryArray.from_arrays(whole, labels[index])

    def converted() -> Iterator[Batch]:
        weighted = False
        for batch in batches:
            if batch.weighted and not weighted:
                weighted = True
                note(name, "row weights are not used; every row counts once")
            line_of = None if batch.lines is None else batch.lines.item
            yield Batch([column(index, batch) for index in range(len(attributes))], line_of)

    return Table(name, [attribute.name for attribute in attributes], converted(), typed=True)


def _truth(head: bytes) -> dict[str, Any]:
    found = re.search(rf"^% {TRUTH_PREFIX}(\{{.*\}})\s*$".encode(), head, re.MULTILINE)
    return json.loads(found[1]) if found else {}
