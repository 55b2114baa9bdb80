"""ARFF files and MOA's own streams, which Java reads."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from moadrift.bridge.readers import Attribute, JavaBatch, read_arff, read_moa_stream
from moadrift.core.contract import Ints
from moadrift.errors import note
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.table import Batch, Table

TRUTH_PREFIX = "moadrift-truth: "


def arff_table(source: ByteSource) -> Table:
    table = _table(source.name, *read_arff(source.read, source.name))
    table.progress, table.truth = source.progress, _truth(source.head)
    return table


def moa_table(options: str) -> Table:
    table = _table(f"moa:{options}", *read_moa_stream(options))
    table.declared_class = table.column_names[-1]
    return table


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
        weighted, first = False, 0
        for batch in batches:
            if batch.weighted and not weighted:
                weighted = True
                note(name, "row weights are not used; every row counts once")
            columns = [column(index, batch) for index in range(len(attributes))]
            yield Batch(columns, partial(_where, name, batch.lines, first))
            first += len(columns[0])

    table = Table(name, [attribute.name for attribute in attributes], converted())
    table.text_columns = [each.name for each in attributes if each.kind == "string"]
    # By the format's convention the class comes last.
    if len(attributes) > 1 and attributes[-1].kind == "nominal":
        table.declared_class = attributes[-1].name
    return table


def _where(name: str, lines: Ints | None, first: int, row: int) -> str:
    return f"{name}, row {first + row}" if lines is None else f"{name}, line {lines[row]}"


def _truth(head: bytes) -> dict[str, Any]:
    found = re.search(rf"^% {TRUTH_PREFIX}(\{{.*\}})\s*$".encode(), head, re.MULTILINE)
    return json.loads(found[1]) if found else {}
