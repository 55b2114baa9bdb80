import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moadrift import InputError, evaluate, read_stream, run_moa_task
from moadrift.bridge.jvm import java
from moadrift.streams.generate.recipe import write_arff
from support import DEMO, ROOT, TREE, shared

HEADER = "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute c {x,y}\n@data\n"
SAMPLES = sorted(path.name for path in (ROOT.parent / "shared/arff-samples").glob("*.arff"))


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def wekas_cells(path):
    """Weka's batch reader, with none of our code in the way."""
    data = java("weka.core.Instances")(java("java.io.StringReader")(path.read_text("utf-8")))

    def cell(row, i):
        if row.isMissing(i):
            return None
        if data.attribute(i).isDate():
            return pd.Timestamp(int(row.value(i)), unit="ms")
        return float(row.value(i)) if data.attribute(i).isNumeric() else str(row.stringValue(i))

    return [[cell(row, i) for i in range(data.numAttributes())] for row in data]


@pytest.mark.parametrize("name", SAMPLES)
def test_files_that_real_tools_wrote(name):
    path = shared(f"arff-samples/{name}")
    if "relational" in name:
        with pytest.raises(InputError, match=r"'time series'.*relational"):
            read_stream(path)
        return
    listed = re.search(
        rf"\| {name} \|(?:.*?\|){{3}} (\d+) x (\d+)", (path.parent / "README.md").read_text()
    )
    frame = read_stream(path)
    assert frame.shape == (int(listed[1]), int(listed[2]))
    assert cells(frame) == wekas_cells(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADER + "{0 1,2 'y'}\n", [[1, 0, "y"]]),
        (HEADER + "{0 ?,2 ?}\n", [[None, 0, None]]),
        (HEADER + "{0 1}\n{1 5,2 y}\n{}", [[1, 0, "x"], [0, 5, "y"], [0, 0, "x"]]),
        (HEADER + "\n1,2,y,\n3,4,x,\n", [[1, 2, "y"], [3, 4, "x"]]),
        (HEADER + "1\t2 y % remark\n,,\n1.7,?,x,{5}\n", [[1, 2, "y"], [1.7, None, "x"]]),
        ("\ufeff" + HEADER.upper().replace("\n", "\r\n") + "1,2,Y\r\n", [[1, 2, "Y"]]),
        (HEADER.replace("\n", "\r") + "1,2,y\r", [[1, 2, "y"]]),
        (HEADER[:-1] + " 1,2,y\n3,4,x\n", [[1, 2, "y"], [3, 4, "x"]]),
        (HEADER.replace("{x,y}", "{'?',y}") + "1,2,'?'\n1,2,?\n", [[1, 2, "?"], [1, 2, None]]),
        (HEADER.replace("{x,y}", "{é,ü}") + "1,2,ü\n1,2,é\n", [[1, 2, "ü"], [1, 2, "é"]]),
        (HEADER.replace("{x,y}", "{'no way', 'yes' }") + "1,2,'yes'\n", [[1, 2, "yes"]]),
        (HEADER.replace("{x,y}", "string") + "1,2,007\n", [[1, 2, "007"]]),
        (HEADER.replace("b numeric", "b integer") + "1,1.7,x\n", [[1, 1.7, "x"]]),
        (
            HEADER.replace("{x,y}", "date yyyyMMdd") + "1,2,20200102\n",
            [[1, 2, pd.Timestamp("2020-01-02")]],
        ),
    ],
)
def test_what_moas_reader_gets_wrong_is_read_right(write, text, expected):
    assert cells(read_stream(write("a.arff", text))) == expected
    assert cells(read_stream(write("a.txt.gz", gzip.compress(text.encode())))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,2\n", "line 6, column 'c': expected 3 values, found only 2"),
        (HEADER + "1,2,x\r\n\r\n% remark\r\n1,2,", "line 9, column 'c': expected 3 values"),
        (HEADER.replace("{x,y}", "real") + "1,,3\n", "line 6, column 'c': expected 3 values"),
        (HEADER + "1,2,x,4\n", "line 6, after column 'c': expected 3 values, found one more: '4'"),
        (HEADER + "1,2,x,4,5,6,y\n", "expected 3 values, found one more"),
        (HEADER + "1,2,z\n", "line 6, column 'c': expected one of {x, y}, found 'z'"),
        (HEADER + "1,2,Y\n", "expected one of {x, y}, found 'Y'"),
        (HEADER.replace("x,y", "0,1") + "1,2,1.0\n", "expected one of {0, 1}, found '1.0'"),
        (HEADER.replace("x,y", "'5%',y") + "1,2,5%\n", "expected one of {5%, y}, found '5'"),
        (HEADER + "1,two,x\n", "line 6, column 'b': expected a number, found 'two'"),
        (HEADER + "98.6F,2,x\n", "line 6, column 'a': expected a number, found '98.6F'"),
        (HEADER + "1,3d,x\n", "line 6, column 'b': expected a number, found '3d'"),
        (HEADER + "{1 0x1p3}\n", "line 6, column 'b': expected a number, found '0x1p3'"),
        (HEADER + "{1 two}\n", "line 6, column 'b': expected a number, found 'two'"),
        (HEADER + "{2 y,1 5,0 1}\n", "line 6: expected rising column indices from 0 to 2"),
        (HEADER + "{0 1,1 1,2 x,3 1}\n", "line 6: expected"),
        (HEADER + "{0 1\n", "a closing }"),
        (HEADER + "1,2,x,{much}\n", "expected a row weight, found 'much'"),
        (HEADER + "1,2,x,{}\n", "expected a row weight"),
        (HEADER.replace("b numeric", "b date yyyyMMdd") + "1,soon,x\n", "a date as yyyyMMdd"),
        (HEADER.replace("{x,y}", "{x,y") + "1,2,x\n", "line 4: expected a valid ARFF header"),
        (HEADER.replace("{x,y}", "{5%,x}") + "1,2,x\n", "line 4: expected a valid ARFF header"),
        (HEADER.replace("b numeric", "b colour"), "line 3: expected a valid ARFF header"),
        (HEADER.replace("b numeric", "a numeric"), "not unique"),
        ("a,b,c\n1,2,x\n", "line 1: expected a valid ARFF header.*found 'a'"),
        ("", "found an empty file"),
    ],
)
def test_faults_are_named_by_both_doors(write, text, message):
    path = write("a.arff", text)
    pattern = f"(?s)^{re.escape(str(path))}.*{message.replace('{', '[{]')}"
    with pytest.raises(InputError, match=pattern):
        read_stream(path)
    with pytest.raises(InputError, match=pattern):
        run_moa_task(f"EvaluateUnsupervisedDrift -s (ArffFileStream -f ({path}))")


def test_latin_1_labels_stay_distinct(write):
    text = HEADER.replace("{x,y}", "{é,è}") + "1,2,è\n1,2,é\n"
    assert read_stream(write("a.arff", text.encode("latin-1"))).c.tolist() == ["è", "é"]


@pytest.mark.parametrize("wrapper", ["FilteredStream", "PartitioningStream", "CacheShuffledStream"])
def test_a_file_inside_another_stream_is_read_strictly(write, wrapper):
    def wrapped(rows):
        filters = " -f AddNoiseFilter" * (wrapper == "FilteredStream")
        return f"{wrapper} -s (ArffFileStream -f ({write('a.arff', HEADER + rows)})){filters}"

    assert list(read_stream("moa:" + wrapped("1,2,x\n" * 20), rows=5)) == ["a", "b", "c"]
    faulty = wrapped("1,2,x\n" * 2 + "1,2\n" * 20)
    with pytest.raises(InputError, match="line 8, column 'c': expected 3 values"):
        read_stream("moa:" + faulty)
    with pytest.raises(InputError, match="line 8, column 'c': expected 3 values"):
        run_moa_task(f"EvaluateUnsupervisedDrift -s ({faulty})")


def test_a_drift_from_one_file_to_another_ends_with_the_second(write):
    first, second = (write(f"{a}.arff", HEADER + f"{a},0,x\n" * 100) for a in (1, 2))
    files = f"-s (ArffFileStream -f ({first})) -d (ArffFileStream -f ({second}))"
    values = read_stream(f"moa:ConceptDriftStream {files} -p 50 -w 1").a
    assert (values.iloc[0], values.iloc[-1], (values == 2).sum()) == (1, 2, 100)


def test_a_cut_off_gzip(write):
    path = write("a.arff.gz", gzip.compress(DEMO.read_bytes())[:-500])
    with pytest.raises(InputError, match=r"a\.arff\.gz, after line \d+: .*cut off"):
        evaluate(path, "iks", model=TREE)
    with pytest.raises(InputError, match=r"a\.arff\.gz, after line \d+: .*cut off"):
        run_moa_task(f"EvaluateUnsupervisedDrift -s (StrictArffStream -f ({path}))")


def test_moas_own_writer(tmp_path):
    run_moa_task(f"WriteStreamToARFFFile -s generators.AgrawalGenerator -f ({tmp_path}/a) -m 50")
    generated = read_stream("moa:generators.AgrawalGenerator", rows=50)
    pd.testing.assert_frame_equal(read_stream(tmp_path / "a"), generated)


def test_the_gui_stream_leaves_out_text_and_dates_and_keeps_weights(write):
    header = HEADER.replace("a numeric", "a string\n@attribute d date yyyy")
    stream = java("moa.streams.StrictArffStream")()
    stream.arffFileOption.setValue(str(write("a.arff", header + "hi,2020,7,y,{3}\n")))
    stream.prepareForUse()
    row = stream.nextInstance().getData()
    assert (list(row.toDoubleArray()), row.classIndex(), row.weight()) == ([7, 1], 1, 3)
    assert not stream.hasMoreInstances()


LABELS = st.text("ab ,%'\"\\\u3000é?\t", min_size=1, max_size=5).map("x{}".format)


@given(st.lists(st.tuples(st.floats(allow_nan=False, allow_infinity=False), LABELS), min_size=1))
def test_what_is_written_is_read_back(tmp_path, rows):
    rows += [(1e-300, "a b"), (0.1 + 0.2, "it's")]
    labels = sorted({label for _, label in rows})
    block = np.array([[number, labels.index(label)] for number, label in rows])
    locale = java("java.util.Locale")
    usual = locale.getDefault()
    with (tmp_path / "a.arff").open("w", encoding="utf-8") as file:
        write_arff(file, "r", "", [("my col", "NUMERIC"), ("c", labels)], [block])
    locale.setDefault(locale.GERMANY)
    try:
        frame = read_stream(tmp_path / "a.arff")
    finally:
        locale.setDefault(usual)
    assert frame["my col"].to_numpy().tobytes() == block[:, 0].tobytes()
    assert frame.c.tolist() == [label for _, label in rows]
