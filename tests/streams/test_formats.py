"""One table means the same in every format and through every interface."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from moadrift import InputError, evaluate, make_detector, read_stream
from moadrift.cli import app
from support import TREE, step_frame
from typer.testing import CliRunner

ROWS, CHANGE = 1300, 800
FRAME = step_frame()[:300].astype({"kind": "category"})


def column(kind, random):
    """Each feature changes at the same row. The other columns would raise alarms if watched."""
    late, count = np.arange(ROWS) >= CHANGE, np.arange(ROWS)
    gaps = random.random(ROWS) < 0.1
    return {
        "load": pd.Series(random.normal(size=ROWS) + 2 * late).round(4).mask(gaps),
        "errors": random.poisson(1 + 5 * late),
        "city": pd.Series(random.integers(20, size=ROWS) // (1 + 9 * late)).map("c {}".format),
        "code": pd.Series(random.integers(5000, size=ROWS)).map("P{}".format).mask(gaps),
        "flag": random.random(ROWS) < 0.1 + 0.7 * late,
        "store_id": random.integers(5, size=ROWS) * (1 + late),
        "remark": pd.Series(random.choice(["good", "bad"], ROWS)).where(count > 40),
        "n": count,
        "at": pd.date_range("2026-03-01", periods=ROWS, freq="h"),
        "elapsed_s": count / 4,
        "label": late.astype(int),
    }[kind]


KINDS = ["errors", "city", "code", "flag", "store_id", "remark", "n", "at", "elapsed_s", "label"]


@st.composite
def tables(draw):
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    kinds = draw(st.permutations(["load", *draw(st.sets(st.sampled_from(KINDS), min_size=3))]))
    frame = pd.DataFrame({kind: column(kind, random) for kind in kinds})
    return frame.assign(level=random.normal(size=ROWS).round(3))


def detected(path, spec, lang):
    arguments = ["detect", str(path), "--detector", spec, "--lang", lang, "--json"]
    lines = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout.splitlines()
    return [(alarm["row"], alarm["features"]) for alarm in map(json.loads, lines)]


@settings(max_examples=4, phases=[Phase.generate])
@given(frame=tables(), spec=st.sampled_from(["iks:window=200", "multiscale"]))
def test_the_same_alarms_through_every_interface(tmp_path, frame, spec):
    def summary(alarms):
        return [(alarm.row, list(alarm.names)) for alarm in alarms]

    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True, date_format="iso")
    expected = summary(make_detector(spec).detect(frame))
    assert expected and not {"n", "at", "elapsed_s", "label"} & set(expected[0][1])
    for lang in ("python", "java"):
        for suffix in ("csv", "parquet", "jsonl"):
            assert detected(tmp_path / f"a.{suffix}", spec, lang) == expected, suffix
        for rows in (frame, pl.from_pandas(frame), frame.to_dict("records")):
            assert summary(make_detector(spec, lang).detect(rows)) == expected
        singly = make_detector(spec, lang)
        alarms = [singly.alarm for row in frame.to_dict("records") if singly.update(row)]
        assert summary(alarms) == expected


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner", content)
    return file.getvalue()


PACKINGS = [gzip.compress, bz2.compress, lzma.compress, zipped]
PACKINGS += [lambda content: pa.compress(content, "zstd", asbytes=True)]


def assert_same(read):
    pd.testing.assert_frame_equal(read, FRAME, check_categorical=False)


@pytest.mark.parametrize("pack", PACKINGS)
def test_compressed_files(write, pack):
    lines = FRAME.to_json(orient="records", lines=True).encode()
    for content in (FRAME.to_csv(index=False).encode(), lines, FRAME.to_parquet()):
        assert_same(read_stream(write("a", pack(content))))
    with pytest.raises(InputError, match="cut off or damaged"):
        read_stream(write("a", pack(lines)[:-50]))


def test_a_spreadsheet_with_a_cover_and_a_title(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"About": ["Readings"]}).to_excel(book, sheet_name="Cover")
        FRAME.to_excel(book, index=False, startrow=3, startcol=1)
        book.sheets["Sheet1"]["B2"] = "Readings, site 4"
    assert_same(read_stream(tmp_path / "a.xlsx"))
    with pytest.raises(InputError, match="cut off or damaged"):
        (tmp_path / "a.xlsx").write_bytes((tmp_path / "a.xlsx").read_bytes()[:-50])
        read_stream(tmp_path / "a.xlsx")


def test_a_folder_is_one_stream_in_the_order_of_its_names(write, tmp_path):
    files = [
        write("day-9.csv", FRAME[:100].to_csv(index=False)),
        write("day-10.jsonl", FRAME[100:200].to_json(orient="records", lines=True)),
        write("day-11.csv", FRAME.iloc[200:, ::-1].to_csv(index=False, sep=";", decimal=",")),
    ]
    write("README.md", "Readings")
    for stream in (tmp_path, files):
        assert_same(read_stream(stream))
        result = evaluate(stream, "never", model=TREE, train=100)
        assert result.accuracy == evaluate(FRAME, "never", model=TREE, train=100).accuracy
    write("day-12.csv", "a,z\n1,2\n")
    with pytest.raises(InputError, match=r"day-12\.csv: expected the columns a, b, c, kind"):
        read_stream(tmp_path)


def test_json_lines_with_nested_absent_and_faulty_values(write):
    text = '{"a": 1, "in": {"b": "NA"}}\n\n{"in": {"b": "x"}}\n'
    read = read_stream(write("a.jsonl", text))
    assert (read.a.isna().tolist(), read["in.b"].tolist()) == ([False, True], ["NA", "x"])
    with pytest.raises(InputError, match="line 1: expected one JSON object"):
        read_stream(write("a.jsonl", "// exported\n" + text))
    with pytest.raises(InputError, match="line 4: expected one JSON object"):
        read_stream(write("a.jsonl", text + '{"a": 1\n'))


def test_a_parquet_column_of_lists_is_an_embedding(tmp_path):
    vectors = step_frame().drop(columns="kind").to_numpy()
    pd.DataFrame({"n": range(2000), "v": list(vectors)}).to_parquet(tmp_path / "a.parquet")
    expected = [(row, ["v"]) for row in make_detector("iks").update_many(vectors)]
    assert detected(tmp_path / "a.parquet", "iks", "python") == expected != []
