"""The streams that Java reads for Python: ARFF through Weka, and MOA's own."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from moadrift.bridge.crossing import OUTGOING
from moadrift.bridge.jvm import java, translated_errors
from moadrift.bridge.options import from_cli
from moadrift.core.contract import Floats, Ints

VALUES_PER_BATCH = 1 << 19
MAX_BATCH_ROWS = 8192


class Attribute(NamedTuple):
    name: str
    kind: str
    """numeric, nominal, string or date"""
    labels: list[str]


class JavaBatch(NamedTuple):
    columns: Floats
    """One row for each attribute. A nominal value is its index, and a date its milliseconds."""
    texts: dict[int, list[str | None]]
    lines: Ints | None = None
    weighted: bool = False


def read_arff(read: Callable[[], bytes], name: str) -> tuple[list[Attribute], Iterator[JavaBatch]]:
    """`read` gives the next bytes, and none at the end. A batch holds the rows that had arrived."""

    def next_chunk() -> Any:
        chunk = read()
        return OUTGOING.holding(np.frombuffer(chunk, np.uint8)).slice(0, len(chunk))

    chunks = java("moadrift.bridge.ChunkStream")(next_chunk)
    with translated_errors():
        rows = java("moadrift.arff.ArffRows")(chunks, name)
    kind = java("weka.core.Attribute").typeToString
    attributes = [
        Attribute(str(each.name()), str(kind(each)), _labels(each))
        for each in rows.header().enumerateAttributes()
    ]
    text_columns = [i for i, attribute in enumerate(attributes) if attribute.kind == "string"]

    def batches() -> Iterator[JavaBatch]:
        with translated_errors():
            while batch := java("moadrift.arff.ArffBatch").read(rows, _batch_rows(attributes)):
                lines = np.array(batch.lines())
                texts = {
                    i: [
                        None if text is None else str(text)
                        for text in batch.texts()[i][: len(lines)]
                    ]
                    for i in text_columns
                }
                columns = np.asarray(memoryview(batch.values())).reshape(len(lines), -1).T.copy()
                yield JavaBatch(columns, texts, lines, bool(batch.weighted()))

    return attributes, batches()


def moa_stream(options: str) -> Any:
    """Makes a MOA stream, or a task that gives one, without preparing it."""
    return from_cli(options, "moa.streams.ExampleStream", tasks_too=True)


def read_moa_stream(options: str) -> tuple[list[Attribute], Iterator[JavaBatch]]:
    """A MOA stream, with its class last. It may never end."""
    stream = moa_stream(options)
    with translated_errors():
        source = java("moadrift.plugin.StreamSource").open(stream, java("moa.tasks.NullMonitor")())
    attributes = [
        Attribute(str(each.name()), "nominal" if each.isNominal() else "numeric", _labels(each))
        for each in source.attributes()
    ]

    def batches() -> Iterator[JavaBatch]:
        with translated_errors():
            while block := source.next(_batch_rows(attributes)):
                rows = np.array(block.values()).reshape(-1, block.width())[: block.size()]
                yield JavaBatch(np.vstack([rows.T, np.array(block.labels())]), {})

    return attributes, batches()


def _labels(attribute: Any) -> list[str]:
    count = attribute.numValues() if attribute.isNominal() else 0
    return [str(attribute.value(index)) for index in range(count)]


def _batch_rows(attributes: list[Attribute]) -> int:
    return min(MAX_BATCH_ROWS, VALUES_PER_BATCH // len(attributes) + 64)
