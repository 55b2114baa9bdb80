"""Gets a named data set from a local folder, or once from its source into the user's cache."""

import os
import shutil
import zipfile
from itertools import chain
from pathlib import Path

import numpy as np
import pooch
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from moadrift.bridge.toolchain import cache_folder
from moadrift.errors import InputError, note
from moadrift.files import replacing
from moadrift.streams.byte_source import ByteSource
from moadrift.streams.catalogue import DataSet
from moadrift.streams.csv_options import CsvOptions
from moadrift.streams.text.delimited import delimited_table
from moadrift.streams.text_rules import TextRules

SUFFIXES = (".arff.gz", ".arff", ".parquet", ".csv.gz", ".csv")


def data_set_file(data_set: DataSet, folder: Path | None = None) -> Path:
    """The folder, or else MOADRIFT_DATA, may hold `NAME.arff.gz` or the official files."""
    local = folder or os.environ.get("MOADRIFT_DATA")
    if local and not Path(local).is_dir():
        raise InputError(f"{local}: expected a folder of data sets, found none")
    cache = cache_folder() / "data"
    folders = [Path(local), cache] if local else [cache]
    note(data_set.name, f"data by {data_set.credit}")
    if prepared := _prepared(data_set, folders):
        return prepared
    files = [_official(folders, *file) for file in data_set.files]
    target = cache / data_set.name
    if data_set.name == "uwave":
        return _join_axes(files, target.with_suffix(".parquet"))
    if data_set.name.startswith("kddcup99"):
        return _merge_attacks(files[0], target.with_suffix(".parquet"))
    return _unzip(files[0], target) if files[0].suffix == ".zip" else files[0]


def _prepared(data_set: DataSet, folders: list[Path]) -> Path | None:
    names = [
        name + suffix for name in (data_set.name, *data_set.other_names) for suffix in SUFFIXES
    ]
    return next((f / name for f in folders for name in names if (f / name).is_file()), None)


def _official(folders: list[Path], name: str, address: str, sha256: str | None) -> Path:
    *local, cache = (folder / name for folder in folders)
    if local and local[0].is_file():
        if sha256 and (found := pooch.file_hash(str(local[0]))) != sha256:
            raise InputError(f"{local[0]}: expected the SHA-256 {sha256}, found {found}")
        return local[0]
    if not cache.exists():
        note(name, f"downloading {address}")
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(address, sha256, name, cache.parent)
    except (OSError, ValueError) as failure:
        raise InputError(
            f"cannot download {address} ({str(failure)[:200]}). Put {name} in a folder and"
            " name that with --data or MOADRIFT_DATA"
        ) from None
    if name.endswith(".zip") and not zipfile.is_zipfile(cache):
        cache.unlink()
        raise InputError(f"{address}: expected a zip archive, found something else")
    return cache


def _unzip(archive: Path, target: Path) -> Path:
    with zipfile.ZipFile(archive) as members:
        largest = max(members.infolist(), key=lambda member: member.file_size)
        target = target.with_suffix(".arff" if largest.filename.endswith(".arff") else ".csv")
        with members.open(largest) as packed, replacing(target) as draft, draft.open("wb") as file:
            shutil.copyfileobj(packed, file)
    return target


def _merge_attacks(source: Path, target: Path) -> Path:
    """Werner et al. use two classes: normal and intrusion."""
    table = delimited_table(ByteSource(source), CsvOptions(), TextRules({}))
    names = [*table.column_names[:-1], "class"]

    def merged(features: list[pa.Array], attack: pa.Array) -> pa.RecordBatch:
        label = pc.if_else(pc.equal(attack, "normal."), "normal", "intrusion")
        return pa.record_batch([*features, label], names=names)

    batches = (merged(list(each.columns[:-1]), each.columns[-1]) for each in table.batches)
    first = next(batches)
    with replacing(target) as draft, pyarrow.parquet.ParquetWriter(draft, first.schema) as writer:
        for batch in chain([first], batches):
            writer.write(batch)
    return target


def _join_axes(archives: list[Path], target: Path) -> Path:
    """Every third point of each axis gives the 315 features of Werner et al."""
    columns: dict[str, np.ndarray] = {}
    for archive in archives:
        with zipfile.ZipFile(archive) as members:
            texts = [members.read(f"{archive.stem}_{part}.txt") for part in ("TRAIN", "TEST")]
        labels, *points = np.loadtxt(b"\n".join(texts).splitlines()).T
        columns |= {f"{archive.stem[-1]}{i}": values for i, values in enumerate(points[::3])}
    order = np.random.default_rng(0).permutation(len(labels))
    with replacing(target) as draft:
        pyarrow.parquet.write_table(pa.table(columns | {"class": labels}).take(order), draft)
    return target
