"""Every kind of source, the choice of columns, and the limits."""

import gzip
import re
import subprocess

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from moadrift import InputError, evaluate, read_stream
from support import DEMO, MOADRIFT, TREE, cli, cli_alarms, python, step_frame


def run(stream, **settings):
    return evaluate(stream, "iks", model=TREE, **settings)


def test_every_source_gives_the_same_result(write, tmp_path):
    frame = read_stream(DEMO)
    features, codes = frame.drop(columns="class"), frame["class"].cat.codes
    frame.set_index(frame.index * 2 + 0.5).to_parquet(tmp_path / "a.parquet")
    sources = [
        frame,
        frame.astype(object),
        pa.table(frame),
        (features, frame["class"]),
        (features.to_numpy(), codes.to_numpy() == 1),
        np.column_stack([features, 10 * codes - 1]),
        tmp_path / "a.parquet",
        write("a.csv", frame.to_csv(index=False)),
        write("a.tsv.gz", gzip.compress(frame.to_csv(index=False, sep="\t").encode())),
        write("codes.csv", features.assign(y=codes * 1.0).to_csv(index=False)),
    ]
    expected = run(DEMO)
    assert [run(source).agrees_with(expected) for source in sources] == [True] * len(sources)


@pytest.mark.parametrize("form", ["arff.gz", "parquet"])
def test_binary_forms_through_a_pipe(form):
    content = (
        gzip.compress(DEMO.read_bytes()) if form != "parquet" else read_stream(DEMO).to_parquet()
    )
    command = [*MOADRIFT, "detect", "-", "--detector", "iks"]
    piped = subprocess.run(command, input=content, capture_output=True, check=True)
    assert piped.stdout.decode() == cli("detect", DEMO, "--detector", "iks").stdout != ""


@pytest.mark.parametrize("name", ["kind", "KIND", 1, "1", -3])
def test_the_class_can_be_any_column(name):
    frame = step_frame()
    assert run(frame[["a", "kind", "b", "c"]], class_column=name).agrees_with(run(frame))
    assert run(frame[["kind", "a", "b", "c"]], class_column="first").agrees_with(run(frame))


@pytest.fixture
def cluttered():
    random, frame = np.random.default_rng(0), step_frame()
    dates = pd.date_range("2020-01-01", periods=2000, freq="h")
    clutter = {
        "n": frame.index + 1,
        "customer_id": random.integers(50_000, size=2000),
        "timestamp": 1.6e9 + frame.index * 0.25,
        "when": dates,
        "day": dates.strftime("%d.%m.%Y"),
        "spelt": dates.strftime("%b %d, %Y"),
        "remark": [f"order {number}" for number in random.permutation(2000)],
    }
    return pd.concat([pd.DataFrame(clutter), frame], axis=1)


@pytest.mark.parametrize("form", ["frame", "csv", "parquet"])
def test_dates_text_and_identifiers_are_left_out_and_named(form, cluttered, write, caplog):
    contents = {"csv": cluttered.to_csv(index=False), "parquet": cluttered.to_parquet()}
    stream = cluttered if form == "frame" else write("a", contents[form])
    result = run(stream)
    assert result.agrees_with(run(step_frame()))
    assert result.left_out == dict.fromkeys(["n", "customer_id"], "identifier") | {
        **dict.fromkeys(["timestamp", "when", "day", "spelt"], "time"),
        "remark": "text",
    }
    assert "left out 'n' (identifier)" in caplog.text
    assert list(read_stream(stream)) == list(cluttered)


def test_users_choose_the_columns(cluttered, write):
    assert run(cluttered, columns=["c", "a"]).agrees_with(run(cluttered[["c", "a", "kind"]]))
    assert run(cluttered, ignore=["b"]).agrees_with(run(cluttered[["a", "c", "kind"]]))
    path = write("a.csv", cluttered.to_csv(index=False))
    assert cli_alarms(path, "--detector", "iks", "--columns", "n, a")[0]["features"] == ["n"]
    for columns, message in [(["when"], "found dates"), (["kind"], "is the class")]:
        with pytest.raises(InputError, match=message):
            run(cluttered, columns=columns)


def test_a_category_that_first_appears_late_is_evidence(write, in_pieces_of):
    in_pieces_of(2000)
    frame = pd.DataFrame({"colour": ["a", "b"] * 1000 + ["a", "c"] * 500, "y": [0, 1, 1] * 1000})
    declared = "@relation r\n@attribute colour {a,b,c}\n@attribute y {0,1}\n@data\n"
    arff = write("a.arff", declared + frame.to_csv(index=False, header=False))
    alarms = run(write("a.csv", frame.to_csv(index=False))).alarms
    assert alarms == run(arff).alarms
    assert 2000 < alarms[0] < 2200


def test_a_column_that_is_empty_at_first(write, in_pieces_of):
    in_pieces_of(2000)
    frame = pd.DataFrame({"x": 0.5, "n": [None] * 2000 + [1.5] * 9, "w": [None] * 2007 + ["a"] * 2})
    read = read_stream(write("a.csv", frame.to_csv(index=False)))
    pd.testing.assert_frame_equal(read.astype({"w": frame.w.dtype}), frame)


def test_a_column_that_is_empty_at_first_and_later_holds_dates(write):
    frame = step_frame().assign(closed=[None] * 1500 + ["2026-01-02"] * 500)
    path = write("a.csv", frame.to_csv(index=False))
    assert (
        run(path, class_column="kind").alarms
        == run(frame.assign(closed=None), class_column="kind").alarms
    )
    assert read_stream(path).closed.iloc[-1] == "2026-01-02"


def test_a_fault_in_a_column_that_is_left_out_stops_nothing(write):
    frame = step_frame().astype({"b": object})
    frame.loc[1500, "b"] = "oops"
    path = write("a.csv", frame.to_csv(index=False))
    assert run(path, ignore=["b"]).agrees_with(run(frame.drop(columns="b")))
    with pytest.raises(InputError, match="line 1502, column 'b': expected a number, found 'oops'"):
        run(path)


def test_a_damaged_parquet_file(write):
    with pytest.raises(InputError, match="cut off or damaged"):
        read_stream(write("a.parquet", step_frame().to_parquet()[:-100]))


ARFF = "@relation r\n@attribute a real\n"
TOO_MUCH = {
    "wide.csv": (lambda: "a," * 200_000 + "\n" + "1," * 200_000, "100,000 columns"),
    "wide.arff": (
        lambda: ARFF + "".join(f"@attribute a{i} real\n" for i in range(200_000)),
        "100,000 columns",
    ),
    "long.csv.gz": (lambda: "a,b\n1," + "9" * 300_000_000, "line 2: .*16,777,216 characters"),
    "long.arff.gz": (lambda: ARFF + "@data\n" + "9" * 300_000_000, "line 4: .*16,777,216"),
    "labels.arff": (
        lambda: ARFF + "@attribute c {" + ",".join(map(str, range(2_000_000))) + "}\n@data\n",
        "1,000,000 nominal values",
    ),
    "labels.csv": (
        lambda: "c,x\n" + "a,1\n" * 1000 + "".join(f"w{i},1\n" for i in range(300_000)),
        "line 101001, column 'c': .*100,000 categories",
    ),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused_under_a_memory_cap(name, write):
    make, message = TOO_MUCH[name]
    content = gzip.compress(make().encode(), 1) if name.endswith(".gz") else make()
    script = """
        import sys, moadrift
        from moadrift.bench.machine import peak_memory_mb
        from moadrift.core.config import ReadOptions
        from moadrift.streams.labelled import open_labelled
        try:
            source = open_labelled(sys.argv[1], ReadOptions())
            while source.take(10_000):
                pass
        except moadrift.InputError as refusal:
            print(peak_memory_mb() or 0, refusal)
    """
    peak, refusal = python(script, write(name, content), MOADRIFT_JAVA_OPTIONS="-Xmx200m").split(
        " ", 1
    )
    assert float(peak) < 500
    assert re.search(message, refusal)
